#include <stdexcept>

#include <ulpzero/ops/spatial/pool.hpp>
#include <ulpzero/tests/conformance/generate.hpp>
#include <ulpzero/tests/conformance/pooling/pooling.hpp>

namespace ulpzero::conformance {
namespace {

/// Points each window at one of its own elements.
void choose_indices(const Tensor& indices, const WindowAxis& y, const WindowAxis& x) {
  std::vector<std::vector<std::int64_t>> places[2];
  for (std::int64_t p = 0; p < y.count; ++p) places[0].push_back(y.places(p));
  for (std::int64_t q = 0; q < x.count; ++q) places[1].push_back(x.places(q));
  const Elements elements(indices);
  for (std::int64_t i = 0; i < indices.size(); ++i) {
    const auto& rows = places[0][static_cast<std::size_t>(i / x.count % y.count)];
    const auto& columns = places[1][static_cast<std::size_t>(i % x.count)];
    const std::int64_t index = rows.empty() || columns.empty()
                                   ? -1
                                   : rows[split_mix(1, i) % rows.size()] * x.image +
                                         columns[split_mix(2, i) % columns.size()];
    elements.store(i, static_cast<Bits>(index));
  }
}

void describe(Case& c, const Windows& w) {
  const auto sizes = [&](const char* option, const char* tag, Size2d value, Size2d usual) {
    const bool square = value.height == value.width;
    const std::string text = spell(square ? Dims{value.height} : Dims{value.height, value.width});
    if (value != usual) c.tag(tag + text);
    c.options[option] = text;
    if (square) c.options[option] = value.height;
  };
  const auto flag = [&](const char* option, const char* tag, bool value, bool usual) {
    if (value != usual) c.tag(tag);
    c.options[option] = std::int64_t{value ? 1 : 0};
  };
  if (c.op.starts_with("adaptive_")) return sizes("output_size", "to", w.size, -1);
  sizes("kernel_size", "k", w.size, -1);
  sizes("stride", "s", w.stride.value_or(w.size), w.size);
  sizes("padding", "p", w.padding, 0);
  flag("ceil_mode", "ceil", w.ceil_mode, false);
  if (c.op.starts_with("avg_"))
    return flag("count_include_pad", "no_pad", w.count_include_pad, true);
  sizes("dilation", "d", w.dilation, 1);
  if (c.op == "max_pool2d") flag("return_indices", "indices", w.indices.has_value(), false);
  if (w.indices == DType::int32) c.tag("int32");
}

void run(const std::string& op, const Windows& w, Executor exec, const Tensors& in,
         const Tensors& out) {
  const AvgPoolOptions average{w.size, w.stride, w.padding, w.ceil_mode, w.count_include_pad};
  if (op == "avg_pool2d") return avg_pool2d(exec, in[0], out[0], average);
  if (op == "avg_pool2d_gradient") return avg_pool2d_gradient(exec, in[0], out[0], average);
  if (op == "adaptive_avg_pool2d") return adaptive_avg_pool2d(exec, in[0], out[0]);
  if (op == "adaptive_avg_pool2d_gradient")
    return adaptive_avg_pool2d_gradient(exec, in[0], out[0]);
  if (op == "max_pool2d_gradient") {
    return max_pool2d_gradient(exec, in[0], in[1], out[0],
                               {w.size, w.stride, w.padding, w.dilation, w.ceil_mode});
  }
  MaxPoolOptions options{w.size, w.stride, w.padding, w.dilation, w.ceil_mode};
  if (out.size() > 1) options.indices = out[1];
  max_pool2d(exec, in[0], out[0], options);
}

/// Windows of 2x2, or adaptive ones that leave the image 2x2. A matrix stands for one image.
Case plain_pooling(const Call& call, std::int64_t /*indices*/) {
  Call of_images = call;
  if (call.shape.size() == 2) of_images.shape = {1, call.shape[0], call.shape[1]};
  if (call.shape.size() < 2) throw std::invalid_argument(call.op + " needs a shape N,C,H,W");
  return pooling(of_images);
}

}  // namespace

Case pooling(const Call& call, const Windows& windows) {
  Case c = without_axis(call);
  describe(c, windows);
  const WindowAxis y(call, windows, true);
  const WindowAxis x(call, windows, false);
  Dims pooled = call.shape;
  pooled[pooled.size() - 2] = y.count;
  pooled[pooled.size() - 1] = x.count;

  const bool gradient = call.op.ends_with("_gradient");
  c.inputs = {{call.dtype, gradient ? pooled : call.shape, call.layout, call.values}};
  c.outputs = {{call.dtype, gradient ? call.shape : pooled, call.out}};
  if (call.op == "max_pool2d_gradient") {
    c.inputs.push_back({windows.indices.value_or(DType::int64), pooled, call.layout, constant(0),
                        [y, x](const Tensor& indices) { choose_indices(indices, y, x); }});
  } else if (call.op == "max_pool2d" && windows.indices) {
    c.outputs.push_back({*windows.indices, pooled, call.out});
  }
  c.run = [op = call.op, windows](Executor exec, const Tensors& in, const Tensors& out) {
    run(op, windows, exec, in, out);
  };
  c.reference = [call, windows](const Tensors& in, std::vector<Answer>& out) {
    pooling_reference(call, windows, in, out);
  };
  return c;
}

Family pooling_family() {
  return {.operators = {"max_pool2d", "max_pool2d_gradient", "avg_pool2d", "avg_pool2d_gradient",
                        "adaptive_avg_pool2d", "adaptive_avg_pool2d_gradient"},
          .plain = plain_pooling,
          .parts = {add_pooling_cases, add_pooling_workloads},
          .kind = Family::Kind::layer};
}

}  // namespace ulpzero::conformance
