// Elementary and special functions, for floating types. See arithmetic.hpp for the common rules.
//
// Each is the function of its name in core/math/, in the compute type. Special values follow Annex
// F of the C standard.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

// Within 1 ULP.

ULPZERO_API void exp(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void log(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void sin(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void cos(Executor exec, const ConstTensor& x, const Tensor& out);

// Within 2 ULP.

ULPZERO_API void expm1(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void log1p(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void log2(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void log10(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void rsqrt(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void cbrt(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void tan(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void asin(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void acos(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void atan(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void sinh(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void cosh(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void tanh(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void asinh(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void acosh(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void atanh(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void hypot(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                       const Tensor& out);
/// The angle of the point (x2, x1).
ULPZERO_API void atan2(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                       const Tensor& out);

// docs/numerics.md gives the bounds of these.

ULPZERO_API void erf(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void erfc(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void erfinv(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void tgamma(Executor exec, const ConstTensor& x, const Tensor& out);
/// log(exp(x1) + exp(x2))
ULPZERO_API void logaddexp(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                           const Tensor& out);

}  // namespace ulpzero
