// Cases for the convolutions of ops/spatial.
#pragma once

#include <optional>
#include <string>

#include <ulpzero/ops/spatial/size2d.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// conv1d takes the widths of the options.
struct Convolution {
  std::string op = "conv2d";
  DType dtype = DType::float32;
  Dims x = {};
  Dims weight = {};
  Size2d stride = 1;
  Size2d padding = 0;
  Size2d dilation = 1;
  std::int64_t groups = 1;
  bool bias = false;              ///< Of a forward operator.
  std::string gradients = "xwb";  ///< The initials of the outputs of a gradient, in this order.
  Values values = varied();
  Layout x_layout = {};       ///< And its gradient's.
  Layout weight_layout = {};  ///< Likewise.
  Layout y_layout = {};       ///< The result's, or `grad`'s.
  Layout bias_layout = {};
  std::optional<Values> weight_values = {};

  [[nodiscard]] bool is_gradient() const { return op.ends_with("_gradient"); }
  [[nodiscard]] Dims result_shape() const;
  /// The same call of the gradient, for these outputs.
  [[nodiscard]] Convolution gradient(const std::string& initials = "xwb") const;
};

inline const Layout channels_last{.order = {0, 2, 3, 1}};

/// The inputs are x, the weight and any bias; or grad, x and the weight.
Case conv_case(const Convolution& conv);

void run_convolution(const Convolution& conv, Executor exec, const Tensors& in, const Tensors& out);
void conv_reference(const Convolution& conv, const Tensors& in, std::vector<Answer>& answers);

Family convolution_family();
void add_convolution_cases(Table& table);
void add_convolution_workloads(Table& table);

}  // namespace ulpzero::conformance
