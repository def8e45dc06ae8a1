#include <ulpzero/core/math/convert.hpp>
#include <ulpzero/ops/movement/kernels.hpp>
#include <ulpzero/ops/schedules/elementwise.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class To, class From>
struct Convert : CostlyProgram<To, From> {
  using V = Lanes<From>;
  DType type;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    if constexpr (std::is_same_v<To, std::int32_t>) {
      if (type == DType::boolean)
        return each([](V x) { return reinterpret<To>(truth(x != From{0})); });
    }
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
      each([&](V x) { return to_integer(x); });
    } else if constexpr (!std::is_same_v<To, float> || std::is_same_v<From, float>) {
      each([](V x) { return convert<To>(x); });
    } else if (type == DType::float32) {
      each([](V x) { return convert<To>(x); });
    } else if constexpr (std::is_same_v<From, std::int64_t>) {
      each([](V x) { return round_to_odd(to_double_for_narrowing(x)); });
    } else {
      each([](V x) { return round_to_odd(convert<double>(x)); });
    }
  }

  [[nodiscard]] ULPZERO_KERNEL Lanes<To> to_integer(const V& x) const {
    if constexpr (sizeof(To) == 8) {
      return saturate(convert<double>(x));
    } else {
      const bool byte = type == DType::uint8;
      const auto whole = saturate(x);
      return convert<To>(
          at_most(at_least(whole, byte ? 0 : INT32_MIN), byte ? UINT8_MAX : INT32_MAX));
    }
  }
};

template <class T>
struct Arange : CostlyProgram<T, Position> {
  using Positions = Lanes<std::uint64_t>;
  DType type;
  std::uint64_t start;
  std::uint64_t step;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    if constexpr (std::is_integral_v<T>) {
      for_values(
          [&](Positions i) {
            return reinterpret<T>(convert<Word<T>>(i) * static_cast<Word<T>>(step) +
                                  static_cast<Word<T>>(start));
          },
          strips...);
    } else {
      using Wide = Lanes<double>;
      const auto value = [&](Positions i) {
        return math::fma(convert<double>(reinterpret<std::int64_t>(i)),
                         Wide(bit_cast<double>(step)), Wide(bit_cast<double>(start)));
      };
      if constexpr (stands_for<T, 2>) {
        if (type != DType::float32) {
          return for_values([&](Positions i) { return round_to_odd(value(i)); }, strips...);
        }
      }
      for_values([&](Positions i) { return convert<T>(value(i)); }, strips...);
    }
  }
};

template <class W>
struct Mask : ElementwiseProgram<W, W, Position> {
  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    for_values(
        [](Lanes<W> x, Lanes<std::uint64_t> position) {
          return select(reinterpret<Index>(position) <= Index{0}, x, Lanes<W>(0));
        },
        strips...);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void MovementKernels<this_side>::convert(const Call& call, const ElementwiseProblem& problem) {
  const DType type = problem.dtype(0);
  with_strip(type, [&](auto to) {
    with_strip(problem.dtype(1), [&](auto from) {
      run_elementwise(call, problem,
                      Convert<TypeIn<decltype(to)>, TypeIn<decltype(from)>>{{}, type});
    });
  });
}

template <>
void MovementKernels<this_side>::arange(const Call& call, const ElementwiseProblem& problem,
                                        std::uint64_t start, std::uint64_t step) {
  const DType type = problem.dtype(0);
  with_strip(type, [&](auto strip) {
    run_elementwise(call, problem, Arange<TypeIn<decltype(strip)>>{{}, type, start, step});
  });
}

template <>
void MovementKernels<this_side>::mask(const Call& call, const ElementwiseProblem& problem) {
  with_bits_strip(problem.dtype(0), [&](auto type) {
    run_elementwise(call, problem, Mask<TypeIn<decltype(type)>>{});
  });
}

}  // namespace ulpzero::detail
