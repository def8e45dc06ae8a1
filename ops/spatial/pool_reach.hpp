// Along one axis of a pooled image: the elements of a window, and the windows that hold an element.
// Both are arithmetic progressions, so one formula finds either, for sliding and adaptive windows.
#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

struct PoolAxis {
  Index image = 0;
  Index windows = 0;
  bool adaptive = false;  ///< If so, the rest is not used.
  Index size = 1;
  Index stride = 1;
  Index padding = 0;
  Index dilation = 1;

  [[nodiscard]] Index extent() const { return dilation * (size - 1) + 1; }
};

/// Divider in 32 bits, which takes a GPU a quarter of the instructions. Exact below 2^31.
class NarrowDivider {
 public:
  struct Result {
    int quotient;
    int remainder;
  };

  NarrowDivider() = default;
  explicit NarrowDivider(Index divisor)
      : divisor_(static_cast<int>(divisor)),
        shift_(log2_up(divisor)),
        magic_(static_cast<std::uint32_t>((Index{1} << (31 + shift_)) / divisor + 1)) {}

  [[nodiscard]] ULPZERO_FN int divisor() const { return divisor_; }

  [[nodiscard]] ULPZERO_FN Result divide(int n) const {
    const std::uint32_t high = multiply_high(magic_, static_cast<std::uint32_t>(n) << 1);
    const auto quotient = static_cast<int>(high >> shift_);
    return {quotient, n - quotient * divisor_};
  }

 private:
  int divisor_ = 1;
  int shift_ = 0;
  std::uint32_t magic_ = 0;
};

template <class I>
using DividerOf = std::conditional_t<sizeof(I) == 4, NarrowDivider, Divider>;

/// Place c reaches the places of [0, limit) from (c * scale + low) / divisor up to, and without,
/// (c * scale + high) / divisor.
///
/// A dilation thins those out. With u = c * scale + phase, none is left unless `common` divides u,
/// and then those that equal u / common * inverse, modulo `step`.
struct Reach {
  Index scale;
  Index low;
  Index high;
  Index divisor;
  Index limit;
  Index step = 1;
  Index phase = 0;
  Index common = 1;
  Index inverse = 1;

  /// From a window to its elements.
  static Reach elements(const PoolAxis& axis);
  /// The same in the padded image.
  static Reach padded_elements(const PoolAxis& axis);
  /// From an element to its windows.
  static Reach windows(const PoolAxis& axis);

  /// No place reaches more.
  [[nodiscard]] Index most() const;
  /// Whether 32 bits will do for so many places.
  [[nodiscard]] bool is_narrow(Index places) const;
};

template <class I>
struct Progression {
  I first;
  I count;
};

/// A Reach in the form that a kernel needs, with integers of type I.
template <class I>
class Reacher {
 public:
  Reacher() = default;
  explicit Reacher(const Reach& reach)
      : scale_(static_cast<I>(reach.scale)),
        low_(static_cast<I>(reach.low)),
        high_(static_cast<I>(reach.high)),
        limit_(static_cast<I>(reach.limit)),
        phase_(static_cast<I>(reach.phase)),
        inverse_(static_cast<I>(reach.inverse)),
        thinned_(reach.step * reach.common > 1),
        divisor_(reach.divisor),
        step_(reach.step),
        common_(reach.common) {}

  [[nodiscard]] ULPZERO_FN I step() const { return step_.divisor(); }

  /// What `from` gives before any thinning.
  [[nodiscard]] ULPZERO_FN Progression<I> range(I place) const {
    const I first = divisor_.divide(greater<I>(place * scale_ + low_, 0)).quotient;
    return {first, greater<I>(end(place) - first, 0)};
  }
  [[nodiscard]] ULPZERO_FN I end(I place) const {
    return lesser<I>(divisor_.divide(place * scale_ + high_).quotient, limit_);
  }

  [[nodiscard]] ULPZERO_FN Progression<I> from(I place) const {
    const Progression<I> all = range(place);
    if (!thinned_) return all;
    const auto split = common_.divide(place * scale_ + phase_);
    const I skipped = modulo(modulo(split.quotient) * inverse_ + step() - modulo(all.first));
    const I count = step_.divide(all.count - skipped + step() - 1).quotient;
    return {all.first + skipped, split.remainder == 0 ? count : 0};
  }

 private:
  [[nodiscard]] ULPZERO_FN I modulo(I n) const { return step_.divide(n).remainder; }

  I scale_;
  I low_;
  I high_;
  I limit_;
  I phase_;
  I inverse_;
  bool thinned_;
  DividerOf<I> divisor_;
  DividerOf<I> step_;
  DividerOf<I> common_;
};

}  // namespace ulpzero::detail
