#include <ulpzero/ops/index/take.hpp>
#include <ulpzero/tests/conformance/index/index.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

/// Calls one of the three operators, with indices or with a plan.
struct Caller {
  std::string op;
  TakeOptions options;

  template <class Indices>
  void operator()(Executor exec, const Tensor& x, const Indices& indices, const Tensor& out) const {
    if (op == "take") return take(exec, x, indices, out, options);
    if (op == "index_add") return index_add(exec, x, indices, out, options);
    take_gradient(exec, x, indices, out, options);
  }
};

void set_reference(Case& c, bool keyed) {
  c.reference = [op = c.op, axis = static_cast<int>(c.axes[0]), keyed](const Tensors& in,
                                                                       std::vector<Answer>& out) {
    if (op == "take") return take_reference(in[0], in[1], axis, out[0]);
    sum_reference(in[0], in[1], keyed ? &in.back() : nullptr, op == "index_add" ? &in[2] : nullptr,
                  axis, out[0]);
  };
}

}  // namespace

Operand anywhere(const Dims& shape, std::int64_t length, DType type, const Layout& layout) {
  return {type, shape, layout, uniform(-length, length)};
}

Case with_indices(Call call, int axis, const Operand& indices) {
  call.axis = call.single_axis(axis);
  Case c(call);
  c.tag("at_" + spell(indices.shape, "scalar")).tag(std::string(name_of(indices.dtype)));
  c.tag(name_of(indices.values)).tag(name_of(indices.layout));
  if (c.axes[0] >= 0 && c.axes[0] < call.shape.size()) {
    c.options["length"] = call.shape[static_cast<int>(c.axes[0])];
  }
  return c;
}

void update_in_place(Case& c, const Call& call) {
  c.overwritten = c.inputs.size();
  c.inputs.push_back({call.dtype, call.shape, call.out, call.values});
  c.outputs = {{call.dtype, call.shape, call.out}};
  // A sum of integers can be anything.
  c.may_equal_poison = !is_floating(call.dtype);
}

Case indexing(const Call& call, const Operand& indices) {
  Case c = with_indices(call, 0, indices);
  Dims taken;
  for (int a = 0; a < call.shape.size(); ++a) {
    for (const std::int64_t extent : a == c.axes[0] ? indices.shape : Dims{call.shape[a]}) {
      taken.push_back(extent);
    }
  }

  const bool takes = call.op == "take";
  c.inputs = {{call.dtype, takes ? call.shape : taken, call.layout, call.values}, indices};
  c.outputs = {{call.dtype, takes ? taken : call.shape, call.out}};
  if (call.op == "index_add") update_in_place(c, call);
  c.run = [caller = Caller{call.op, {.axis = call.single_axis(0)}}](
              Executor exec, const Tensors& in, const Tensors& out) {
    caller(exec, in[0], in[1], out[0]);
  };
  set_reference(c, false);
  return c;
}

Case planned(Case c, const std::optional<Operand>& keys) {
  c.name.insert(c.op.size(), "/planned");
  c.options["planned"] = 1;
  if (keys) {
    c.inputs.push_back(*keys);
    c.tag("keys_" + std::string(name_of(keys->dtype)));
    c.tag(name_of(keys->values)).tag(name_of(keys->layout));
    set_reference(c, true);
  }
  c.prepare = [caller = Caller{c.op, {.axis = static_cast<int>(c.axes[0])}},
               length = std::get<std::int64_t>(c.options["length"]),
               keyed = keys.has_value()](Executor home, const Tensors& given) -> Case::Run {
    IndexPlanOptions options;
    if (keyed) options.keys = given.back();
    return [caller, plan = IndexPlan(home, given[1], length, options)](
               Executor exec, const Tensors& in, const Tensors& out) {
      caller(exec, in[0], plan, out[0]);
    };
  };
  c.run = [prepare = c.prepare](Executor exec, const Tensors& in, const Tensors& out) {
    prepare(exec, in)(exec, in, out);
  };
  return c;
}

Family index_family() {
  return {.operators = {"take", "take_gradient"},
          .plain =
              [](const Call& call, std::int64_t indices) {
                return indexing(call, {DType::int64, {indices}, {}, constant(0)});
              },
          .parts = {add_index_cases, add_planned_cases, add_index_workloads}};
}

}  // namespace ulpzero::conformance
