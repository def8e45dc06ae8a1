// Operators that move, convert or make up values, for every type. Those that move values keep every
// bit. Only `astype`, `copy`, `tril` and `triu` may have their input as their output.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

/// x in the type of `out`, which has its shape.
///
/// To a floating type it rounds once, to nearest even, and a NaN becomes the canonical one. From a
/// floating type to an integer it truncates and saturates, and NaN gives 0. Between integers it
/// wraps. To bool it is x != 0.
ULPZERO_API void astype(Executor exec, const ConstTensor& x, const Tensor& out);

/// Between any two layouts of one shape and type.
ULPZERO_API void copy(Executor exec, const ConstTensor& x, const Tensor& out);

ULPZERO_API void fill(Executor exec, const Scalar& value, const Tensor& out);

struct ArangeOptions {
  Scalar start = 0;
  Scalar step = 1;
};

/// Element i of `out`, in C order, is start + i * step. For a floating type that is one FMA in
/// double, then rounded to the type. Integers wrap; `start` must fit the type. Not for bool.
ULPZERO_API void arange(Executor exec, const Tensor& out, const ArangeOptions& options = {});

struct ConcatOptions {
  int axis = 0;
};

/// Joins one or more tensors that differ only in their length along the axis.
ULPZERO_API void concat(Executor exec, std::span<const ConstTensor> parts, const Tensor& out,
                        const ConcatOptions& options = {});

inline void concat(Executor exec, std::initializer_list<ConstTensor> parts, const Tensor& out,
                   const ConcatOptions& options = {}) {
  concat(exec, std::span(parts.begin(), parts.size()), out, options);
}

/// What two places of padding on each side make of (a, b, c).
enum class PadMode : std::uint8_t {
  constant,  ///< v v a b c v v
  edge,      ///< a a a b c c c
  reflect,   ///< c b a b c b a. Each width must be below the length of its axis.
  wrap,      ///< b c a b c a b
};

struct PadOptions {
  Dims before = {};  ///< A width for each axis, or none for no padding on that side.
  Dims after = {};
  PadMode mode = PadMode::constant;
  Scalar value = 0;
};

/// Only a constant can pad an empty axis.
ULPZERO_API void pad(Executor exec, const ConstTensor& x, const Tensor& out,
                     const PadOptions& options);

struct TriangleOptions {
  std::int64_t k = 0;  ///< The diagonal: positive is above the main one.
};

/// x[..., i, j] where j - i <= k, and zero bits elsewhere.
ULPZERO_API void tril(Executor exec, const ConstTensor& x, const Tensor& out,
                      const TriangleOptions& options = {});

/// x[..., i, j] where j - i >= k, and zero bits elsewhere.
ULPZERO_API void triu(Executor exec, const ConstTensor& x, const Tensor& out,
                      const TriangleOptions& options = {});

}  // namespace ulpzero
