#include <ulpzero/ops/elementwise/program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Integers as unsigned ones, whose arithmetic wraps.
template <class V>
ULPZERO_KERNEL auto wrapping(const V& x) {
  using T = ScalarOf<V>;
  return reinterpret<std::conditional_t<std::is_integral_v<T>, Word<T>, T>>(x);
}

template <bool highest, class V>
ULPZERO_KERNEL V extreme(const V& a, const V& b) {
  using T = ScalarOf<V>;
  V result = select(highest ? a > b : a < b, a, b);
  if constexpr (std::is_floating_point_v<T>) {
    const auto first = reinterpret<Word<T>>(a);
    const auto second = reinterpret<Word<T>>(b);
    // Equal values differ in the sign of a zero at most.
    result = select(a == b, reinterpret<T>(highest ? first & second : first | second), result);
    result = select(is_nan(a), a, result);
  }
  return result;
}

template <class T>
struct UnaryProgram : ElementwiseProgram<T, T> {
  using V = Lanes<T>;
  Unary function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    if constexpr (std::is_floating_point_v<T>) {
      switch (function) {
        case Unary::abs: return each([](V x) { return math::abs(x); });
        case Unary::ceil: return each([](V x) { return math::ceil(x); });
        case Unary::floor: return each([](V x) { return math::floor(x); });
        case Unary::trunc: return each([](V x) { return math::trunc(x); });
        case Unary::round: return each([](V x) { return math::rint(x); });
        case Unary::reciprocal: return each([](V x) { return V(1) / x; });
        case Unary::sqrt: return each([](V x) { return math::sqrt(x); });
        default: break;
      }
    }
    const auto negated = [](V x) { return reinterpret<T>(-wrapping(x)); };
    switch (function) {
      case Unary::negative: return each(negated);
      case Unary::abs: return each([&](V x) { return select(x < T{0}, negated(x), x); });
      case Unary::square:
        return each([](V x) { return reinterpret<T>(wrapping(x) * wrapping(x)); });
      case Unary::relu: return each([](V x) { return select(x <= T{0}, V(0), x); });
      case Unary::sign:
        return each([](V x) { return select(x < T{0}, V(-1), select(x > T{0}, V(1), x + T{0})); });
      default: return each([](V x) { return x; });
    }
  }
};

template <class T>
struct BinaryProgram : ElementwiseProgram<T, T, T> {
  using V = Lanes<T>;
  Binary function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Binary::add:
        return each([](V a, V b) { return reinterpret<T>(wrapping(a) + wrapping(b)); });
      case Binary::subtract:
        return each([](V a, V b) { return reinterpret<T>(wrapping(a) - wrapping(b)); });
      case Binary::multiply:
        return each([](V a, V b) { return reinterpret<T>(wrapping(a) * wrapping(b)); });
      case Binary::maximum: return each([](V a, V b) { return extreme<true>(a, b); });
      case Binary::minimum: return each([](V a, V b) { return extreme<false>(a, b); });
      default: break;
    }
    if constexpr (std::is_floating_point_v<T>) {
      switch (function) {
        case Binary::divide: return each([](V a, V b) { return a / b; });
        case Binary::relu_gradient:
          return each([](V grad, V x) { return select(x <= T{0}, V(0), grad); });
        case Binary::sigmoid_gradient:
          return each([](V grad, V y) { return grad * (y * (T{1} - y)); });
        default: return each([](V grad, V y) { return grad * math::fma(-y, y, V(1)); });
      }
    } else {
      // A uint8 is shifted in a wider word, and stored without what it has shifted out.
      constexpr T last = 8 * sizeof(T) - 1;
      const auto inside = [](V count) { return wrapping(count) <= Word<T>{last}; };
      if (function == Binary::right_shift) {
        return each([&](V a, V count) { return a >> select(inside(count), count, V(last)); });
      }
      each([&](V a, V count) {
        return select(inside(count), reinterpret<T>(wrapping(a) << wrapping(count & last)), V(0));
      });
    }
  }
};

template <class T>
struct TernaryProgram : ElementwiseProgram<T, T, T, T> {
  using V = Lanes<T>;
  Ternary function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (function == Ternary::fma)
        return for_values([](V a, V b, V c) { return math::fma(a, b, c); }, strips...);
    }
    for_values([](V x, V low, V high) { return extreme<false>(extreme<true>(x, low), high); },
               strips...);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

ULPZERO_PROGRAM(Unary, with_strip)
ULPZERO_PROGRAM(Binary, with_strip)
ULPZERO_PROGRAM(Ternary, with_strip)
