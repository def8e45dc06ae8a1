// Random calls of norms, losses, products, convolutions, pooling and optimizers.
#include <algorithm>

#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/drawn/dice.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>
#include <ulpzero/tests/conformance/normalize/norms.hpp>
#include <ulpzero/tests/conformance/optimizer/optimizer.hpp>
#include <ulpzero/tests/conformance/pooling/pooling.hpp>

namespace ulpzero::conformance {
namespace {

/// How many multiplications a product may have.
std::int64_t draw_work(Dice& dice) { return std::min(32 * dice.room(), two_to(24)); }

Case draw_norm(Dice& dice, const std::string& op) {
  const DType type = dice.floating_type();
  const bool batch = op.starts_with("batch_");
  const Dims shape = dice.shape(1);
  Dims axes = batch ? Dims{} : dice.axes(shape.size());
  if (axes.empty()) axes = {dice.axis(shape.size())};
  const Call call = dice.call(op, type, shape, axes);
  NormVariant variant{.eps = dice.pick({1e-5, 0.0, 0.5}),
                      .weight = dice.one_in(2),
                      .bias = dice.one_in(2),
                      .computed = batch && dice.one_in(2)};
  if (op.ends_with("_gradient")) {
    variant.x_gradient = !(variant.weight || variant.bias) || !dice.one_in(4);
  } else if (!op.contains("inference")) {
    variant.saved = dice.one_in(2);
    const std::int64_t channels = shape[static_cast<int>(call.axes()[0])];
    variant.running =
        batch && dice.one_in(2) && volume(shape) > std::max<std::int64_t>(channels, 1);
  }
  const Case c = norm_case(call, variant);
  return variant.x_gradient ? dice.maybe_in_place(c) : c;
}

Case draw_loss(Dice& dice, const std::string& op) {
  const DType type = dice.floating_type();
  const bool labelled = !op.starts_with("mse_");
  Dims shape = dice.shape(labelled ? 1 : 0);
  LossVariant variant{dice.pick({LossReduction::none, LossReduction::sum, LossReduction::mean})};
  if (labelled) {
    std::int64_t& classes = shape[shape.size() > 1 ? 1 : 0];
    classes = std::max<std::int64_t>(classes, 1);
    variant.weight = dice.one_in(2);
    variant.labels = dice.index_type();
    if (dice.one_in(2)) variant.ignored = dice.extent(classes + 1) - 2;
    if (op.starts_with("cross_")) variant.smoothing = dice.pick({0.0, 0.1, 1.0});
    variant.grad = op.ends_with("_with_gradient") && dice.one_in(2);
  }
  return dice.maybe_in_place(loss_case(dice.call(op, type, shape), variant));
}

Case draw_product(Dice& dice, const std::string& /*op*/) {
  Product p{.dtype = dice.floating_type()};
  const Dims batch = dice.one_in(3) ? dice.shape(1, 4, false, 40) : Dims{};
  Dims sizes = dice.extents(3, draw_work(dice) / volume(batch));
  if (const auto empty = static_cast<int>(dice.seldom(30, 3))) sizes[empty - 1] = 0;
  const std::int64_t vectors = dice.seldom(5, 3);
  if ((vectors & 1) == 0) (p.a = dice.part_of(batch)).push_back(sizes[0]);
  p.a.push_back(sizes[1]);
  if ((vectors & 2) == 0) p.b = dice.part_of(batch);
  p.b.push_back(sizes[1]);
  if ((vectors & 2) == 0) p.b.push_back(sizes[2]);
  p.values = dice.values(p.dtype);
  if (dice.one_in(3)) p.b_values = dice.values(p.dtype);
  if (dice.one_in(2)) p.bias = dice.part_of(matmul_case(p).outputs[0].shape);
  return matmul_case(p);
}

/// From `least` to `most`, and often `least` or the same both ways.
Size2d draw_size(Dice& dice, std::int64_t least, std::int64_t most, int times) {
  const std::int64_t height = least + dice.seldom(times, most - least);
  return {height, dice.one_in(3) ? least + dice.upto(most - least) : height};
}

/// Lengthens an image's side, if need be, to hold one window.
std::int64_t holding(std::int64_t side, std::int64_t size, std::int64_t dilation,
                     std::int64_t padding) {
  return std::max(side, dilation * (size - 1) + 1 - 2 * padding);
}

Case draw_convolution(Dice& dice, const std::string& op) {
  Convolution conv{.op = op,
                   .dtype = dice.floating_type(),
                   .stride = draw_size(dice, 1, 4, 2),
                   .padding = draw_size(dice, 0, 4, 2),
                   .dilation = draw_size(dice, 1, 3, 4),
                   .groups = dice.one_in(3) ? dice.extent(20) : 1,
                   .bias = dice.one_in(2),
                   .gradients = dice.pick({"x", "w", "b", "xw", "xb", "wb", "xwb"})};
  const bool planar = op.starts_with("conv2d");
  const std::int64_t rows = planar ? dice.extent(7) : 1;
  const std::int64_t columns = dice.extent(planar ? 7 : 33);
  // The usual room seldom allows rows that are longer than a chunk of a weight gradient's sum.
  const std::int64_t wider = dice.one_in(5) ? 1000 + dice.upto(1100) : 0;
  const std::int64_t work = wider > 0 ? two_to(23) / wider : draw_work(dice);
  // Images, input and output channels of a group, width and height.
  Dims n = dice.extents(planar ? 5 : 4, work / (conv.groups * rows * columns));
  n[3] += wider;
  conv.x = {dice.one_in(40) ? 0 : n[0], n[1] * conv.groups};
  conv.weight = {n[2] * conv.groups, n[1]};
  if (planar) {
    conv.x.push_back(holding(n[4], rows, conv.dilation.height, conv.padding.height));
    conv.weight.push_back(rows);
  }
  conv.x.push_back(holding(n[3], columns, conv.dilation.width, conv.padding.width));
  conv.weight.push_back(columns);
  conv.values = dice.values(conv.dtype);
  if (dice.one_in(3)) conv.weight_values = dice.values(conv.dtype);
  return conv_case(conv);
}

Case draw_pooling(Dice& dice, const std::string& op) {
  const DType type = dice.floating_type();
  Dims shape = dice.extents(dice.one_in(2) ? 4 : 3, std::min(dice.room(), two_to(19)));
  std::int64_t& height = shape[shape.size() - 2];
  std::int64_t& width = shape[shape.size() - 1];
  Windows w;
  if (op.starts_with("adaptive_")) {
    w.size = {dice.extent(height + 3), dice.extent(width + 3)};
  } else {
    const std::int64_t most = dice.one_in(8) ? 20 : 4;
    w.size = {dice.extent(most), dice.extent(most)};
    if (dice.one_in(3)) w.size.width = w.size.height;
    if (dice.one_in(2)) w.stride = draw_size(dice, 1 + most / 8, most, 2);
    w.padding = {dice.seldom(2, w.size.height / 2), dice.seldom(2, w.size.width / 2)};
    w.ceil_mode = dice.one_in(3);
    if (op.starts_with("max_")) {
      w.dilation = draw_size(dice, 1, 3, 4);
      if (dice.one_in(2)) w.indices = dice.index_type();
    } else {
      w.count_include_pad = !dice.one_in(2);
    }
    height = holding(height, w.size.height, w.dilation.height, w.padding.height);
    width = holding(width, w.size.width, w.dilation.width, w.padding.width);
  }
  if (dice.one_in(40)) shape[0] = 0;
  return pooling(dice.call(op, type, shape), w);
}

Case draw_step(Dice& dice, const std::string& op) {
  const DType type = dice.floating_type();
  const Call call = dice.call(op, type, dice.shape(0));
  const double lr = dice.pick({1e-3, 0.1, 0.0});
  const double decay = dice.pick({0.0, 0.01});
  if (op == "adamw_step") {
    return adamw_case(call, {dice.extent(100'000), lr, dice.pick({0.9, 0.0, 0.5}),
                             dice.pick({0.999, 0.0, 0.9}), dice.pick({1e-8, 0.0, 0.1}), decay});
  }
  SgdOptions options{.lr = lr, .momentum = dice.pick({0.0, 0.9, 1.0}), .weight_decay = decay};
  if (options.momentum != 0) {
    options.dampening = dice.pick({0.0, 0.3, 1.0});
    options.nesterov = options.dampening == 0 && dice.one_in(2);
    options.first_step = dice.one_in(3);
  }
  return sgd_case(call, options);
}

}  // namespace

Drawers layer_drawers() {
  return {{"layer_norm", draw_norm},    {"nll_loss", draw_loss},      {"matmul", draw_product},
          {"conv2d", draw_convolution}, {"max_pool2d", draw_pooling}, {"sgd_step", draw_step}};
}

}  // namespace ulpzero::conformance
