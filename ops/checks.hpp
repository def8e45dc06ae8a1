// The checks that operators share. Each names the operator, the argument and its values.
#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// That the descriptor makes sense, and that the call's execution space can reach its memory.
void check_tensor(const Call& call, const char* name, const ConstTensor& tensor);

/// `check_tensor`, and that this build has operators over the tensor's type.
void check_input(const Call& call, const char* name, const ConstTensor& tensor);

/// `check_tensor`, and that "out" has this type and shape and does not overlap itself.
void check_output(const Call& call, const Tensor& out, DType dtype, const Dims& shape);

void check_floating(const Call& call, const char* name, const ConstTensor& tensor);
void check_type(const Call& call, const char* name, const ConstTensor& tensor, DType dtype);
void check_shape(const Call& call, const char* name, const ConstTensor& tensor, const Dims& shape);

/// That "out" shares no memory with an input.
void check_apart(const Call& call, const Tensor& out, const char* name, const ConstTensor& input);

/// That "out" shares no memory with an input, or is exactly that input.
void check_apart_or_same(const Call& call, const Tensor& out, const char* name,
                         const ConstTensor& input);

/// The axis as a number from 0 up.
int check_axis(const Call& call, Index axis, const char* name, const Dims& shape);

}  // namespace ulpzero::detail
