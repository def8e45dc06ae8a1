// An elementwise operator as the suite knows it: how to call it, and what it must give.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <ulpzero/core/scalar.hpp>
#include <ulpzero/tests/conformance/case.hpp>
#include <ulpzero/tests/conformance/elements.hpp>

namespace ulpzero::conformance {

using Arguments = std::array<std::optional<TensorOrScalar>, 3>;

/// Of up to three operands.
template <class C>
using Formula = C (*)(C, C, C);

/// `F`, a lambda of one to three numbers, as a plain function.
template <class C, class F>
C apply(C a, [[maybe_unused]] C b, [[maybe_unused]] C c) {
  if constexpr (std::invocable<F, C>) {
    return static_cast<C>(F{}(a));
  } else if constexpr (std::invocable<F, C, C>) {
    return static_cast<C>(F{}(a, b));
  } else {
    return static_cast<C>(F{}(a, b, c));
  }
}

/// The formula in the compute type C, and a more precise one if it is not just IEEE arithmetic.
template <class C, class Precise>
struct FloatingRule {
  Formula<C> value = nullptr;
  Formula<Precise> precise = nullptr;
  Formula<Precise> scale = nullptr;  ///< See Operator::or_ulps_of.
};

struct Operator {
  template <class... Operands>
  using Function = void (*)(Executor, const Operands&...);
  using Run = std::function<void(Executor, const Arguments&, const Tensor& out)>;

  Operator(const char* op, Function<ConstTensor, Tensor> function);
  Operator(const char* op, Function<ConstTensor, ConstTensor, Tensor> function);
  Operator(const char* op, Function<TensorOrScalar, TensorOrScalar, Tensor> function);
  Operator(const char* op, int operands, Run call);

  std::string name;
  std::string form;  ///< Tells two entries of one name apart.
  int arity;
  Run run;

  FloatingRule<float, double> single;
  FloatingRule<double, long double> twice;
  double ulps = 0;
  std::optional<Accuracy> accuracy;         ///< Of an operator of one float32.
  Formula<std::int64_t> integer = nullptr;  ///< The result is cut to the type's width.
  /// For an operator that works on the stored bits, in place of the others.
  Bits (*stored)(DType, Bits, Bits, Bits) = nullptr;

  bool takes_floats = false;
  bool takes_integers = false;
  bool takes_bool = false;
  bool predicate = false;
  /// Ordinary values of each operand, in floating and in integer types.
  std::vector<Values> domain;
  std::vector<Values> integer_domain;

  [[nodiscard]] bool takes(DType type) const;
  /// The first of float32, int32 and bool that it takes.
  [[nodiscard]] DType usual_type() const;
  [[nodiscard]] Values ordinary(int operand, DType type) const;

  /// Takes floating types, on which it is `F`. With one operand, that must round only once.
  template <class F>
  Operator& floats(F /*formula*/) {
    takes_floats = true;
    single.value = apply<float, F>;
    twice.value = apply<double, F>;
    return measured_by<F>(0.5);
  }

  /// Lies within so many ULPs of `F` in a wider type.
  template <class F>
  Operator& within(double bound, F /*formula*/) {
    ulps = bound;
    single.precise = apply<double, F>;
    twice.precise = apply<long double, F>;
    return measured_by<F>(bound);
  }

  /// Where terms cancel: those are the ULPs of `F` if it is larger than the result.
  template <class F>
  Operator& or_ulps_of(F /*formula*/) {
    single.scale = apply<double, F>;
    twice.scale = apply<long double, F>;
    return *this;
  }

  template <class F>
  Operator& integers(F /*formula*/) {
    takes_integers = true;
    integer = apply<std::int64_t, F>;
    return *this;
  }

  /// Takes floating and integer types.
  template <class F>
  Operator& numbers(F formula) {
    return floats(formula).integers(formula);
  }

  Operator& and_bool();
  Operator& only_bool();
  Operator& gives_bool();
  Operator& on_bits(Bits (*formula)(DType, Bits, Bits, Bits));
  Operator& in_form(const char* text);
  Operator& on(const Values& first, const Values& second = normal());
  Operator& on_integers(const Values& first, const Values& second);

 private:
  template <class F>
  Operator& measured_by([[maybe_unused]] double bound) {
    if constexpr (std::invocable<F, double>) {
      const auto precise = [](std::span<const float> arguments, double* results) {
        for (const double x : arguments) *results++ = static_cast<double>(F{}(x));
      };
      accuracy = Accuracy{precise, bound};
    }
    return *this;
  }
};

using Operators = std::vector<Operator>;

void add_arithmetic(Operators& all);
void add_logic(Operators& all);
void add_functions(Operators& all);
void add_activations(Operators& all);

const Operators& elementwise_operators();

/// The first entry of that name.
const Operator& elementwise_operator(const std::string& name);

}  // namespace ulpzero::conformance
