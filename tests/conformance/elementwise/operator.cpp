#include <ulpzero/tests/conformance/elementwise/operator.hpp>

#include <stdexcept>

namespace ulpzero::conformance {

Operator::Operator(const char* op, int operands, Run call)
    : name(op), arity(operands), run(std::move(call)) {}

Operator::Operator(const char* op, Function<ConstTensor, Tensor> function)
    : Operator(op, 1, [function](Executor exec, const Arguments& x, const Tensor& out) {
        function(exec, *x[0]->tensor(), out);
      }) {}

Operator::Operator(const char* op, Function<ConstTensor, ConstTensor, Tensor> function)
    : Operator(op, 2, [function](Executor exec, const Arguments& x, const Tensor& out) {
        function(exec, *x[0]->tensor(), *x[1]->tensor(), out);
      }) {}

Operator::Operator(const char* op, Function<TensorOrScalar, TensorOrScalar, Tensor> function)
    : Operator(op, 2, [function](Executor exec, const Arguments& x, const Tensor& out) {
        function(exec, *x[0], *x[1], out);
      }) {}

bool Operator::takes(DType type) const {
  if (type == DType::boolean) return takes_bool;
  return is_floating(type) ? takes_floats : takes_integers;
}

DType Operator::usual_type() const {
  if (takes_floats) return DType::float32;
  return takes_integers ? DType::int32 : DType::boolean;
}

Values Operator::ordinary(int operand, DType type) const {
  const std::vector<Values>& given = is_floating(type) ? domain : integer_domain;
  return operand < std::ssize(given) ? given[static_cast<std::size_t>(operand)] : normal();
}

Operator& Operator::and_bool() {
  takes_bool = true;
  return *this;
}

Operator& Operator::only_bool() {
  takes_integers = false;
  return and_bool();
}

Operator& Operator::gives_bool() {
  predicate = true;
  return *this;
}

Operator& Operator::on_bits(Bits (*formula)(DType, Bits, Bits, Bits)) {
  stored = formula;
  takes_floats = true;
  return *this;
}

Operator& Operator::in_form(const char* text) {
  form = text;
  return *this;
}

Operator& Operator::on(const Values& first, const Values& second) {
  domain = {first, second};
  return *this;
}

Operator& Operator::on_integers(const Values& first, const Values& second) {
  integer_domain = {first, second};
  return *this;
}

const Operators& elementwise_operators() {
  static const Operators operators = [] {
    Operators all;
    for (const auto add : {add_arithmetic, add_logic, add_functions, add_activations}) add(all);
    return all;
  }();
  return operators;
}

const Operator& elementwise_operator(const std::string& name) {
  for (const Operator& op : elementwise_operators()) {
    if (op.name == name) return op;
  }
  throw std::invalid_argument("no elementwise operator is named '" + name + "'");
}

}  // namespace ulpzero::conformance
