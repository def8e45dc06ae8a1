// Checks a gradient against central differences of its forward operator, in float64.
#pragma once

#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {

/// Makes dense tensors on the host, each with values of its own.
class Arena {
 public:
  Tensor operator()(const Dims& extents, Values values = between(-2, 2),
                    DType type = DType::float64) {
    values.seed = buffers_.size();
    return buffers_.emplace_back(Executor::host(), Operand{type, extents, {}, values}).tensor();
  }

 private:
  std::vector<Buffer> buffers_;
};

inline std::span<double> elements_of(const Tensor& tensor) {
  return {static_cast<double*>(tensor.data), static_cast<std::size_t>(tensor.size())};
}

/// That `gradient` is the derivative, by `input`, of the sum of `grad` times what `forward` writes
/// to `out`.
inline void check_derivative(const std::function<void()>& forward, const Tensor& out,
                             const Tensor& grad, const Tensor& input, const Tensor& gradient) {
  constexpr double step = 1e-5;
  for (std::size_t i = 0; i < elements_of(input).size(); ++i) {
    double& value = elements_of(input)[i];
    const auto objective_at = [&](double moved) {
      const double kept = std::exchange(value, moved);
      forward();
      value = kept;
      const std::span<double> results = elements_of(out);
      return std::inner_product(results.begin(), results.end(), elements_of(grad).begin(), 0.0);
    };
    const double slope = (objective_at(value + step) - objective_at(value - step)) / (2 * step);
    CAPTURE(i);
    CHECK(std::abs(elements_of(gradient)[i] - slope) < 1e-7);
  }
}

}  // namespace ulpzero::conformance
