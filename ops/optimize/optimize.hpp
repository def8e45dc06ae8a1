// One step of an optimizer, with PyTorch's meanings, in one pass over a parameter and its state.
//
// All tensors have one floating type and one shape, and all but `grad` are updated in place. Below,
// p is the parameter and g its gradient. [v] is v, computed in double and rounded to the compute
// type, which is double for float64 and float otherwise. Every other step is rounded to the compute
// type, and what is stored once more to its own. No option may be negative, infinite or NaN.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct SgdOptions {
  double lr = 1e-3;
  double momentum = 0;
  double dampening = 0;  ///< At most 1.
  double weight_decay = 0;
  bool nesterov = false;                       ///< Needs momentum, and no dampening.
  std::optional<Tensor> momentum_buffer = {};  ///< Needed with momentum, and left alone without.
  bool first_step = false;                     ///< If so, what the buffer held does not matter.
};

struct AdamWOptions {
  std::int64_t step = 0;  ///< Counted from 1, so it must be given.
  double lr = 1e-3;
  double beta1 = 0.9;  ///< Both are below 1.
  double beta2 = 0.999;
  double eps = 1e-8;
  double weight_decay = 1e-2;
};

/// With weight decay: g = fma([weight_decay], p, g).
/// With momentum:     b = fma([momentum], b, [1 - dampening] * g), or g in the first step, then
///                    g = b, or fma([momentum], b, g) with `nesterov`.
/// Always:            p = fma(-[lr], g, p).
ULPZERO_API void sgd_step(Executor exec, const ConstTensor& grad, const Tensor& parameter,
                          const SgdOptions& options = {});

/// With m for `exp_avg` and v for `exp_avg_sq`, which start as zeros, and with our own `pow`:
///   m = fma([beta1], m, [1 - beta1] * g)
///   v = fma([beta2], v, ([1 - beta2] * g) * g)
///   d = fma(sqrt(v), [1 / sqrt(1 - pow(beta2, step))], [eps])
///   p = fma(-[lr / (1 - pow(beta1, step))], m / d, [1 - lr * weight_decay] * p)
ULPZERO_API void adamw_step(Executor exec, const ConstTensor& grad, const Tensor& parameter,
                            const Tensor& exp_avg, const Tensor& exp_avg_sq,
                            const AdamWOptions& options);

}  // namespace ulpzero
