// Integer arithmetic for sizes and positions. Arguments are not negative.
#pragma once

#include <bit>
#include <cstdint>

#include <ulpzero/core/portable.hpp>

namespace ulpzero::detail {

using Index = std::int64_t;

template <class T>
ULPZERO_FN constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
ULPZERO_FN constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

ULPZERO_FN constexpr Index divide_up(Index n, Index divisor) { return (n + divisor - 1) / divisor; }

constexpr Index round_up(Index n, Index multiple) { return divide_up(n, multiple) * multiple; }

/// `bytes` is a power of two.
inline bool is_aligned(const void* pointer, Index bytes) {
  return (reinterpret_cast<std::uintptr_t>(pointer) & static_cast<std::uintptr_t>(bytes - 1)) == 0;
}

/// The least k with 2^k >= n.
constexpr int log2_up(Index n) {
  return n <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n - 1)));
}

/// The same for kernels, which cannot call the standard library.
template <Index n>
inline constexpr int log2_of = log2_up(n);

constexpr Index power_of_two_up(Index n) { return Index{1} << log2_up(n); }

/// divide_up by a power of two, without a division.
constexpr Index shift_up(Index n, Index power) { return (n + power - 1) >> log2_up(power); }

/// At least 1.
constexpr Index power_of_two_down(Index n) {
  return n <= 1 ? 1 : static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(n)));
}

/// Division by a number fixed on the host, as one multiplication and one shift. Exact for every
/// dividend below 2^63 (Granlund and Montgomery, 1994).
class Divider {
 public:
  struct Result {
    Index quotient;
    Index remainder;
  };

  Divider() = default;
  explicit Divider(Index divisor) : divisor_(divisor), shift_(log2_up(divisor)) {
    if (divisor == Index{1} << shift_) return;
    const __uint128_t scaled = __uint128_t{1} << (63 + shift_);
    magic_ = static_cast<std::uint64_t>(scaled / static_cast<std::uint64_t>(divisor)) + 1;
  }

  [[nodiscard]] ULPZERO_FN Index divisor() const { return divisor_; }

  [[nodiscard]] ULPZERO_FN Result divide(Index n) const {
    const std::uint64_t high = multiply_high(magic_, static_cast<std::uint64_t>(n) << 1);
    const auto quotient = static_cast<Index>(high >> shift_);
    return {quotient, n - quotient * divisor_};
  }

 private:
  Index divisor_ = 1;
  std::uint64_t magic_ = (std::uint64_t{1} << 63) + 1;
  int shift_ = 0;
};

/// The same in 32-bit arithmetic, for dividends below 2^31 and divisors from 2 to 2^31.
struct NearDivider {
  std::uint32_t magic;
  std::uint32_t shift;

  static NearDivider by(Index divisor) {
    const int bits = log2_up(divisor);
    return {static_cast<std::uint32_t>(divide_up(Index{1} << (31 + bits), divisor)),
            static_cast<std::uint32_t>(bits - 1)};
  }

  [[nodiscard]] ULPZERO_FN std::uint32_t quotient(std::uint32_t n) const {
    return multiply_high(n, magic) >> shift;
  }
};

}  // namespace ulpzero::detail
