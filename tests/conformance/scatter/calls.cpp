#include <ulpzero/ops/index/take.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/scatter/scatter.hpp>

namespace ulpzero::conformance {
namespace {

Case plain(const Call& call, std::int64_t count) {
  Operand indices{DType::int64, {count}, {}, constant(0)};
  if (call.op == "index_add") return indexing(call, indices);
  const bool takes = call.op == "take_along_axis";
  const int axis = call.single_axis(takes ? -1 : 0);
  indices.shape = call.shape;
  for (int a = 0; a < call.shape.size(); ++a) {
    if (a == axis || a == axis + call.shape.size()) indices.shape[a] = count;
  }
  return takes ? taking_along(call, indices) : scattering(call, indices);
}

}  // namespace

Case taking_along(const Call& call, const Operand& indices) {
  Case c = with_indices(call, -1, indices);
  const auto axis = static_cast<int>(c.axes[0]);
  Dims shape = indices.shape;
  for (int a = 0; a < shape.size(); ++a) {
    if (a != axis && shape[a] == 1) shape[a] = call.shape[a];
  }
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}, indices};
  c.outputs = {{call.dtype, shape, call.out}};
  c.run = [given = call.single_axis(-1)](Executor exec, const Tensors& in, const Tensors& out) {
    take_along_axis(exec, in[0], in[1], out[0], {.axis = given});
  };
  c.reference = [axis](const Tensors& in, std::vector<Answer>& out) {
    take_along_reference(in[0], in[1], axis, out[0]);
  };
  return c;
}

Case scattering(const Call& call, const Operand& indices, ScatterReduceOptions options) {
  Case c = with_indices(call, 0, indices);
  options.axis = call.single_axis(0);
  c.inputs = {{call.dtype, indices.shape, call.layout, call.values}, indices};
  update_in_place(c, call);
  std::optional<ScatterReduction> reduce;
  if (call.op == "scatter_reduce") {
    reduce = options.reduce;
    const char* const name =
        std::array{"sum", "mean", "min", "max"}.at(static_cast<std::size_t>(options.reduce));
    c.tag(name).tag(options.include_self ? "" : "without_self");
    c.options["reduce"] = name;
    c.options["include_self"] = options.include_self ? 1 : 0;
  }
  c.run = [reduce, options](Executor exec, const Tensors& in, const Tensors& out) {
    if (reduce) return scatter_reduce(exec, in[0], in[1], out[0], options);
    scatter(exec, in[0], in[1], out[0], {.axis = options.axis});
  };
  c.reference = [axis = static_cast<int>(c.axes[0]), reduce, options](const Tensors& in,
                                                                      std::vector<Answer>& out) {
    scatter_reference(in, axis, reduce, options.include_self, out[0]);
  };
  return c;
}

Family scatter_family() {
  return {.operators = {"take_along_axis", "scatter", "scatter_reduce", "index_add"},
          .plain = plain,
          .parts = {add_scatter_cases, add_scatter_workloads},
          .kind = Family::Kind::irregular};
}

}  // namespace ulpzero::conformance
