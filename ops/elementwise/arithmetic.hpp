// Elementwise arithmetic and rounding.
//
// In all elementwise operators the inputs broadcast to the shape of `out`, which must be just what
// they broadcast to, and may be exactly one of them. Tensor inputs have one type, which is that of
// `out` unless it says otherwise, and scalars are converted to it first. The 16-bit types compute
// in float and round once more. Integers wrap. A NaN is stored as the canonical one.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

// Any type but bool.

ULPZERO_API void add(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                     const Tensor& out);
ULPZERO_API void subtract(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                          const Tensor& out);
ULPZERO_API void multiply(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                          const Tensor& out);
/// floor(x1 / x2), as in Python. Integer division by 0 gives 0.
ULPZERO_API void floor_divide(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                              const Tensor& out);
/// x1 - floor_divide(x1, x2) * x2, rounded once, with the sign of x2. For integers, 0 if x2 is 0.
ULPZERO_API void remainder(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                           const Tensor& out);
/// Within 2 ULP. An integer to a negative power gives 0, unless it is 1 or -1.
ULPZERO_API void pow(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                     const Tensor& out);

ULPZERO_API void negative(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void positive(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void abs(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void square(Executor exec, const ConstTensor& x, const Tensor& out);
/// -1, +0, 1 or NaN.
ULPZERO_API void sign(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void ceil(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void floor(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void trunc(Executor exec, const ConstTensor& x, const Tensor& out);
/// Ties go to the even integer.
ULPZERO_API void round(Executor exec, const ConstTensor& x, const Tensor& out);

// Any type. NaN propagates, and -0 is below +0.

ULPZERO_API void maximum(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                         const Tensor& out);
ULPZERO_API void minimum(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                         const Tensor& out);

struct ClipOptions {
  std::optional<TensorOrScalar> min = {};
  std::optional<TensorOrScalar> max = {};
};

/// minimum(maximum(x, min), max)
ULPZERO_API void clip(Executor exec, const ConstTensor& x, const Tensor& out,
                      const ClipOptions& options);

// Floating types.

ULPZERO_API void divide(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                        const Tensor& out);
/// 1 / x
ULPZERO_API void reciprocal(Executor exec, const ConstTensor& x, const Tensor& out);
/// Correctly rounded.
ULPZERO_API void sqrt(Executor exec, const ConstTensor& x, const Tensor& out);
/// |x1| with the sign bit of x2, even if that is a NaN.
ULPZERO_API void copysign(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                          const Tensor& out);
/// The next value of the tensors' own type after x1 in the direction of x2, or x2 if they are
/// equal.
ULPZERO_API void nextafter(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                           const Tensor& out);
/// x1 * x2 + x3, rounded once to the compute type.
ULPZERO_API void fma(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                     const TensorOrScalar& x3, const Tensor& out);

}  // namespace ulpzero
