// Reductions over any set of axes.
//
// The reduced axes are flattened in C order into a row x[0..n). "tree" is the sum tree of
// docs/numerics.md. The compute type is double for float64 and float for the other floating types;
// a result is rounded once to the output's type, and a NaN is stored in its canonical form.
// `out` has the shape of `x` without the reduced axes, or with extent 1 there under `keepdims`.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/axes.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct ReduceOptions {
  Axes axis = {};
  bool keepdims = false;
};

struct VecdotOptions {
  Axes axis = -1;
  bool keepdims = false;
};

struct VarianceOptions {
  Axes axis = {};
  double correction = 0;
  bool keepdims = false;
};

struct NormOptions {
  Axes axis = {};
  bool keepdims = false;
  double ord = 2;
};

/// tree(x); +0 if empty. Integers and bools give int64, and wrap.
ULPZERO_API void sum(Executor exec, const ConstTensor& x, const Tensor& out,
                     const ReduceOptions& options = {});

/// The tree with * in place of +; 1 if empty. Integers and bools give int64, and wrap.
ULPZERO_API void prod(Executor exec, const ConstTensor& x, const Tensor& out,
                      const ReduceOptions& options = {});

/// tree(x) / n, with n rounded to the compute type; NaN if empty. Floating types only.
ULPZERO_API void mean(Executor exec, const ConstTensor& x, const Tensor& out,
                      const ReduceOptions& options = {});

/// tree(a * b) over rounded products; +0 if empty. `a` and `b` have one type, and broadcast against
/// each other on the axes that are kept. Integers and bools give int64, and wrap.
ULPZERO_API void vecdot(Executor exec, const ConstTensor& a, const ConstTensor& b,
                        const Tensor& out, const VecdotOptions& options = {});

/// In double: m = tree(x) / n, d = x - m, tree(d * d) / (n - correction). NaN if empty or if
/// n - correction <= 0. Floating types only; `correction` is finite.
ULPZERO_API void var(Executor exec, const ConstTensor& x, const Tensor& out,
                     const VarianceOptions& options = {});

/// The square root of `var`, taken in double before the result is rounded.
ULPZERO_API void std(Executor exec, const ConstTensor& x, const Tensor& out,
                     const VarianceOptions& options = {});

/// In double, for floating types only:
///   ord 2      sqrt(tree(x * x))
///   ord 1      tree(|x|)
///   ord 0      tree(x != 0)
///   ord +inf   max |x|
///   ord -inf   min |x|
///   other      exp(log(tree(exp(ord * log |x|))) / ord)
/// If empty, +0 for ord >= 0 and +inf for ord < 0. `ord` is not NaN.
ULPZERO_API void vector_norm(Executor exec, const ConstTensor& x, const Tensor& out,
                             const NormOptions& options = {});

/// m + log(tree(exp(x - m))), where m is max(x) if that is finite and 0 otherwise; -inf if empty.
/// Floating types only.
ULPZERO_API void logsumexp(Executor exec, const ConstTensor& x, const Tensor& out,
                           const ReduceOptions& options = {});

/// NaN propagates and -0 is below +0. Reducing an empty axis is an error.
ULPZERO_API void min(Executor exec, const ConstTensor& x, const Tensor& out,
                     const ReduceOptions& options = {});
ULPZERO_API void max(Executor exec, const ConstTensor& x, const Tensor& out,
                     const ReduceOptions& options = {});

/// The int64 position in the flattened row of the first NaN, else of the first extreme; -0 equals
/// +0. Reducing an empty axis is an error.
ULPZERO_API void argmin(Executor exec, const ConstTensor& x, const Tensor& out,
                        const ReduceOptions& options = {});
ULPZERO_API void argmax(Executor exec, const ConstTensor& x, const Tensor& out,
                        const ReduceOptions& options = {});

/// Whether any or all of x != 0, as bool, and how many, as int64. NaN is not zero; -0 is.
ULPZERO_API void any(Executor exec, const ConstTensor& x, const Tensor& out,
                     const ReduceOptions& options = {});
ULPZERO_API void all(Executor exec, const ConstTensor& x, const Tensor& out,
                     const ReduceOptions& options = {});
ULPZERO_API void count_nonzero(Executor exec, const ConstTensor& x, const Tensor& out,
                               const ReduceOptions& options = {});

}  // namespace ulpzero
