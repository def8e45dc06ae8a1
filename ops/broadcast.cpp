#include <ulpzero/ops/broadcast.hpp>

#include <algorithm>
#include <sstream>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/scalars.hpp>

namespace ulpzero::detail {
namespace {

[[noreturn]] void refuse_shapes(const Call& call, std::initializer_list<Argument> inputs) {
  std::ostringstream list;
  list.imbue(std::locale::classic());
  for (const Argument& input : inputs) {
    if (input.tensor == nullptr) continue;
    list << (list.tellp() > 0 ? ", " : "") << input.name << " has shape " << input.tensor->shape;
  }
  call.fail(ErrorKind::value, "the inputs do not broadcast: ", list.str());
}

Dims broadcast_shape(const Call& call, std::initializer_list<Argument> inputs) {
  Dims shape;
  for (const Argument& input : inputs) {
    while (input.tensor != nullptr && shape.size() < input.tensor->rank()) shape.push_back(1);
  }
  for (const Argument& input : inputs) {
    if (input.tensor == nullptr) continue;
    int axis = shape.size() - input.tensor->rank();
    for (const Index extent : input.tensor->shape) {
      Index& common = shape[axis++];
      if (common == 1) common = extent;
      if (extent != 1 && extent != common) refuse_shapes(call, inputs);
    }
  }
  return shape;
}

}  // namespace

void check_takes(const Call& call, const char* name, DType dtype, Takes takes) {
  const auto require = [&](bool holds, const char* wanted) {
    if (!holds) call.fail(ErrorKind::type, name, " is ", dtype, " but must have ", wanted);
  };
  const bool boolean = dtype == DType::boolean;
  switch (takes) {
    case Takes::any: return;
    case Takes::numbers: return require(!boolean, "a floating or an integer type");
    case Takes::floating: return require(is_floating(dtype), "a floating type");
    case Takes::integers: return require(!is_floating(dtype) && !boolean, "an integer type");
    case Takes::integers_or_bool: return require(!is_floating(dtype), "an integer type or bool");
    case Takes::bools: return require(boolean, "the type bool");
  }
}

ElementwiseProblem check_elementwise(const Call& call, std::initializer_list<Argument> inputs,
                                     Takes takes, const Tensor& out, std::optional<DType> result) {
  const Argument* leader = nullptr;  // The input that sets the type.
  for (const Argument& input : inputs) {
    if (input.tensor == nullptr) continue;
    if (input.condition) {
      check_tensor(call, input.name, *input.tensor);
      check_type(call, input.name, *input.tensor, DType::boolean);
      continue;
    }
    check_input(call, input.name, *input.tensor);
    if (leader == nullptr) leader = &input;
    if (input.tensor->dtype != leader->tensor->dtype) {
      call.fail(ErrorKind::type, leader->name, " is ", leader->tensor->dtype, " and ", input.name,
                " is ", input.tensor->dtype, ", but they must have one type; astype converts");
    }
  }
  if (leader == nullptr) {
    if (result) call.fail(ErrorKind::type, "the inputs are all scalars, so they have no type");
    check_input(call, "out", out);
  }
  const DType dtype = leader != nullptr ? leader->tensor->dtype : out.dtype;
  check_takes(call, leader != nullptr ? leader->name : "out", dtype, takes);
  check_output(call, out, result.value_or(dtype), broadcast_shape(call, inputs));

  ElementwiseProblem problem(out);
  for (const Argument& input : inputs) {
    if (input.tensor == nullptr) {
      problem.constant(dtype, bits_as(call, input.name, *input.scalar, dtype));
    } else {
      check_apart_or_same(call, out, input.name, *input.tensor);
      problem.read(*input.tensor);
    }
  }
  return problem;
}

}  // namespace ulpzero::detail
