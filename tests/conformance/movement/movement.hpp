// Cases for ops/movement. A call's shape is that of its first input, or else of its output.
#pragma once

#include <cstdint>
#include <vector>

#include <ulpzero/ops/movement/movement.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

Case copying(const Call& call);
Case conversion(const Call& call, DType to);
Case filling(DType type, const Dims& shape, double value, const Layout& out = {});
Case counting(DType type, const Dims& shape, double start, double step, const Layout& out = {});
/// The parts after the first have these lengths along the axis, and are dense.
Case joining(const Call& call, const std::vector<std::int64_t>& lengths);
Case padding(const Call& call, PadMode mode, const Dims& before, const Dims& after,
             double value = 0);
/// `tril` or `triu`.
Case triangle(const Call& call, std::int64_t k);

void copy_reference(const Tensor& x, Answer& answer);
void astype_reference(const Tensor& x, Answer& answer);
void arange_reference(double start, double step, Answer& answer);
void concat_reference(const Tensors& parts, int axis, Answer& answer);
void pad_reference(const Tensor& x, PadMode mode, const Dims& before, double value, Answer& answer);
void triangle_reference(const Tensor& x, bool lower, std::int64_t k, Answer& answer);

Family movement_family();
void add_movement_cases(Table& table);
void add_movement_workloads(Table& table);

}  // namespace ulpzero::conformance
