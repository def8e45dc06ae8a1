#include <algorithm>
#include <map>

#include <ulpzero/ops/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

struct Options {
  Axes axis;
  bool keepdims;
  double parameter;
};

using Run = void (*)(Executor, const Tensors&, const Tensor&, const Options&);

template <auto op>
void run_plain(Executor exec, const Tensors& in, const Tensor& out, const Options& o) {
  op(exec, in[0], out, {.axis = o.axis, .keepdims = o.keepdims});
}

template <auto op>
void run_variance(Executor exec, const Tensors& in, const Tensor& out, const Options& o) {
  op(exec, in[0], out, {.axis = o.axis, .correction = o.parameter, .keepdims = o.keepdims});
}

void run_norm(Executor exec, const Tensors& in, const Tensor& out, const Options& o) {
  vector_norm(exec, in[0], out, {.axis = o.axis, .keepdims = o.keepdims, .ord = o.parameter});
}

void run_vecdot(Executor exec, const Tensors& in, const Tensor& out, const Options& o) {
  vecdot(exec, in[0], in[1], out, {.axis = o.axis, .keepdims = o.keepdims});
}

enum class Gives : std::uint8_t { same_floating, same, floating_or_int64, int64, boolean };

struct Operator {
  Run run;
  Gives gives;
};

const std::map<std::string, Operator>& operators() {
  static const std::map<std::string, Operator> by_name{
      {"sum", {run_plain<sum>, Gives::floating_or_int64}},
      {"prod", {run_plain<prod>, Gives::floating_or_int64}},
      {"vecdot", {run_vecdot, Gives::floating_or_int64}},
      {"mean", {run_plain<mean>, Gives::same_floating}},
      {"var", {run_variance<var>, Gives::same_floating}},
      {"std", {run_variance<ulpzero::std>, Gives::same_floating}},
      {"vector_norm", {run_norm, Gives::same_floating}},
      {"logsumexp", {run_plain<logsumexp>, Gives::same_floating}},
      {"min", {run_plain<min>, Gives::same}},
      {"max", {run_plain<max>, Gives::same}},
      {"argmin", {run_plain<argmin>, Gives::int64}},
      {"argmax", {run_plain<argmax>, Gives::int64}},
      {"count_nonzero", {run_plain<count_nonzero>, Gives::int64}},
      {"any", {run_plain<any>, Gives::boolean}},
      {"all", {run_plain<all>, Gives::boolean}},
  };
  return by_name;
}

DType output_type(Gives gives, DType type) {
  switch (gives) {
    case Gives::floating_or_int64: return is_floating(type) ? type : DType::int64;
    case Gives::int64: return DType::int64;
    case Gives::boolean: return DType::boolean;
    default: return type;
  }
}

/// `tensor` stretched against `other` by NumPy's broadcasting rule.
Tensor stretch(const Tensor& tensor, const Dims& other) {
  Tensor wide(tensor.data, tensor.dtype, {}, {});
  for (int back = std::max(tensor.rank(), other.size()); back > 0; --back) {
    const int axis = tensor.rank() - back;
    const bool stretched = axis < 0 || (tensor.shape[axis] == 1 && back <= other.size());
    wide.shape.push_back(stretched ? other[other.size() - back] : tensor.shape[axis]);
    wide.strides.push_back(stretched ? 0 : tensor.strides[axis]);
  }
  return wide;
}

Dims output_shape(const Dims& shape, const Dims& axes, bool keepdims) {
  Dims kept;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const bool reduced = std::count(axes.begin(), axes.end(), axis) != 0;
    if (!reduced || keepdims) kept.push_back(reduced ? 1 : shape[axis]);
  }
  return kept;
}

}  // namespace

Case reduction(const Call& call, const Reduction& options) {
  const Operator& op = operators().at(call.op);
  Case c(call);
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  if (call.op == "vecdot") {
    c.inputs.push_back({call.dtype, options.other_shape.value_or(call.shape),
                        options.other_layout.value_or(call.layout), call.values});
    if (options.other_shape) c.tag("by_" + spell(*options.other_shape));
    if (options.other_layout) c.tag("by_" + name_of(*options.other_layout));
  }
  const Dims shape = stretch(c.inputs.front().descriptor(), c.inputs.back().shape).shape;
  c.axes = Call{.op = call.op, .shape = shape, .axis = call.axis}.axes();
  c.outputs = {
      {output_type(op.gives, call.dtype), output_shape(shape, c.axes, options.keepdims), call.out}};

  const bool norm = call.op == "vector_norm";
  const Options given{call.axis, options.keepdims, options.parameter.value_or(norm ? 2 : 0)};
  if (options.keepdims) c.tag("keepdims");
  if (options.parameter) {
    const std::string key = norm ? "ord" : "correction";
    c.tag(key + spell(given.parameter)).options[key] = given.parameter;
  }
  c.run = [run = op.run, given](Executor exec, const Tensors& in, const Tensors& out) {
    run(exec, in, out[0], given);
  };
  c.reference = [name = call.op, axes = c.axes, shape, parameter = given.parameter](
                    Tensors in, std::vector<Answer>& out) {
    for (Tensor& tensor : in) tensor = stretch(tensor, shape);
    reduce_reference(name, in, axes, parameter, out[0]);
  };
  return c;
}

bool reduces(const std::string& op, DType type) {
  return is_floating(type) || operators().at(op).gives != Gives::same_floating;
}

Values telling_values(const std::string& op, std::int64_t row_length) {
  if (op == "prod") return near_one();
  if (op == "any") return rare(0, 1, row_length + 1);
  if (op == "all") return rare(1, 0, row_length + 1);
  if (op == "count_nonzero") return rare(1, 0, 3);
  return varied();
}

Family reduce_family() {
  Family family{.operators = {},
                .plain =
                    [](const Call& call, std::int64_t) {
                      Call filled = call;
                      if (call.op == "vecdot" && !call.axis.list()) filled.axis = -1;
                      return reduction(filled);
                    },
                .parts = {add_reduce_shapes, add_reduce_values, add_reduce_workloads}};
  for (const auto& [name, op] : operators()) family.operators.push_back(name);
  return family;
}

}  // namespace ulpzero::conformance
