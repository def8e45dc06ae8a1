#include <ulpzero/tests/conformance/optimizer/optimizer.hpp>

namespace ulpzero::conformance {
namespace {

/// The outputs start from these values.
Case stepping(const Call& call, std::initializer_list<Values> starts) {
  Case c = without_axis(call);
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  for (Values values : starts) {
    values.seed = c.outputs.size();
    c.outputs.push_back({call.dtype, call.shape, call.out, values});
  }
  return c;
}

void describe(Case& c, const std::string& option, double value, double usual) {
  c.options[option] = value;
  if (value != usual) c.tag(option + spell(value));
}

Case plain_step(const Call& call, std::int64_t /*indices*/) {
  if (call.op == "adamw_step") return adamw_case(call, {.step = 7});
  return sgd_case(call, {.lr = 0.1, .momentum = 0.9, .dampening = 0.3, .weight_decay = 0.01});
}

}  // namespace

Case sgd_case(const Call& call, const SgdOptions& options) {
  Case c = options.momentum == 0
               ? stepping(call, {call.values})
               : stepping(call, {call.values, options.first_step ? poison() : call.values});
  describe(c, "lr", options.lr, SgdOptions().lr);
  describe(c, "momentum", options.momentum, 0);
  describe(c, "dampening", options.dampening, 0);
  describe(c, "weight_decay", options.weight_decay, 0);
  c.options["nesterov"] = std::int64_t{options.nesterov ? 1 : 0};
  c.tag(options.nesterov ? "nesterov" : "").tag(options.first_step ? "first" : "");
  c.run = [options](Executor exec, const Tensors& in, const Tensors& out) {
    SgdOptions given = options;
    if (out.size() > 1) given.momentum_buffer = out[1];
    sgd_step(exec, in[0], out[0], given);
  };
  c.reference = [options, starts = c.outputs](const Tensors& in, std::vector<Answer>& out) {
    sgd_reference(options, in[0], starts, out);
  };
  return c;
}

Case adamw_case(const Call& call, const AdamWOptions& options) {
  Case c = options.step == 1 ? stepping(call, {call.values, constant(0), constant(0)})
                             : stepping(call, {call.values, call.values, between(0, 9)});
  const AdamWOptions usual;
  c.options["step"] = options.step;
  c.tag("step" + std::to_string(options.step));
  describe(c, "lr", options.lr, usual.lr);
  describe(c, "beta1", options.beta1, usual.beta1);
  describe(c, "beta2", options.beta2, usual.beta2);
  describe(c, "eps", options.eps, usual.eps);
  describe(c, "weight_decay", options.weight_decay, usual.weight_decay);
  c.run = [options](Executor exec, const Tensors& in, const Tensors& out) {
    adamw_step(exec, in[0], out[0], out[1], out[2], options);
  };
  c.reference = [options, starts = c.outputs](const Tensors& in, std::vector<Answer>& out) {
    adamw_reference(options, in[0], starts, out);
  };
  return c;
}

Family optimizer_family() {
  return {.operators = {"sgd_step", "adamw_step"},
          .plain = plain_step,
          .parts = {add_optimizer_cases},
          .kind = Family::Kind::layer};
}

}  // namespace ulpzero::conformance
