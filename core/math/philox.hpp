#pragma once

#include <cstdint>

#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): replaces a counter by four random words.
template <class W>
ULPZERO_FN void philox(W (&words)[4], std::uint64_t key) {
  constexpr std::uint32_t first_factor = 0xD2511F53;
  constexpr std::uint32_t second_factor = 0xCD9E8D57;
  const auto round = [&](std::uint32_t number) {
    const std::uint32_t low_key = static_cast<std::uint32_t>(key) + number * 0x9E3779B9U;
    const std::uint32_t high_key = static_cast<std::uint32_t>(key >> 32) + number * 0xBB67AE85U;
    const W first = words[0];
    const W second = words[2];
    words[0] = multiply_high(second, second_factor) ^ words[1] ^ low_key;
    words[1] = second * second_factor;
    words[2] = multiply_high(first, first_factor) ^ words[3] ^ high_key;
    words[3] = first * first_factor;
  };
  for (std::uint32_t number = 0; number < 10; ++number) round(number);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
