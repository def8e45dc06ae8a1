// Pooling in real programs: the call that broke another library, and the benchmark's rows.
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/pooling/pooling.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, const Dims& shape, const Windows& windows,
         const Layout& layout = {}, DType type = DType::float32) {
  return pooling({op, type, shape, {}, layout, normal(), layout}, windows);
}

/// x = 28 h + w, so each window's last element is its largest.
Case many_channels() {
  constexpr DType type = DType::float16;
  Case c = pooling({"max_pool2d",
                    type,
                    {200, 512, 28, 28},
                    {},
                    channels_last,
                    steps(0, 1, 1, 784),
                    channels_last});
  c.spot = [](std::int64_t position) {
    const std::int64_t i = position / 14 % 14;
    const std::int64_t j = position % 14;
    return encode(type, static_cast<double>(56 * i + 2 * j + 29));
  };
  return c;
}

}  // namespace

void add_pooling_workloads(Table& table) {
  table.push_back(many_channels().extra_row());
  table.push_back(row("max_pool2d", {64, 64, 128, 128}, {2}).core_row(118));

  const auto add = [&](Case c) { table.push_back(c.extra_row()); };
  const Dims stem{64, 64, 112, 112};
  const Windows overlapping{.size = 3, .stride = 2, .padding = 1};
  Windows indexed = overlapping;
  indexed.indices = DType::int64;
  for (const Layout& layout : {Layout{}, channels_last}) {
    add(row("max_pool2d", stem, overlapping, layout));
    add(row("max_pool2d", stem, indexed, layout));
    add(row("max_pool2d_gradient", stem, overlapping, layout));
    add(row("avg_pool2d", stem, overlapping, layout));
    for (const char* op : {"max_pool2d_gradient", "avg_pool2d", "avg_pool2d_gradient"})
      add(row(op, {32, 64, 128, 128}, {2}, layout));
    add(row("adaptive_avg_pool2d", {256, 2048, 7, 7}, {1}, layout));
    add(row("adaptive_avg_pool2d_gradient", {256, 2048, 7, 7}, {1}, layout));
    add(row("adaptive_avg_pool2d", {8, 1024, 65, 65}, {6}, layout));
  }
  add(row("adaptive_avg_pool2d", {64, 256, 56, 56}, {1}));
  add(row("max_pool2d", stem, overlapping, {}, DType::bfloat16));
  add(row("max_pool2d", {1, 3, 2160, 3840}, {2}));
  add(row("max_pool2d", {4, 8, 8, 8}, {2}));
}

}  // namespace ulpzero::conformance
