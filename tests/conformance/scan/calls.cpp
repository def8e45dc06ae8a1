#include <map>

#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/scan/scan.hpp>

namespace ulpzero::conformance {

Case scanning(const Call& call, ScanOptions options) {
  static const std::map<std::string, decltype(&cumulative_sum)> operators{
      {"cumulative_sum", cumulative_sum},
      {"cumulative_prod", cumulative_prod},
      {"cumulative_max", cumulative_max},
      {"cumulative_min", cumulative_min}};
  Call along = call;
  along.axis = options.axis = call.single_axis(-1);
  Case c(along);
  const auto note = [&](const std::string& option, bool set) {
    if (set) c.tag(option).options[option] = std::int64_t{1};
  };
  note("exclusive", options.exclusive);
  note("reverse", options.reverse);

  const bool accumulates = call.op == "cumulative_sum" || call.op == "cumulative_prod";
  const DType result = accumulates && !is_floating(call.dtype) ? DType::int64 : call.dtype;
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  c.outputs = {{result, call.shape, call.out}};
  c.run = [op = operators.at(call.op), options](Executor exec, const Tensors& in,
                                                const Tensors& out) {
    op(exec, in[0], out[0], options);
  };
  c.reference = [op = call.op, options](const Tensors& in, std::vector<Answer>& out) {
    scan_reference(op, in[0], options, out[0]);
  };
  return c;
}

Family scan_family() {
  return {.operators = {"cumulative_sum", "cumulative_prod", "cumulative_max", "cumulative_min"},
          .plain = [](const Call& call, std::int64_t) { return scanning(call); },
          .parts = {add_scan_cases, add_scan_workloads}};
}

}  // namespace ulpzero::conformance
