// The words of a stream, as kernels make and read them.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/core/math/philox.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using Words = Lanes<std::uint32_t>;
using Wide = Lanes<std::uint64_t>;

/// Words 4 * block to 4 * block + 3, as scalars or as lanes.
template <class W, class Number>
ULPZERO_KERNEL void philox_block(W (&words)[4], const Number& block, std::uint64_t stream,
                                 std::uint64_t seed) {
  words[0] = convert<std::uint32_t>(block);
  words[1] = convert<std::uint32_t>(block >> 32);
  words[2] = W(static_cast<std::uint32_t>(stream));
  words[3] = W(static_cast<std::uint32_t>(stream >> 32));
  philox(words, seed);
}

ULPZERO_KERNEL Wide join_words(const Words* words) {
  return convert<std::uint64_t>(words[0]) | (convert<std::uint64_t>(words[1]) << 32);
}

/// The top 24 bits of one word, or 53 of two for a double, as a fraction.
template <class T>
ULPZERO_KERNEL Lanes<T> fraction_of(const Words* w) {
  const auto top = [](const Words& word, int bits) {
    return convert<T>(reinterpret<std::int32_t>(word >> (32 - bits)));
  };
  if constexpr (sizeof(T) == 4) {
    return top(w[0], 24) * 0x1p-24F;
  } else {
    return math::fma(top(w[0], 21), Lanes<T>(0x1p-53), convert<T>(w[1]) * 0x1p-32);
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
