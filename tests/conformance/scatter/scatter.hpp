// Cases for the operators of ops/index whose indices have an element for each value.
#pragma once

#include <ulpzero/tests/conformance/index/index.hpp>

namespace ulpzero::conformance {

/// take_along_axis. `call.shape` is that of x.
Case taking_along(const Call& call, const Operand& indices);

/// scatter or scatter_reduce, which alone heeds the options. `call.shape` is that of the output,
/// and the source has the shape of the indices. The inputs are the source, the indices and the old
/// output.
Case scattering(const Call& call, const Operand& indices, ScatterReduceOptions options = {});

void take_along_reference(const Tensor& x, const Tensor& indices, int axis, Answer& answer);
/// With no `reduce`, the last position wins.
void scatter_reference(const Tensors& inputs, int axis, std::optional<ScatterReduction> reduce,
                       bool include_self, Answer& answer);

void add_scatter_cases(Table& table);
void add_scatter_workloads(Table& table);

}  // namespace ulpzero::conformance
