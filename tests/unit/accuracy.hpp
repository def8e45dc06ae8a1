// Measures a function of core/math against MPFR, and checks that its lanes give the scalar's bits.
#pragma once

#include <doctest/doctest.h>
#include <mpfr.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include <ulpzero/backends/cpu/simd_instructions.hpp>
#include <ulpzero/tests/conformance/generate.hpp>

/// The function of this name in core/math, for scalars and for lanes.
#define OURS(name) [](const auto&... x) { return math::name(x...); }

namespace ulpzero::conformance {

/// The arguments of one call.
template <class T, std::size_t arity>
using Point = std::array<T, arity>;

template <class T, std::size_t arity>
std::string in_hex(const Point<T, arity>& point) {
  std::ostringstream text;
  for (const T x : point) text << ' ' << std::hexfloat << x;
  return text.str();
}

/// Equal with the same sign, or both NaN.
template <class T>
bool identical(T a, T b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

inline constexpr mpfr_prec_t exact_precision = 128;

/// The distance of `result` from exact(point), in units of the last place of the latter. It is
/// infinite where a NaN, an infinity, an exact zero or the sign of a zero is wrong. `exact` is
/// called as an MPFR function is.
template <class T, std::size_t arity, class Exact>
double ulps(const Exact& exact, const Point<T, arity>& point, T result) {
  using Limits = std::numeric_limits<T>;
  MPFR_DECL_INIT(first, 64);
  MPFR_DECL_INIT(last, 64);
  MPFR_DECL_INIT(y, exact_precision);
  mpfr_set_d(first, point.front(), MPFR_RNDN);
  mpfr_set_d(last, point.back(), MPFR_RNDN);
  if constexpr (arity == 1) {
    exact(y, first, MPFR_RNDN);
  } else {
    exact(y, first, last, MPFR_RNDN);
  }
  const T nearest =
      sizeof(T) == 4 ? mpfr_get_flt(y, MPFR_RNDN) : static_cast<T>(mpfr_get_d(y, MPFR_RNDN));
  if (!std::isfinite(nearest) || !std::isfinite(result) || mpfr_zero_p(y)) {
    return identical(result, nearest) ? 0 : HUGE_VAL;
  }
  if (result == 0 && std::signbit(result) != std::signbit(nearest)) return HUGE_VAL;
  const long last_place = std::max<long>(mpfr_get_exp(y), Limits::min_exponent) - Limits::digits;
  mpfr_sub_d(y, y, result, MPFR_RNDN);
  mpfr_mul_2si(y, y, -last_place, MPFR_RNDN);
  return std::abs(mpfr_get_d(y, MPFR_RNDN));
}

struct Interval {
  double low;
  double high;
};

/// Seeded arguments for a function of one or two.
template <class T, std::size_t arity = 1>
class Samples {
 public:
  static_assert(arity == 1 || arity == 2);
  using Limits = std::numeric_limits<T>;

  /// None yet. Each later draw adds `count` points.
  static Samples none(int count) { return Samples(count, {}); }

  /// All combinations of special values, and `count` bit patterns spread over the whole type.
  explicit Samples(int count = 10000) : count_(count) {
    std::vector<T> special;
    for (const T x : {T{0}, T{0.5}, T{1}, T{2}, T{3}, Limits::min(), Limits::max(),
                      Limits::infinity(), Limits::quiet_NaN()}) {
      special.insert(special.end(), {x, -x});
    }
    for (const T x : special) {
      if constexpr (arity == 1) {
        add_near(x);
      } else {
        for (const T y : special) add_near(x, y);
      }
    }
    add_drawn([](std::size_t, Bits random) { return decode<T>(dtype_of<T>, random); });
  }

  template <class... X>
  void add(X... x) {
    points_.push_back({static_cast<T>(x)...});
  }

  /// This point, and its four neighbours on either side in each argument.
  template <class... X>
  void add_near(X... x) {
    add(x...);
    const Point<T, arity> centre = points_.back();
    for (std::size_t k = 0; k < arity; ++k) {
      for (const T end : {-Limits::infinity(), Limits::infinity()}) {
        Point<T, arity> point = centre;
        for (int step = 0; step < 4; ++step) {
          point[k] = std::nextafter(point[k], end);
          points_.push_back(point);
        }
      }
    }
  }

  /// Every argument uniform in [low, high].
  void add_between(double low, double high) { add_between({low, high}, {low, high}); }

  void add_between(Interval first, Interval second) {
    add_drawn([&](std::size_t k, Bits random) { return uniform(k == 0 ? first : second, random); });
  }

  /// Every argument of either sign, with its magnitude spread over the binades from 2^low to
  /// 2^high.
  void add_binades(int low, int high) {
    add_drawn([&](std::size_t, Bits random) {
      const int exponent = low + static_cast<int>(split_mix(random, 0) % Bits(high - low));
      return std::ldexp(uniform({1, 2}, random), exponent) * ((random & 1) != 0 ? -1 : 1);
    });
  }

  /// What `ours` gives at each point. Checks that lanes give the same bits as a scalar.
  template <class Ours>
  [[nodiscard]] std::vector<T> results(const Ours& ours) const {
    constexpr std::size_t lane_count = kernel::lane_count;
    std::vector<T> results;
    for (std::size_t start = 0; start < points_.size(); start += lane_count) {
      const std::size_t count = std::min(lane_count, points_.size() - start);
      std::array<math::Simd<T>, arity> lanes{};
      for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t k = 0; k < arity; ++k) lanes[k].set_lane(int(i), points_[start + i][k]);
      }
      const math::Simd<T> together = std::apply(ours, lanes);
      for (std::size_t i = 0; i < count; ++i) {
        results.push_back(std::apply(ours, points_[start + i]));
        if (!identical(results.back(), together.lane(int(i)))) {
          FAIL("lanes differ from the scalar at", in_hex(points_[start + i]));
        }
      }
    }
    return results;
  }

  /// Checks that `ours` is within `bound` ULP of `exact`, as `ulps` measures it. A bound of 0.5
  /// asks for correct rounding. doctest's option -s shows the largest error.
  template <class Ours, class Exact>
  void check_within(double bound, const Ours& ours, const Exact& exact) const {
    const std::vector<T> found = results(ours);
    double worst = 0;
    std::size_t where = 0;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      if (const double error = ulps(exact, points_[i], found[i]); error > worst) {
        worst = error;
        where = i;
      }
    }
    CHECK_MESSAGE(worst <= bound, "at", in_hex(points_[where]));
    CHECK(worst > 0.4);  // Or the samples missed the function's range.
  }

  [[nodiscard]] const std::vector<Point<T, arity>>& points() const { return points_; }

 private:
  Samples(int count, std::vector<Point<T, arity>> points)
      : count_(count), points_(std::move(points)) {}

  static double uniform(Interval interval, Bits random) {
    const double fraction = static_cast<double>(random) * 0x1p-64;
    return std::fma(interval.high - interval.low, fraction, interval.low);
  }

  template <class Draw>
  void add_drawn(const Draw& draw) {
    const Bits seed = split_mix(1, static_cast<std::int64_t>(points_.size()));
    std::int64_t position = 0;
    for (int i = 0; i < count_; ++i) {
      Point<T, arity>& point = points_.emplace_back();
      for (std::size_t k = 0; k < arity; ++k) {
        point[k] = static_cast<T>(draw(k, split_mix(seed, position++)));
      }
    }
  }

  int count_;
  std::vector<Point<T, arity>> points_;
};

}  // namespace ulpzero::conformance
