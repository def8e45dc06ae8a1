// Elementwise comparisons, logic and bit operations. See arithmetic.hpp for the common rules.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

// Any type; `out` is bool. Only `not_equal` holds of a NaN, and -0 equals +0.

ULPZERO_API void equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                       const Tensor& out);
ULPZERO_API void not_equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                           const Tensor& out);
ULPZERO_API void less(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                      const Tensor& out);
ULPZERO_API void less_equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                            const Tensor& out);
ULPZERO_API void greater(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                         const Tensor& out);
ULPZERO_API void greater_equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                               const Tensor& out);
ULPZERO_API void isnan(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void isinf(Executor exec, const ConstTensor& x, const Tensor& out);
ULPZERO_API void isfinite(Executor exec, const ConstTensor& x, const Tensor& out);

/// Floating types; `out` is bool. It reads the sign of a NaN too.
ULPZERO_API void signbit(Executor exec, const ConstTensor& x, const Tensor& out);

// bool.

ULPZERO_API void logical_and(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                             const Tensor& out);
ULPZERO_API void logical_or(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                            const Tensor& out);
ULPZERO_API void logical_xor(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                             const Tensor& out);
ULPZERO_API void logical_not(Executor exec, const ConstTensor& x, const Tensor& out);

// Integers and bool.

ULPZERO_API void bitwise_and(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                             const Tensor& out);
ULPZERO_API void bitwise_or(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                            const Tensor& out);
ULPZERO_API void bitwise_xor(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                             const Tensor& out);
ULPZERO_API void bitwise_invert(Executor exec, const ConstTensor& x, const Tensor& out);

// Integers. A count that is negative, or at least the width of the type, shifts every bit out.

ULPZERO_API void bitwise_left_shift(Executor exec, const TensorOrScalar& x1,
                                    const TensorOrScalar& x2, const Tensor& out);
/// Signed types keep their sign.
ULPZERO_API void bitwise_right_shift(Executor exec, const TensorOrScalar& x1,
                                     const TensorOrScalar& x2, const Tensor& out);

/// x1 where the bool `condition` holds and x2 elsewhere, keeping every bit. Any type.
ULPZERO_API void where(Executor exec, const ConstTensor& condition, const TensorOrScalar& x1,
                       const TensorOrScalar& x2, const Tensor& out);

}  // namespace ulpzero
