// The benchmark's rows of convolutions.
#include <ulpzero/tests/conformance/convolution/convolution.hpp>

namespace ulpzero::conformance {
namespace {

Case row(Convolution conv) {
  conv.values = normal();
  return conv_case(conv).extra_row();
}

void add_gradients(Table& table, const Convolution& conv) {
  for (const char* initial : {"x", "w"}) table.push_back(row(conv.gradient(initial)));
}

}  // namespace

void add_convolution_workloads(Table& table) {
  const Convolution pointwise{.x = {64, 3, 256, 256}, .weight = {3, 3, 1, 1}};
  const Convolution deep{.x = {64, 128, 56, 56}, .weight = {128, 128, 3, 3}, .padding = 1};
  table.push_back(row(pointwise).core_row(42));
  table.push_back(row(deep).core_row(1500));
  add_gradients(table, pointwise);
  add_gradients(table, deep);

  for (const Convolution& conv : std::vector<Convolution>{
           // Two layers of a small network, the stem of a ResNet, a strided and a depthwise layer.
           {.x = {64, 1, 28, 28}, .weight = {16, 1, 3, 3}, .padding = 1, .bias = true},
           {.x = {64, 16, 14, 14}, .weight = {32, 16, 3, 3}, .padding = 1, .bias = true},
           {.x = {16, 3, 224, 224}, .weight = {64, 3, 7, 7}, .stride = 2, .padding = 3},
           {.x = {32, 64, 56, 56}, .weight = {128, 64, 3, 3}, .stride = 2, .padding = 1},
           {.x = {32, 144, 56, 56}, .weight = {144, 1, 3, 3}, .padding = 1, .groups = 144},
           {.x = {32, 128, 28, 28},
            .weight = {128, 128, 3, 3},
            .padding = 1,
            .x_layout = channels_last,
            .weight_layout = channels_last,
            .y_layout = channels_last},
       }) {
    table.push_back(row(conv));
    add_gradients(table, conv);
  }
  table.push_back(row({.x = {32, 256, 28, 28}, .weight = {128, 256, 1, 1}}));
  table.push_back(row({.dtype = DType::bfloat16,
                       .x = {32, 256, 14, 14},
                       .weight = {256, 256, 3, 3},
                       .padding = 1}));
  const Convolution speech{
      .op = "conv1d", .x = {8, 80, 3000}, .weight = {384, 80, 3}, .padding = 1};
  table.push_back(row(speech));
  table.push_back(row(speech.gradient("xwb")));
  table.push_back(row({.x = {1, 3, 8, 8}, .weight = {4, 3, 3, 3}}));
}

}  // namespace ulpzero::conformance
