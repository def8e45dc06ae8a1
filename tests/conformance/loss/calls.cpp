#include <array>
#include <stdexcept>

#include <ulpzero/ops/loss/cross_entropy.hpp>
#include <ulpzero/ops/loss/mse_loss.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>

namespace ulpzero::conformance {
namespace {

void add_operands(Case& c, LossSetup& setup, const Call& call, const LossVariant& variant) {
  const auto input = [&](const char* name, const Operand& operand) {
    setup.inputs.add(c.inputs, name, operand);
  };
  const bool squared = call.op.starts_with("mse_");
  const bool fused = call.op.ends_with("_with_gradient");
  const bool gradient = call.op.ends_with("_gradient");
  const Layout others = variant.others.value_or(Layout{});

  const int class_axis = call.shape.size() > 1 ? 1 : 0;
  const std::int64_t classes = call.shape[class_axis];
  Dims rows;
  for (int axis = 0; axis < call.shape.size(); ++axis) {
    if (squared || axis != class_axis) rows.push_back(call.shape[axis]);
  }
  Operand loss{call.dtype, {}};
  if (variant.reduction == LossReduction::none) loss = {call.dtype, rows, others};

  if (call.op != "nll_loss_gradient")
    input("x", {call.dtype, call.shape, call.layout, call.values});
  if (squared) {
    input("target", {call.dtype, rows, others, call.values});
  } else {
    input("labels",
          {variant.labels, rows, others, uniform(variant.ignored == -1 ? -1 : 0, classes)});
  }
  if (variant.weight)
    input("weight", {call.dtype, {classes}, {.step = 2}, steps(0.3, 0.17, 1, 13)});
  if (fused ? variant.grad : gradient)
    input("grad", {call.dtype, loss.shape, loss.layout, normal()});
  if (gradient) setup.outputs.add(c.outputs, "gradient", {call.dtype, call.shape, call.out});
  if (fused || !gradient) setup.outputs.add(c.outputs, "loss", loss);
}

void run(const LossSetup& s, Executor exec, const Tensors& inputs, const Tensors& outputs) {
  const auto in = [&](const char* name) { return s.inputs.find(inputs, name); };
  const Tensor& out = outputs[0];
  if (s.op == "mse_loss") return mse_loss(exec, inputs[0], inputs[1], out, {s.reduction});
  if (s.op == "mse_loss_gradient") {
    return mse_loss_gradient(exec, *in("grad"), inputs[0], inputs[1], out, {s.reduction});
  }
  const Tensor labels = *in("labels");
  const NllLossOptions plain{in("weight"), s.ignore_index, s.reduction};
  if (s.op == "nll_loss") return nll_loss(exec, inputs[0], labels, out, plain);
  if (s.op == "nll_loss_gradient") return nll_loss_gradient(exec, *in("grad"), labels, out, plain);

  const CrossEntropyOptions options{in("weight"), s.ignore_index, s.reduction, s.smoothing};
  if (s.op == "cross_entropy") return cross_entropy(exec, inputs[0], labels, out, options);
  if (s.op == "cross_entropy_gradient") {
    return cross_entropy_gradient(exec, *in("grad"), inputs[0], labels, out, options);
  }
  cross_entropy_with_gradient(exec, inputs[0], labels, outputs[1], out, options, in("grad"));
}

}  // namespace

Case loss_case(const Call& call, const LossVariant& variant) {
  if (call.axis.list()) throw std::invalid_argument(call.op + " takes no axis");
  Case c(call);
  c.axes = {};
  LossSetup setup{call.op, call.shape, variant.reduction, variant.ignored.value_or(-100),
                  variant.smoothing};
  add_operands(c, setup, call, variant);

  const std::string reduction =
      std::array{"none", "sum", "mean"}.at(static_cast<std::size_t>(variant.reduction));
  c.options["reduction"] = reduction;
  c.tag(reduction);
  if (variant.weight) c.tag("weight");
  if (variant.smoothing != 0) c.tag("smoothing" + spell(variant.smoothing));
  if (variant.ignored) c.tag("ignore" + std::to_string(*variant.ignored));
  if (variant.grad) c.tag("grad");
  if (variant.labels != DType::int64) c.tag(std::string(name_of(variant.labels)));
  if (variant.others) c.tag("others_" + name_of(*variant.others));

  c.run = [setup](Executor exec, const Tensors& in, const Tensors& out) {
    run(setup, exec, in, out);
  };
  c.reference = [setup](const Tensors& in, std::vector<Answer>& out) {
    loss_reference(setup, in, out);
  };
  return c;
}

Family loss_family() {
  return {.operators = {"nll_loss", "nll_loss_gradient", "cross_entropy", "cross_entropy_gradient",
                        "cross_entropy_with_gradient", "mse_loss", "mse_loss_gradient"},
          .plain = [](const Call& call, std::int64_t) { return loss_case(call); },
          .parts = {add_loss_cases, add_loss_workloads},
          .kind = Family::Kind::layer};
}

}  // namespace ulpzero::conformance
