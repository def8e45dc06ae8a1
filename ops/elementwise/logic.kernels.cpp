#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/elementwise/program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct ComparisonProgram : ElementwiseProgram<bool, T, T> {
  using V = Lanes<T>;
  Comparison function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Comparison::equal: return each([](V a, V b) { return truth(a == b); });
      case Comparison::not_equal: return each([](V a, V b) { return truth(a != b); });
      case Comparison::less: return each([](V a, V b) { return truth(a < b); });
      default: return each([](V a, V b) { return truth(a <= b); });
    }
  }
};

/// Each property says that some of an element's bits, as a number, lie in a range.
template <class W>
struct PropertyProgram : ElementwiseProgram<bool, W> {
  W mask = 0;
  W first = 0;
  W count = 0;

  PropertyProgram() = default;
  PropertyProgram(Property property, const Format& format) {
    const auto range = [&](std::uint64_t bits, std::uint64_t from, std::uint64_t to) {
      mask = static_cast<W>(bits);
      first = static_cast<W>(from);
      count = static_cast<W>(to - from);
    };
    const std::uint64_t magnitude = format.sign - 1;
    if (format.sign == 0) {
      range(0, 0, property == Property::finite ? 1 : 0);
    } else if (property == Property::sign_bit) {
      range(format.sign, format.sign, format.sign + 1);
    } else if (property == Property::finite) {
      range(magnitude, 0, format.infinity);
    } else if (property == Property::infinite) {
      range(magnitude, format.infinity, format.infinity + 1);
    } else {
      range(magnitude, format.infinity + 1, format.sign);
    }
  }

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    for_values([&](Lanes<W> x) { return truth((x & mask) - first < count); }, strips...);
  }
};

/// `copysign` and `nextafter` work on stored bits: widening a NaN may lose its sign, and the next
/// float is not the next float16.
template <class W>
struct BitwiseProgram : ElementwiseProgram<W, W, W> {
  using V = Lanes<W>;
  Bitwise function;
  Format format;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    const auto sign = static_cast<W>(format.sign);
    const auto magnitude = [&](V x) { return x & (sign - 1); };
    const auto unless_nan = [&](V x, V result) {
      return select(magnitude(x) > static_cast<W>(format.infinity), V(static_cast<W>(format.nan)),
                    result);
    };
    switch (function) {
      case Bitwise::both: return each([](V a, V b) { return a & b; });
      case Bitwise::either: return each([](V a, V b) { return a | b; });
      case Bitwise::differ: return each([](V a, V b) { return a ^ b; });
      case Bitwise::copysign:
        return each([&](V a, V b) { return unless_nan(a, magnitude(a) | (b & sign)); });
      default:
        return each([&](V a, V b) {
          const auto outward = ((a ^ b) & sign) == W{0} && magnitude(a) < magnitude(b);
          const V next =
              select(magnitude(a) == W{0}, (b & sign) | W{1}, select(outward, a + W{1}, a - W{1}));
          const auto equal = a == b || magnitude(a | b) == W{0};
          return unless_nan(a, unless_nan(b, select(equal, b, next)));
        });
    }
  }
};

template <class W>
struct ChoiceProgram : ElementwiseProgram<W, bool, W, W> {
  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    for_values([](Lanes<std::uint32_t> condition, Lanes<W> a,
                  Lanes<W> b) { return select(condition != 0U, a, b); },
               strips...);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

ULPZERO_PROGRAM(Comparison, with_strip)

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
template <>
void ElementwiseKernels<this_side>::run(const Call& call, const ElementwiseProblem& problem,
                                        Property function) {
  with_bits_strip(problem.dtype(1), [&](auto type) {
    run_elementwise(call, problem,
                    PropertyProgram<TypeIn<decltype(type)>>{function, format_of(problem.dtype(1))});
  });
}

template <>
template <>
void ElementwiseKernels<this_side>::run(const Call& call, const ElementwiseProblem& problem,
                                        Bitwise function) {
  with_bits_strip(problem.dtype(1), [&](auto type) {
    run_elementwise(
        call, problem,
        BitwiseProgram<TypeIn<decltype(type)>>{{}, function, format_of(problem.dtype(1))});
  });
}

template <>
template <>
void ElementwiseKernels<this_side>::run(const Call& call, const ElementwiseProblem& problem,
                                        Choice /*function*/) {
  with_bits_strip(problem.dtype(2), [&](auto type) {
    run_elementwise(call, problem, ChoiceProgram<TypeIn<decltype(type)>>{});
  });
}

}  // namespace ulpzero::detail
