// Test data. An element's bits follow from a seed and its logical position alone, through integer
// and exactly rounded arithmetic, so every machine and every layout holds the same values.
#pragma once

#include <cstdint>
#include <string>

#include <ulpzero/core/dtype.hpp>

namespace ulpzero::conformance {

/// A recipe for the elements of a tensor. Make one with the functions below.
struct Values {
  enum class Kind : std::uint8_t {
    varied,
    normal,
    near_one,
    subnormal,
    special,
    masked,
    rare,
    uniform,
    zipf,
    steps,
    window,
    between,
    any_bits,
    near_round,
    edges,
    patterns,
    poison,
  };

  Kind kind = Kind::varied;
  double a = 0;
  double b = 0;
  std::int64_t start = 0;
  std::int64_t length = 1;
  std::int64_t period = 1;
  std::uint64_t seed = 0;
};

/// Both signs, full mantissas and ten binades below 16 * `scale`, so that the order of a sum
/// matters. Integers take their whole range.
Values varied(double scale = 1);
/// Close to the standard normal distribution.
Values normal();
/// Within 2^-6 of +1 or -1, so that long products stay finite. Integers are odd.
Values near_one();
Values subnormal();
/// Varied, but about one in `period` is a NaN with a payload, an infinity, a zero of either sign, a
/// subnormal or an extreme of its type.
Values special(std::int64_t period);
/// Varied, but about one in `period` is -inf.
Values masked(std::int64_t period);
/// `usual`, but about one in `period` is `seldom`. Signs are random, those of zeros too.
Values rare(double usual, double seldom, std::int64_t period);
/// Integers in [low, high).
Values uniform(std::int64_t low, std::int64_t high);
/// floor(n^u) - 1 for u uniform in [0, 1).
Values zipf(std::int64_t n);
/// Evenly spread over [low, high].
Values between(double low, double high);
/// Random bits, so that every binade of a type is as likely as any other.
Values any_bits();
/// Numbers whose low bits are zero, and their neighbours: where a conversion or a rounding ties or
/// overflows. Floating ones lie between 2^-28 and 2^68.
Values near_round();

inline constexpr std::int64_t edge_count = 24;
/// Cycles through `edge_count` values, each held for `length` positions: of both signs, zero, the
/// least and greatest, a few small ones, the widths of integers, infinity and NaN.
Values edges(std::int64_t length = 1);
/// The bits of position * `step`. This recipe alone may hold the poison's pattern.
Values patterns(std::int64_t step);

Values constant(double value);
/// first + step * (position / length % period).
Values steps(double first, double step, std::int64_t length, std::int64_t period);
/// `inside` at the `length` positions from `start`, and `outside` elsewhere.
Values window(double outside, double inside, std::int64_t start, std::int64_t length);

/// One byte repeated, in a pattern that no other recipe and no correct result holds.
Values poison();

/// The recipe's part of a case's name.
std::string name_of(const Values& values);

/// The shortest text that reads back as `number`.
std::string spell(double number);

}  // namespace ulpzero::conformance
