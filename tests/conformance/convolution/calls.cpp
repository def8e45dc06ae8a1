#include <stdexcept>

#include <ulpzero/ops/spatial/conv.hpp>
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

void run_forward(const Convolution& c, Executor exec, const Tensors& in, const Tensor& out) {
  std::optional<ConstTensor> bias;
  if (c.bias) bias = in[2];
  if (c.op == "conv2d")
    return conv2d(exec, in[0], in[1], out, {c.stride, c.padding, c.dilation, c.groups, bias});
  conv1d(exec, in[0], in[1], out,
         {c.stride.width, c.padding.width, c.dilation.width, c.groups, bias});
}

void run_gradient(const Convolution& c, Executor exec, const Tensors& in, const Tensors& out) {
  const auto find = [&](char initial) {
    const std::size_t place = c.gradients.find(initial);
    return place < out.size() ? std::optional(out[place]) : std::nullopt;
  };
  const ConvGradients gradients{find('x'), find('w'), find('b')};
  if (c.op == "conv2d_gradient") {
    return conv2d_gradient(exec, in[0], in[1], in[2], gradients,
                           {c.stride, c.padding, c.dilation, c.groups});
  }
  conv1d_gradient(exec, in[0], in[1], in[2], gradients,
                  {c.stride.width, c.padding.width, c.dilation.width, c.groups});
}

void describe(const Convolution& conv, Case& c) {
  const auto option = [&](const std::string& name, const Size2d& size, std::int64_t usual) {
    const std::string both = spell({size.height, size.width});
    c.options[name] = conv.x.size() == 3 ? std::to_string(size.width) : both;
    if (size != usual) c.tag(name + (size == size.width ? std::to_string(size.width) : both));
  };
  c.tag("w" + spell(conv.weight));
  option("stride", conv.stride, 1);
  option("padding", conv.padding, 0);
  option("dilation", conv.dilation, 1);
  c.options["groups"] = conv.groups;
  if (conv.groups != 1) c.tag("groups" + std::to_string(conv.groups));
  if (conv.is_gradient()) {
    c.tag("for_" + conv.gradients).options["gradients"] = conv.gradients;
  } else if (conv.bias) {
    c.tag("bias");
  }
  c.tag(name_of(conv.values));
  if (conv.weight_values) c.tag("w_" + name_of(*conv.weight_values));
  tag_layout(c, "x_", conv.x_layout);
  tag_layout(c, "w_", conv.weight_layout);
  tag_layout(c, "y_", conv.y_layout);
  tag_layout(c, "bias_", conv.bias_layout);
}

/// The shape is x's, with any missing axes in front. The filter is 3 wide and the padding 1, and
/// `indices` counts the output channels.
Case plain_convolution(const Call& call, std::int64_t indices) {
  refuse_axis(call);
  const int rank = call.op.starts_with("conv1d") ? 3 : 4;
  if (call.shape.size() > rank)
    throw std::invalid_argument(call.op + " takes at most " + std::to_string(rank) + " axes");
  Convolution conv{.op = call.op, .dtype = call.dtype, .padding = 1, .bias = true};
  conv.values = call.values;
  for (int axis = call.shape.size() - rank; axis < call.shape.size(); ++axis)
    conv.x.push_back(axis < 0 ? 1 : call.shape[axis]);
  conv.weight = {indices > 0 ? indices : 4, conv.x[1]};
  while (conv.weight.size() < rank) conv.weight.push_back(3);
  return conv_case(conv);
}

}  // namespace

Dims Convolution::result_shape() const {
  Dims shape{x[0], weight[0]};
  for (int axis = 2; axis < x.size(); ++axis) {
    const auto along = [&](const Size2d& size) {
      return axis == x.size() - 1 ? size.width : size.height;
    };
    // Wide, so that an overflowing shape gets as far as the operator, whose error names it.
    const __int128_t padded = __int128_t{x[axis]} + 2 * along(padding);
    const __int128_t room = padded - along(dilation) * (weight[axis] - 1) - 1;
    shape.push_back(static_cast<std::int64_t>(room / along(stride) + 1));
  }
  return shape;
}

Convolution Convolution::gradient(const std::string& initials) const {
  Convolution backward = *this;
  if (!is_gradient()) backward.op += "_gradient";
  backward.gradients = initials;
  return backward;
}

void run_convolution(const Convolution& conv, Executor exec, const Tensors& in,
                     const Tensors& out) {
  if (conv.is_gradient()) return run_gradient(conv, exec, in, out);
  run_forward(conv, exec, in, out[0]);
}

Case conv_case(const Convolution& conv) {
  Case c = without_axis({conv.op, conv.dtype, conv.x, {}, {}, poison()});
  describe(conv, c);
  const Operand x{conv.dtype, conv.x, conv.x_layout, conv.values};
  const Operand weight{conv.dtype, conv.weight, conv.weight_layout,
                       conv.weight_values.value_or(conv.values)};
  const Operand bias{conv.dtype, {conv.weight[0]}, conv.bias_layout, conv.values};
  const Operand y{conv.dtype, conv.result_shape(), conv.y_layout, conv.values};
  const auto output = [&](const Operand& like) {
    Layout layout = like.layout;
    layout.broadcast = {};
    c.outputs.push_back({like.dtype, like.shape, layout});
  };
  if (conv.is_gradient()) {
    c.inputs = {y, x, weight};
    for (const char initial : conv.gradients)
      output(initial == 'x' ? x : initial == 'w' ? weight : bias);
  } else {
    c.inputs = {x, weight};
    if (conv.bias) c.inputs.push_back(bias);
    output(y);
  }
  auto multiply_adds = static_cast<double>(y.descriptor().size());
  for (int axis = 1; axis < conv.weight.size(); ++axis)
    multiply_adds *= static_cast<double>(conv.weight[axis]);
  c.options["multiply_adds"] = multiply_adds;

  c.run = [conv](Executor exec, const Tensors& in, const Tensors& out) {
    run_convolution(conv, exec, in, out);
  };
  c.reference = [conv](const Tensors& in, std::vector<Answer>& out) {
    conv_reference(conv, in, out);
  };
  return c;
}

Family convolution_family() {
  return {.operators = {"conv2d", "conv2d_gradient", "conv1d", "conv1d_gradient"},
          .plain = plain_convolution,
          .parts = {add_convolution_cases, add_convolution_workloads},
          .kind = Family::Kind::layer};
}

}  // namespace ulpzero::conformance
