// From the words of a random stream to numbers, for scalars or lanes. ops/random/random.hpp has the
// formulas.
#pragma once

#include <cstdint>

#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/philox.hpp>
#include <ulpzero/core/math/trigonometric.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Words 4 * block to 4 * block + 3.
template <class W, class Number>
ULPZERO_FN void philox_block(W (&words)[4], const Number& block, std::uint64_t stream,
                             std::uint64_t seed) {
  words[0] = convert<std::uint32_t>(block);
  words[1] = convert<std::uint32_t>(block >> 32);
  words[2] = W(static_cast<std::uint32_t>(stream));
  words[3] = W(static_cast<std::uint32_t>(stream >> 32));
  philox(words, seed);
}

template <class W>
ULPZERO_FN auto join_words(const W* words) {
  return convert<std::uint64_t>(words[0]) | (convert<std::uint64_t>(words[1]) << 32);
}

/// A word, read as signed.
template <class T, class W>
ULPZERO_FN auto signed_value(const W& word) {
  return convert<T>(reinterpret<std::int32_t>(word));
}

/// The top 24 bits of one word, or 53 of two for a double, as a fraction.
template <class T, class W>
ULPZERO_FN auto fraction_of(const W* w) {
  using V = decltype(convert<T>(w[0]));
  if constexpr (sizeof(T) == 4) {
    return signed_value<T>(w[0] >> 8) * 0x1p-24F;
  } else {
    return fma(signed_value<T>(w[0] >> 11), V(0x1p-53), convert<T>(w[1]) * 0x1p-32);
  }
}

/// The top 52 bits of two words, as the fraction of a double in [1, 2).
template <class W>
ULPZERO_FN auto one_to_two(const W* w) {
  return reinterpret<double>((join_words(w) >> 12) | bit_cast<std::uint64_t>(1.0));
}

/// Two standard normal numbers, from two words, or four for doubles. The cosine's comes first.
template <class T, class W>
ULPZERO_FN auto normal_pair(const W* w) {
  using V = decltype(convert<T>(w[0]));
  V u;
  V turns;
  if constexpr (sizeof(T) == 4) {
    u = fma(signed_value<T>(w[0] >> 1), V(0x1p-31F), V(0x1p-32F));
    turns = signed_value<T>(w[1]) * 0x1p-32F;
  } else {
    u = one_to_two(w) - (1 - 0x1p-53);
    turns = one_to_two(w + 2) - 1.5;
  }
  const V radius = sqrt(T{-2} * log(u));
  SineCosine<V> pair = sin_cos_of_turns(turns);
  pair.cosine = radius * pair.cosine;
  pair.sine = radius * pair.sine;
  return pair;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
