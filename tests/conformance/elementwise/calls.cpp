#include <algorithm>

#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

std::string name_of(const Argument& argument) {
  if (argument.absent) return "_none";
  if (argument.scalar) return "_is_" + spell(*argument.scalar);
  std::string name;
  if (argument.shape) name += "_" + spell(*argument.shape, "scalar");
  if (argument.layout) {
    const std::string layout = name_of(*argument.layout);
    name += "_" + (layout.empty() ? "dense" : layout);
  }
  if (argument.values) name += "_" + name_of(*argument.values);
  return name;
}

Arguments bind(const std::vector<Argument>& arguments, DType type, const Tensors& inputs) {
  Arguments bound;
  auto input = inputs.begin();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].absent) continue;
    const std::optional<double>& scalar = arguments[i].scalar;
    bound.at(i) = scalar ? TensorOrScalar(scalar_for(type, *scalar)) : TensorOrScalar(*input++);
  }
  return bound;
}

/// `tensor` with a stride of 0 along the axes of `shape` that it lacks.
Tensor stretched(const Tensor& tensor, const Dims& shape) {
  Tensor wide(tensor.data, tensor.dtype, shape, {});
  for (int axis = tensor.rank() - shape.size(); axis < tensor.rank(); ++axis) {
    wide.strides.push_back(axis < 0 || tensor.shape[axis] == 1 ? 0 : tensor.strides[axis]);
  }
  return wide;
}

void run_reference(const Operator& op, const std::vector<Argument>& arguments, DType type,
                   const Tensors& inputs, Answer& answer) {
  std::vector<Buffer> constants;
  Tensors operands;
  auto input = inputs.begin();
  for (const Argument& argument : arguments) {
    // A missing bound acts as the infinity or the extreme of the type on its side.
    const double far = operands.size() == 1 ? -HUGE_VAL : HUGE_VAL;
    if (argument.scalar || argument.absent) {
      constants.emplace_back(Executor::host(), Operand{type});
      Elements(constants.back().tensor())
          .store(0, argument.absent ? saturate(type, far) : encode(type, *argument.scalar));
    }
    const Tensor tensor = argument.scalar || argument.absent ? constants.back().tensor() : *input++;
    operands.push_back(stretched(tensor, answer.buffer().tensor().shape));
  }
  elementwise_reference(op, type, operands, answer);
}

}  // namespace

Case elementwise(const Operator& op, const Call& call, std::vector<Argument> arguments) {
  Case c = without_axis(call);
  c.tag(op.form);
  if (!op.form.empty()) c.options["form"] = op.form;
  arguments.resize(static_cast<std::size_t>(op.arity));
  Values values = call.values;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    if (const std::string name = name_of(argument); !name.empty()) {
      c.tag("x" + std::to_string(i + 1) + name);
    }
    if (argument.scalar) c.options["scalar" + std::to_string(i)] = *argument.scalar;
    if (argument.scalar || argument.absent) continue;
    c.inputs.push_back({op.name == "where" && i == 0 ? DType::boolean : call.dtype,
                        argument.shape.value_or(call.shape), argument.layout.value_or(call.layout),
                        argument.values.value_or(values)});
    // Each operand's edges meet all those of the others.
    if (values.kind == Values::Kind::edges) values.length *= edge_count;
  }
  c.outputs = {{op.predicate ? DType::boolean : call.dtype, call.shape, call.out}};
  c.may_equal_poison = is_integer(c.outputs[0].dtype);
  c.run = [&op, arguments, type = call.dtype](Executor exec, const Tensors& in,
                                              const Tensors& out) {
    op.run(exec, bind(arguments, type, in), out[0]);
  };
  c.reference = [&op, arguments, type = call.dtype](const Tensors& in, std::vector<Answer>& out) {
    run_reference(op, arguments, type, in, out[0]);
  };
  return c;
}

Case elementwise(const Call& call, const std::vector<Argument>& arguments) {
  return elementwise(elementwise_operator(call.op), call, arguments);
}

Case ordinary_call(const Operator& op, DType type, const Dims& shape) {
  const Call call{op.name, type, shape, {}, {}, op.ordinary(0, type)};
  std::vector<Argument> arguments(static_cast<std::size_t>(op.arity));
  for (int i = 1; i < op.arity; ++i) {
    const Values values = op.ordinary(i, type);
    if (name_of(values) != name_of(call.values))
      arguments[static_cast<std::size_t>(i)].values = values;
  }
  return elementwise(op, call, arguments);
}

Family elementwise_family() {
  Family family{.operators = {},
                .plain = [](const Call& call, std::int64_t) { return elementwise(call); },
                .parts = {add_elementwise_cases, add_elementwise_workloads},
                .kind = Family::Kind::mapping};
  for (const Operator& op : elementwise_operators()) {
    if (op.form.empty()) family.operators.push_back(op.name);
  }
  return family;
}

}  // namespace ulpzero::conformance
