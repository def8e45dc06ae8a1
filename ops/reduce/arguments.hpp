// What reductions make of their arguments, on one device or over several ranks.
#pragma once

#include <optional>
#include <utility>

#include <ulpzero/core/axes.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>

namespace ulpzero::detail {

inline DType sum_type(DType type) { return is_floating(type) ? type : DType::int64; }

/// The shape of the result. Bit i of `reduced` says that axis i is reduced.
Dims shape_after(const Dims& shape, unsigned reduced, bool keepdims);

/// The inputs of `vecdot`, broadcast to one shape. `a` has been checked.
std::pair<ConstTensor, ConstTensor> check_pair(const Call& call, const ConstTensor& a,
                                               const ConstTensor& b, const Axes& axes);

void check_correction(const Call& call, double correction);

/// Which formula of `vector_norm` an `ord` asks for; the general one if it is neither of these.
struct NormOrder {
  std::optional<Extreme> extreme;
  std::optional<int> plain;  ///< 0, 1 or 2.
  bool negative = false;
};
NormOrder check_order(const Call& call, double ord);

}  // namespace ulpzero::detail
