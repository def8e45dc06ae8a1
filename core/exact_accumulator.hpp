// A sum that is never rounded until it is read.
#pragma once

#include <cstdint>

#include <ulpzero/core/fields.hpp>
#include <ulpzero/core/integer.hpp>
#include <ulpzero/core/math/storage.hpp>

namespace ulpzero {
namespace detail {

template <class T>
concept Floating = Element<T> && is_floating(dtype_of<T>);

/// A floating value as significand * 2^exponent. An infinity's significand is 1.
struct Unpacked {
  std::uint64_t significand;
  int exponent;
  bool negative;
  bool finite;

  template <Floating T>
  ULPZERO_FN static Unpacked from(T x) {
    using F = Fields<T>;
    const std::uint64_t bits = math::bit_cast<math::Unsigned<sizeof(T)>>(x);
    const int field = static_cast<int>((bits & F::infinity) >> F::fraction_bits);
    const bool finite = (bits & F::infinity) != F::infinity;
    return {(bits & (F::unit - 1)) + (finite ? (field != 0 ? F::unit : 0) : 1),
            greater(field, 1) - F::bias - F::fraction_bits, (bits & F::sign) != 0, finite};
  }

  [[nodiscard]] ULPZERO_FN bool is_nan() const { return !finite && significand != 1; }
};

}  // namespace detail

/// The exact sum of up to 2^63 floating values and products of two, as one wide fixed-point number.
/// It starts empty, and is `words` int64s and nothing else, so it may be copied as such. It uses
/// only integer arithmetic, so no compiler flag or floating-point mode changes it.
struct ExactAccumulator {
  /// Few enough digits that a wavefront of Kokkos reducers fits an AMD GPU's 64 KiB of scratch.
  static constexpr int digit_bits = 40;
  static constexpr int digits = 107;
  /// The least product of two doubles is 2^least_exponent.
  static constexpr int least_exponent = -2148;
  static constexpr std::int64_t max_load = std::int64_t{1} << 21;
  /// The words after the digits. Each of the last four is not 0 if there was such a term.
  enum Tally : std::uint8_t {
    /// No digit's magnitude exceeds load * 2^digit_bits. It is 0 only if all finite terms were -0.
    load = digits,
    negative_zero,
    positive_infinity,
    negative_infinity,
    nan,
  };
  static constexpr int words = nan + 1;

  /// Digit i counts units of 2^(least_exponent + i * digit_bits), and has either sign. So two sums
  /// are joined by adding their words, and equal sums may have different words.
  std::int64_t word[words] = {};

  template <detail::Floating T>
  ULPZERO_FN void add(T x) {
    const auto term = detail::Unpacked::from(x);
    if (!term.finite) return add_not_finite(term.is_nan(), term.negative);
    add_scaled<3>(0, term.significand, term.exponent, term.negative);
  }

  /// Adds a * b, which neither rounds, overflows nor underflows.
  template <detail::Floating A, detail::Floating B>
  ULPZERO_FN void add_product(A a, B b) {
    const auto x = detail::Unpacked::from(a);
    const auto y = detail::Unpacked::from(b);
    const bool negative = x.negative != y.negative;
    if (!x.finite || !y.finite) {
      const bool by_zero = x.significand == 0 || y.significand == 0;
      return add_not_finite(x.is_nan() || y.is_nan() || by_zero, negative);
    }
    add_scaled<4>(detail::multiply_high(x.significand, y.significand),
                  x.significand * y.significand, x.exponent + y.exponent, negative);
  }

  /// Adds all the terms of `other`. Associative and commutative, as far as `round` can tell.
  ULPZERO_FN void join(const ExactAccumulator& other) {
    for (int i = 0; i < words; ++i) word[i] += other.word[i];
    carry_if_full();
  }

  /// The rest of a join, once the words are added.
  ULPZERO_FN void carry_if_full() {
    if (word[load] >= max_load) [[unlikely]] {
      carry();
    }
  }

  template <detail::Floating T>
  ULPZERO_FN ExactAccumulator& operator+=(T x) {
    add(x);
    return *this;
  }
  ULPZERO_FN ExactAccumulator& operator+=(const ExactAccumulator& other) {
    join(other);
    return *this;
  }

  /// The sum, rounded once to T: to nearest, ties to even, and to an infinity if it is too large.
  /// A NaN term, or infinities of both signs, give the canonical NaN. A sum of exactly zero is -0
  /// if it has terms and all are -0, and otherwise +0.
  template <detail::Floating T = double>
  [[nodiscard]] ULPZERO_FN T round() const {
    using F = detail::Fields<T>;
    return math::bit_cast<T>(
        static_cast<math::Unsigned<sizeof(T)>>(round_to_bits(F::width, F::fraction_bits)));
  }

  /// The bits of `round`, for a type of `width` bits in all and `fraction` after the point.
  [[nodiscard]] ULPZERO_FN std::uint64_t round_to_bits(int width, int fraction) const {
    const std::uint64_t sign = std::uint64_t{1} << (width - 1);
    const std::uint64_t infinity = sign - (std::uint64_t{1} << fraction);
    if (word[nan] != 0 || (word[positive_infinity] != 0 && word[negative_infinity] != 0)) {
      return infinity | (std::uint64_t{1} << (fraction - 1));
    }
    if (word[positive_infinity] != 0) return infinity;
    if (word[negative_infinity] != 0) return sign | infinity;
    if (word[load] == 0) return word[negative_zero] != 0 ? sign : 0;

    const Leading sum = leading_bits();
    if (sum.bits == 0) return 0;
    const int bias = static_cast<int>(infinity >> (fraction + 1));
    const int field = detail::lesser(sum.exponent + bias, 2 * bias + 1);
    const int dropped = detail::lesser(Leading::top - fraction + detail::greater(1 - field, 0), 63);
    const std::uint64_t below_half = (std::uint64_t{1} << (dropped - 1)) - 1;
    const std::uint64_t kept = (sum.bits + below_half + ((sum.bits >> dropped) & 1U)) >> dropped;
    // The leading bit of `kept` adds one to the exponent's field, or two if rounding carried.
    const auto scale = static_cast<std::uint64_t>(detail::greater(field - 1, 0)) << fraction;
    return (sum.negative ? sign : 0) | detail::lesser(scale + kept, infinity);
  }

  /// Word i of an equal sum whose load is at most 1, so that `max_load` of those may be added up
  /// word by word.
  [[nodiscard]] ULPZERO_FN std::int64_t carried(int i) const {
    if (i >= digits) return word[i] != 0 ? 1 : 0;
    return rest_of(word[i]) + (i > 0 ? carry_of(word[i - 1]) : 0);
  }

 private:
  static constexpr std::int64_t base = std::int64_t{1} << digit_bits;

  /// A magnitude of about bits * 2^(exponent - top). Bit 0 is set if anything was left out.
  struct Leading {
    static constexpr int top = 61;
    std::uint64_t bits;
    int exponent;
    bool negative;
  };

  /// What a digit hands on, and what it keeps: centred on 0, so a negative sum has few digits too.
  ULPZERO_FN static std::int64_t carry_of(std::int64_t digit) {
    return (digit + (base >> 1)) >> digit_bits;
  }
  ULPZERO_FN static std::int64_t rest_of(std::int64_t digit) {
    return digit - carry_of(digit) * base;
  }

  ULPZERO_FN void add_not_finite(bool is_nan, bool negative) {
    word[is_nan ? nan : negative ? negative_infinity : positive_infinity] = 1;
  }

  /// Adds the 128-bit number (high, low) * 2^exponent, which lies within `span` digits.
  template <int span>
  ULPZERO_FN void add_scaled(std::uint64_t high, std::uint64_t low, int exponent, bool negative) {
    if ((high | low) == 0 && negative) {
      word[negative_zero] = 1;
      return;
    }
    const auto position = static_cast<unsigned>(exponent - least_exponent);
    std::int64_t* digit = word + position / digit_bits;
    unsigned shift = position % digit_bits;
    const std::int64_t flip = negative ? -1 : 0;
    for (int i = 0; i < span; ++i) {
      digit[i] += (static_cast<std::int64_t>((low << shift) & (base - 1)) ^ flip) - flip;
      const unsigned taken = digit_bits - shift;
      low = (low >> taken) | (high << (64 - taken));
      high >>= taken;
      shift = 0;
    }
    ++word[load];
    carry_if_full();
  }

  ULPZERO_FN void carry() {
    ULPZERO_KEEP_LOOP
    for (int i = 0; i + 1 < digits; ++i) {
      word[i + 1] += carry_of(word[i]);
      word[i] = rest_of(word[i]);
    }
    word[load] = 1;
  }

  [[nodiscard]] ULPZERO_FN Leading leading_bits() const {
    int first = 0;
    int end = digits;
    while (first < end && word[first] == 0) ++first;
    while (first < end && word[end - 1] == 0) --end;
    std::int64_t carried = 0;
    for (int i = first; i < end; ++i) carried = (word[i] + carried) >> digit_bits;
    const bool negative = carried < 0;

    // Goes up through the digits of the magnitude, and keeps the three from the last that is not 0.
    struct Window {
      std::uint64_t high, middle, low, below;
    };
    Window moving{};
    Window kept{};
    int place = 0;
    carried = 0;
    for (int i = first; i <= end; ++i) {
      if (i < end) carried += negative ? -word[i] : word[i];
      moving = {static_cast<std::uint64_t>(carried & (base - 1)), moving.high, moving.middle,
                moving.low | moving.below};
      carried >>= digit_bits;
      if (moving.high != 0) {
        kept = moving;
        place = i;
      }
    }
    if (kept.high == 0) return {0, 0, false};

    int exponent = least_exponent + place * digit_bits + Leading::top;
    std::uint64_t next = (kept.middle << (64 - digit_bits)) | (kept.low >> (2 * digit_bits - 64));
    for (; (kept.high >> Leading::top) == 0; --exponent, next <<= 1) {
      kept.high = (kept.high << 1) | (next >> 63);
    }
    const bool inexact = (next | (kept.low << (128 - 2 * digit_bits)) | kept.below) != 0;
    return {kept.high | (inexact ? 1U : 0U), exponent, negative};
  }
};

static_assert(sizeof(ExactAccumulator) == ExactAccumulator::words * sizeof(std::int64_t));

}  // namespace ulpzero
