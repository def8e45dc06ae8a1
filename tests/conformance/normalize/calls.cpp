#include <ulpzero/ops/normalize/softmax.hpp>
#include <ulpzero/tests/conformance/normalize/normalize.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {

Case normalization(const Call& call, const std::optional<Layout>& y_layout) {
  const SoftmaxOptions options{.axis = call.single_axis(-1)};
  Call along = call;
  along.axis = options.axis;
  Case c(along);
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  c.outputs = {{call.dtype, call.shape, call.out}};
  const bool logarithmic = call.op.starts_with("log_");
  if (call.op.ends_with("_gradient")) {
    // The formulas hold for any y. A small one keeps exp(y) * tree(grad) within float16.
    const Values y = call.values.kind == Values::Kind::varied ? normal() : call.values;
    c.inputs.push_back({call.dtype, call.shape, y_layout.value_or(call.layout), y});
    if (y_layout) c.tag("y_" + name_of(*y_layout));
    c.run = [op = logarithmic ? log_softmax_gradient : softmax_gradient, options](
                Executor exec, const Tensors& in, const Tensors& out) {
      op(exec, in[0], in[1], out[0], options);
    };
  } else {
    c.run = [op = logarithmic ? log_softmax : softmax, options](Executor exec, const Tensors& in,
                                                                const Tensors& out) {
      op(exec, in[0], out[0], options);
    };
  }
  c.reference = [op = call.op, axes = c.axes](const Tensors& in, std::vector<Answer>& out) {
    normalize_reference(op, in, axes, out[0]);
  };
  return c;
}

Family normalize_family() {
  return {.operators = {"softmax", "log_softmax", "softmax_gradient", "log_softmax_gradient"},
          .plain = [](const Call& call, std::int64_t) { return normalization(call); },
          .parts = {add_normalize_cases, add_normalize_workloads}};
}

}  // namespace ulpzero::conformance
