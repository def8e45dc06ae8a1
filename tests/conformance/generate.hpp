// Turns a recipe of values.hpp into bits, on the host or the device.
#pragma once

#include <cstdint>

#include <ulpzero/core/integer.hpp>
#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/tests/conformance/elements.hpp>
#include <ulpzero/tests/conformance/values.hpp>

namespace ulpzero::conformance {

/// Output `position` of the SplitMix64 generator that starts at `seed`.
ULPZERO_FN Bits split_mix(Bits seed, std::int64_t position) {
  Bits z = seed + (static_cast<Bits>(position) + 1) * 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31);
}

/// One element's term in a digest.
ULPZERO_FN Bits digest_term(std::int64_t position, Bits bits) {
  return split_mix(split_mix(0, position) ^ bits, 0);
}

/// All ones is a NaN in every floating type, and not the canonical one.
constexpr Bits poison_word(DType type) {
  return is_floating(type) ? ~Bits{0} : 0xA5A5A5A5A5A5A5A5U;
}

class Generator {
 public:
  Generator(const Values& values, DType type)
      : values_(values),
        type_(type),
        all_(type == DType::boolean ? 1 : low_bytes(~Bits{0}, type)),
        poison_(low_bytes(poison_word(type), type)),
        infinity_(is_floating(type) ? encode(type, __builtin_inf()) : 0) {}

  ULPZERO_FN Bits operator()(std::int64_t position) const {
    if (values_.kind == Kind::poison) return poison_;
    if (values_.kind == Kind::patterns) return Bits(position) * Bits(values_.period) & all_;
    const Bits bits = draw(position);
    return bits == poison_ ? bits - 1 : bits;
  }

  /// The same for `count` consecutive positions. What the recipe repeats is drawn once.
  ULPZERO_FN void load(std::int64_t first, int count, Bits* to) const {
    const auto clip = [&](std::int64_t n) { return static_cast<int>(n < count ? n : count); };
    const bool cycles = values_.kind == Kind::steps;
    const int drawn =
        cycles ? clip(std::int64_t{clip(values_.length)} * clip(values_.period)) : count;
    for (int i = 0; i < drawn;) {
      const Bits bits = (*this)(first + i);
      const int end = detail::lesser(i + clip(run(first + i)), drawn);
      for (; i < end; ++i) to[i] = bits;
    }
    for (int i = drawn; i < count; ++i) to[i] = to[i - drawn];
  }

 private:
  using Kind = Values::Kind;

  /// So many positions from this one on are sure to hold the same bits.
  [[nodiscard]] ULPZERO_FN std::int64_t run(std::int64_t position) const {
    const Values& v = values_;
    switch (v.kind) {
      case Kind::poison: return INT64_MAX;
      case Kind::steps: return v.length - position % v.length;
      case Kind::window:
        if (position < v.start) return v.start - position;
        return position - v.start < v.length ? v.length - (position - v.start) : INT64_MAX;
      default: return 1;
    }
  }

  static Bits low_bytes(Bits word, DType type) { return word >> (64 - 8 * size_of(type)); }

  [[nodiscard]] ULPZERO_FN Bits draw(std::int64_t position) const {
    const Values& v = values_;
    const Bits random = split_mix(v.seed, position);
    const bool seldom =
        v.period == 1 || detail::multiply_high(split_mix(random, 0), Bits(v.period)) == 0;
    switch (v.kind) {
      case Kind::varied: return varied(random, v.a);
      case Kind::normal: return is_floating(type_) ? encode(type_, normal(random)) : random & all_;
      case Kind::near_one:
        if (!is_floating(type_)) return (random | 1) & all_;
        return either_sign(1 + (fraction(random) - 0.5) * 0x1p-5, random);
      case Kind::subnormal: return random & all_ & ~infinity_;
      case Kind::special: return seldom ? special(random) : varied(random, 1);
      case Kind::masked: return seldom ? sign() | infinity_ : varied(random, 1);
      case Kind::rare: return either_sign(seldom ? v.b : v.a, random);
      case Kind::uniform:
        return encode(type_,
                      double(v.start) + double(detail::multiply_high(random, Bits(v.length))));
      case Kind::zipf:
        return encode(type_, double(std::int64_t(math::exp(v.a * fraction(random))) - 1));
      case Kind::steps: return encode(type_, v.a + v.b * double(position / v.length % v.period));
      case Kind::between: return encode(type_, v.a + (v.b - v.a) * fraction(random));
      case Kind::any_bits: return random & all_;
      case Kind::near_round: return near_round(random);
      case Kind::edges: return edge(position / v.length % edge_count);
      default: return encode(type_, Bits(position - v.start) < Bits(v.length) ? v.b : v.a);
    }
  }

  /// In [0, 1), from the upper bits.
  static ULPZERO_FN double fraction(Bits random) {
    return math::bit_cast<double>(random >> 12 | 0x3FF0000000000000U) - 1;
  }

  /// The sum of four uniform draws, scaled to a variance of 1.
  static ULPZERO_FN double normal(Bits random) {
    int total = -2 * 0xFFFF;
    for (int shift = 0; shift < 64; shift += 16) total += int(random >> shift & 0xFFFF);
    return total * (1.7320508075688772 / 0x10000);
  }

  [[nodiscard]] ULPZERO_FN Bits sign() const { return all_ ^ all_ >> 1; }

  [[nodiscard]] ULPZERO_FN Bits either_sign(double magnitude, Bits random) const {
    const auto factor = math::bit_cast<double>(random << 63 | 0x3FF0000000000000U);
    return encode(type_, factor * magnitude);
  }

  [[nodiscard]] ULPZERO_FN Bits varied(Bits random, double scale) const {
    if (!is_floating(type_)) return random & all_;
    const auto binade = double(1 << ((random & 0xFFE) * 10 >> 12));
    return either_sign((1 + fraction(random)) * binade * 0x1p-6 * scale, random);
  }

  [[nodiscard]] ULPZERO_FN Bits special(Bits random) const {
    const Bits negative = (random & 1) * sign();
    const Bits choice = random >> 1 & 7;
    if (!is_floating(type_)) return (negative - (choice & 1)) & all_;  // 0, -1, lowest or highest.
    const Bits mantissa = (random >> 4 | 1) & (sign() - 1) & ~infinity_;
    switch (choice) {
      case 0: return negative | infinity_ | mantissa;
      case 1: return negative | infinity_;
      case 2: return negative | (infinity_ - 1);
      case 3: return negative | mantissa;
      case 4: return negative | 1;
      default: return negative;
    }
  }

  [[nodiscard]] ULPZERO_FN Bits near_round(Bits random) const {
    const Bits choices = split_mix(random, 1);
    const Bits neighbour = (choices & 0xFFFF) % 3 - 1;
    const Bits leading = random & ~(~Bits{0} >> (choices >> 16 & 31));
    if (!is_floating(type_)) {
      const Bits magnitude = ((leading | Bits{1} << 63) >> (choices >> 24 & 63)) + neighbour;
      return ((random & 1) != 0 ? -magnitude : magnitude) & all_;
    }
    const auto binade = math::bit_cast<double>((1023 - 28 + (choices >> 32) % 96) << 52);
    return (either_sign((1 + fraction(leading)) * binade, random) + neighbour) & all_;
  }

  [[nodiscard]] ULPZERO_FN Bits edge(std::int64_t number) const {
    const auto choice = static_cast<int>(number / 2);
    const bool negative = number % 2 != 0;
    if (!is_floating(type_)) {
      // 0 to 3, then 7, 8, 31, 32, 63 and 64, then the greatest and the least.
      const Bits width = choice < 6 ? 8 : choice < 8 ? 32 : 64;
      const Bits value =
          choice < 4 ? Bits(choice) : (choice < 10 ? width : sign()) - 1 + choice % 2;
      return (negative ? -value : value) & all_;
    }
    const Bits minus = negative ? sign() : 0;
    switch (choice) {
      case 5: return minus | 1;
      case 6: return minus | encode(type_, 3);
      case 7: return minus | encode(type_, 0x1p31);
      case 8: return minus | encode(type_, 0x1p63);
      case 9: return minus | (infinity_ - 1);
      case 10: return minus | infinity_;
      case 11: return minus | infinity_ | 5;
      default: return minus | encode(type_, 0.5 * choice);
    }
  }

  Values values_;
  DType type_;
  Bits all_;
  Bits poison_;
  Bits infinity_;
};

}  // namespace ulpzero::conformance
