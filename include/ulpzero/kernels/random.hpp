// Element i of each operator of ops/random/random.hpp, for use inside a kernel. Arguments are not
// checked: they must be ones that the operator accepts.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <ulpzero/core/math/draws.hpp>
#include <ulpzero/ops/random/random.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// The `count` words, 1, 2 or 4, from word count * n of a stream on.
template <int count>
struct StreamWords {
  std::uint32_t word[4];

  ULPZERO_FN StreamWords(const Draw& draw, std::uint64_t n) {
    philox_block(word, n / (4 / count), draw.stream, draw.seed);
    const auto first = static_cast<unsigned>(n * count);
    if (count < 4 && (first & 2U) != 0) {
      word[0] = word[2];
      word[1] = word[3];
    }
    if (count < 2 && (first & 1U) != 0) word[0] = word[1];
  }
};

template <std::floating_point T = double>
ULPZERO_FN T random_uniform(const Draw& draw, std::uint64_t i, std::type_identity_t<T> low = 0,
                            std::type_identity_t<T> high = 1) {
  const StreamWords<sizeof(T) / 4> words(draw, draw.offset + i);
  const auto bits = bit_cast<typename Ieee<T>::Bits>(high);
  const T highest = bit_cast<T>(high > 0 ? bits - 1 : (bits | Ieee<T>::sign) + 1);
  return at_most(fma(fraction_of<T>(words.word), high - low, low), highest);
}

template <std::floating_point T = double>
ULPZERO_FN T random_normal(const Draw& draw, std::uint64_t i, std::type_identity_t<T> mean = 0,
                           std::type_identity_t<T> deviation = 1) {
  const std::uint64_t n = draw.offset + i;
  const auto pair = normal_pair<T>(StreamWords<sizeof(T) / 2>(draw, n / 2).word);
  return fma(n % 2 == 0 ? pair.cosine : pair.sine, deviation, mean);
}

ULPZERO_FN std::int64_t random_integers(const Draw& draw, std::uint64_t i, std::int64_t low,
                                        std::int64_t high) {
  const auto first = static_cast<std::uint64_t>(low);
  const std::uint64_t count = static_cast<std::uint64_t>(high) - first;
  if (count <= UINT32_MAX) {
    const StreamWords<2> words(draw, draw.offset + i);
    return static_cast<std::int64_t>(first + multiply_high(join_words(words.word), count));
  }
  const StreamWords<4> words(draw, draw.offset + i);
  const std::uint64_t upper = join_words(words.word + 2);
  const std::uint64_t below = multiply_high(join_words(words.word), count);
  const std::uint64_t carry = upper * count + below < below ? 1 : 0;
  return static_cast<std::int64_t>(first + multiply_high(upper, count) + carry);
}

ULPZERO_FN bool random_bernoulli(const Draw& draw, std::uint64_t i, double p = 0.5) {
  return StreamWords<1>(draw, draw.offset + i).word[0] < static_cast<std::uint64_t>(p * 0x1p32);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
