// The row programs of the reductions that also run over several ranks: see ops/distributed/.
#pragma once

#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/ops/reduce/accumulate.hpp>
#include <ulpzero/ops/reduce/key_order.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions {

using Wide = Lanes<double>;

template <class T>
struct Sum : Accumulate<T, Add> {
  using Values = Lanes<Compute<T>>;
  Index divisor;  ///< 0 for a plain sum.

  ULPZERO_KERNEL Values settle(Pass<0> /*pass*/, const Values& total,
                               const Values* /*stats*/) const {
    if constexpr (!std::is_integral_v<T>) {
      if (divisor != 0) return total / static_cast<Compute<T>>(divisor);
    }
    return total;
  }
};

template <class T>
struct Dot : Accumulate<T, Add> {
  static constexpr int inputs = 2;

  ULPZERO_KERNEL static Lanes<Compute<T>> read(const Lanes<Word<T>>* words) {
    return decode<T>(words[0]) * decode<T>(words[1]);
  }
};

template <class T>
struct Variance : RowProgram<T, T, Add<double>, Add<double>> {
  using Values = Lanes<Compute<T>>;
  Index count;
  double correction;
  bool root;

  ULPZERO_KERNEL static Wide term(Pass<0> /*pass*/, Values& x, const Wide* /*stats*/) {
    const Wide wide = convert<double>(x);
    forget_derived(x);  // Widening it again costs less than holding a row of doubles.
    return wide;
  }
  ULPZERO_KERNEL Wide settle(Pass<0> /*pass*/, const Wide& sum, const Wide* /*stats*/) const {
    return sum / static_cast<double>(count);
  }

  ULPZERO_KERNEL static Wide term(Pass<1> /*pass*/, const Values& x, const Wide* stats) {
    const Wide deviation = convert<double>(x) - stats[0];
    return deviation * deviation;
  }
  ULPZERO_KERNEL Wide settle(Pass<1> /*pass*/, const Wide& squares, const Wide* /*stats*/) const {
    const double freedom = static_cast<double>(count) - correction;
    return squares / (freedom > 0 ? freedom : Ieee<double>::nan);
  }

  ULPZERO_KERNEL auto result(const Wide* stats) const {
    return encode<T>(root ? math::sqrt(stats[1]) : stats[1]);
  }
};

template <class T>
struct PlainNorm : RowProgram<T, T, Add<double>> {
  using Values = Lanes<Compute<T>>;
  int ord;

  /// Every order is a product of two factors, so that the loop over a tile has no branch.
  ULPZERO_KERNEL Wide term(Pass<0> /*pass*/, const Values& x, const Wide* /*stats*/) const {
    const Values nonzero = select(x != Compute<T>{0}, Values(1), Values(0));
    const Wide size = convert<double>(select(Lanes<int>(ord) == 0, nonzero, math::abs(x)));
    return size * select(Lanes<int>(ord) == 2, size, Wide(1));
  }
  ULPZERO_KERNEL auto result(const Wide* stats) const {
    return encode<T>(ord == 2 ? math::sqrt(stats[0]) : stats[0]);
  }
};

template <class T>
struct PowerNorm : RowProgram<T, T, Add<double>> {
  static constexpr bool tuned = false;
  double ord;

  ULPZERO_KERNEL Wide term(Pass<0> /*pass*/, const Lanes<Compute<T>>& x,
                           const Wide* /*stats*/) const {
    return math::exp(math::log(math::abs(convert<double>(x))) * ord);
  }
  ULPZERO_KERNEL auto result(const Wide* stats) const {
    return encode<T>(math::exp(math::log(stats[0]) / ord));
  }
};

template <class T, class Order = KeyOrder<T>>
struct ExtremeValue : RowProgram<T, T, Largest<typename Order::Key>> {
  using Keys = typename Order::Keys;
  using Item = Lanes<Word<T>>;
  Order order;

  ULPZERO_KERNEL static Item read(const Item* words) { return words[0]; }
  ULPZERO_KERNEL Keys term(Pass<0> /*pass*/, const Item& word, const Keys* /*stats*/) const {
    return order.key(word);
  }
  ULPZERO_KERNEL auto result(const Keys* stats) const { return order.element(stats[0]); }
};

template <class T, class Order = KeyOrder<T>>
struct ExtremePosition : RowProgram<T, Index, FirstLargest<typename Order::Key>> {
  using Keys = typename Order::Keys;
  using Best = Lanes<Pair<typename Order::Key, Index>>;
  using Item = Lanes<Word<T>>;
  Order order;

  ULPZERO_KERNEL static Item read(const Item* words) { return words[0]; }
  ULPZERO_KERNEL Keys term(Pass<0> /*pass*/, const Item& word, const Best* /*stats*/) const {
    return order.key(word);
  }
  ULPZERO_KERNEL static auto result(const Best* stats) {
    return reinterpret<std::uint64_t>(stats[0].second);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions
