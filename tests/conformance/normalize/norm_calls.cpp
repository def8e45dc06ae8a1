#include <algorithm>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/movement/movement.hpp>
#include <ulpzero/ops/normalize/batch_norm.hpp>
#include <ulpzero/ops/normalize/layer_norm.hpp>
#include <ulpzero/tests/conformance/normalize/norms.hpp>

namespace ulpzero::conformance {
namespace {

Dims other_axes(const Dims& axes, int rank) {
  Dims others;
  for (int axis = 0; axis < rank; ++axis) {
    if (std::count(axes.begin(), axes.end(), axis) == 0) others.push_back(axis);
  }
  return others;
}

Dims extents(const Dims& shape, const Dims& axes) {
  Dims some;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (std::count(axes.begin(), axes.end(), axis) != 0) some.push_back(shape[axis]);
  }
  return some;
}

void add_operands(Case& c, NormSetup& setup, const Call& call, const NormVariant& variant) {
  const auto input = [&](const char* name, const Operand& operand) {
    setup.inputs.add(c.inputs, name, operand);
  };
  const auto output = [&](const char* name, Operand operand) {
    operand.values = poison();
    setup.outputs.add(c.outputs, name, operand);
  };
  const DType computed = detail::compute_type(call.dtype);
  const DType affine_type = variant.computed ? computed : call.dtype;
  const Dims rows = extents(call.shape, setup.across);
  const Layout others = variant.others.value_or(Layout{});
  const Operand x{call.dtype, call.shape, call.layout, call.values};
  const Operand result{call.dtype, call.shape, call.out};
  const Operand affine{affine_type, setup.batch ? rows : extents(call.shape, setup.along), others,
                       normal()};
  // A gradient's formula holds for any statistics.
  const Operand mean{setup.inference || variant.running ? affine_type : computed, rows, others,
                     normal()};
  const Operand spread{mean.dtype, rows, others, steps(0.3, 0.17, 1, 13)};

  if (setup.gradient) input("grad", x);
  input("x", setup.gradient && variant.others ? Operand{x.dtype, x.shape, others, x.values} : x);
  if (setup.gradient || setup.inference || variant.running) {
    if (setup.centered) input("mean", mean);
    input("spread", spread);
  }
  if (variant.weight) input("weight", affine);
  if (setup.gradient) {
    if (variant.x_gradient) output("x", result);
    if (variant.weight) output("weight", affine);
    if (variant.bias) output("bias", affine);
    return;
  }
  if (variant.bias) input("bias", affine);
  output("out", result);
  if (variant.saved && setup.centered) output("mean", {computed, rows, others});
  if (variant.saved) output("inverse_std", {computed, rows});
  if (variant.running) output("running_mean", mean);
  if (variant.running) output("running_var", spread);
}

void run_forward(const NormSetup& s, Executor exec, const Tensors& inputs, const Tensors& outputs) {
  const auto in = [&](const char* name) { return s.inputs.find(inputs, name); };
  const auto out = [&](const char* name) { return s.outputs.find(outputs, name); };
  const Tensor& x = inputs[0];
  if (!s.centered) {
    return rms_norm(exec, x, outputs[0],
                    {s.along, s.eps, in("weight"), in("bias"), out("inverse_std")});
  }
  if (!s.batch) {
    return layer_norm(exec, x, outputs[0],
                      {s.along, s.eps, in("weight"), in("bias"), out("mean"), out("inverse_std")});
  }
  const auto axis = static_cast<int>(s.across[0]);
  if (s.inference) {
    return batch_norm_inference(exec, x, *in("mean"), *in("spread"), outputs[0],
                                {axis, s.eps, in("weight"), in("bias")});
  }
  if (out("running_mean")) {
    copy(exec, *in("mean"), *out("running_mean"));
    copy(exec, *in("spread"), *out("running_var"));
  }
  batch_norm(exec, x, outputs[0],
             {axis, s.eps, in("weight"), in("bias"), out("mean"), out("inverse_std"),
              out("running_mean"), out("running_var"), s.momentum});
}

void run_gradient(const NormSetup& s, Executor exec, const Tensors& inputs,
                  const Tensors& outputs) {
  const auto in = [&](const char* name) { return s.inputs.find(inputs, name); };
  const auto out = [&](const char* name) { return s.outputs.find(outputs, name); };
  const Tensor& grad = inputs[0];
  const Tensor& x = inputs[1];
  const NormGradients gradients{out("x"), out("weight"), out("bias")};
  if (!s.centered) {
    return rms_norm_gradient(exec, grad, x, *in("spread"), gradients, {s.along, in("weight")});
  }
  if (!s.batch) {
    return layer_norm_gradient(exec, grad, x, *in("mean"), *in("spread"), gradients,
                               {s.along, in("weight")});
  }
  (s.inference ? batch_norm_inference_gradient : batch_norm_gradient)(
      exec, grad, x, *in("mean"), *in("spread"), gradients,
      {static_cast<int>(s.across[0]), s.eps, in("weight")});
}

}  // namespace

Case norm_case(const Call& call, const NormVariant& variant) {
  const bool batch = call.op.starts_with("batch_");
  Call named = call;
  if (batch) named.axis = call.single_axis(1);
  if (!named.axis.list()) named.axis = -1;
  Case c(named);
  const Dims rest = other_axes(c.axes, call.shape.size());
  NormSetup setup{.batch = batch,
                  .centered = !call.op.starts_with("rms_"),
                  .inference = call.op.contains("inference"),
                  .gradient = call.op.ends_with("_gradient"),
                  .along = batch ? rest : c.axes,
                  .across = batch ? c.axes : rest,
                  .eps = variant.eps,
                  .momentum = 0.1};
  add_operands(c, setup, call, variant);

  c.options["eps"] = variant.eps;
  if (variant.eps != NormVariant{}.eps) c.tag("eps" + spell(variant.eps));
  if (!variant.weight) c.tag("no_weight");
  if (!variant.bias) c.tag("no_bias");
  if (!variant.x_gradient) c.tag("no_x");
  if (variant.saved) c.tag("saved");
  if (variant.running) c.tag("running");
  if (variant.computed) c.tag("computed");
  if (variant.others) c.tag("others_" + name_of(*variant.others));

  c.run = [setup](Executor exec, const Tensors& in, const Tensors& out) {
    (setup.gradient ? run_gradient : run_forward)(setup, exec, in, out);
  };
  c.reference = [setup](const Tensors& in, std::vector<Answer>& out) {
    norm_reference(setup, in, out);
  };
  return c;
}

Family norm_family() {
  return {.operators = {"layer_norm", "rms_norm", "batch_norm", "batch_norm_inference",
                        "layer_norm_gradient", "rms_norm_gradient", "batch_norm_gradient",
                        "batch_norm_inference_gradient"},
          .plain = [](const Call& call, std::int64_t) { return norm_case(call); },
          .parts = {add_norm_cases, add_norm_workloads},
          .kind = Family::Kind::layer};
}

}  // namespace ulpzero::conformance
