#include <ulpzero/ops/index/take.hpp>
#include <ulpzero/tests/conformance/index/index.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {

Case indexing(const Call& call, const Operand& indices) {
  const TakeOptions options{.axis = call.single_axis(0)};
  Call along = call;
  along.axis = options.axis;
  Case c(along);
  const std::string distribution = name_of(indices.values);
  c.tag("at_" + spell(indices.shape, "scalar")).tag(std::string(name_of(indices.dtype)));
  c.tag(distribution).tag(name_of(indices.layout));
  c.options["indices"] = indices.descriptor().size();
  c.options["distribution"] = distribution.starts_with("all") ? "equal" : distribution;

  const auto axis = static_cast<int>(c.axes[0]);
  Dims taken;
  for (int a = 0; a < call.shape.size(); ++a) {
    if (a == axis) c.options["length"] = call.shape[a];
    for (const std::int64_t extent : a == axis ? indices.shape : Dims{call.shape[a]}) {
      taken.push_back(extent);
    }
  }

  const bool gradient = call.op == "take_gradient";
  c.inputs = {{call.dtype, gradient ? taken : call.shape, call.layout, call.values}, indices};
  c.outputs = {{call.dtype, gradient ? call.shape : taken, call.out}};
  c.run = [op = gradient ? take_gradient : take, options](Executor exec, const Tensors& in,
                                                          const Tensors& out) {
    op(exec, in[0], in[1], out[0], options);
  };
  c.reference = [op = gradient ? take_gradient_reference : take_reference, axis](
                    const Tensors& in, std::vector<Answer>& out) {
    op(in[0], in[1], axis, out[0]);
  };
  return c;
}

Family index_family() {
  return {.operators = {"take", "take_gradient"},
          .plain =
              [](const Call& call, std::int64_t indices) {
                return indexing(call, {DType::int64, {indices}, {}, constant(0)});
              },
          .parts = {add_index_cases, add_index_workloads}};
}

}  // namespace ulpzero::conformance
