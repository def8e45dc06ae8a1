// The checks that operators share. Each names the operator, the argument and its values.
#pragma once

#include <array>
#include <cstddef>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/axes.hpp>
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

/// `check_tensor`, and that it is int32 or int64.
void check_indices(const Call& call, const char* name, const ConstTensor& indices);

/// The index at a position in C order, for an error's message. It waits for the device.
Index read_index(const Call& call, const ConstTensor& indices, Index position);

/// That "out" shares no memory with an input.
void check_apart(const Call& call, const Tensor& out, const char* name, const ConstTensor& input);

/// That "out" shares no memory with an input, or is exactly that input.
void check_apart_or_same(const Call& call, const Tensor& out, const char* name,
                         const ConstTensor& input);

/// The axis as a number from 0 up.
int check_axis(const Call& call, Index axis, const char* name, const Dims& shape);

/// Bit i is set if axis i is listed.
unsigned check_axes(const Call& call, const Axes& axes, const char* name, const Dims& shape);

/// That an option lies in [0, highest].
void check_range(const Call& call, const char* name, double value, double highest);

/// The tensors of a call that has many. Each output must be apart from all that came before it, so
/// give the inputs first.
class Arguments {
 public:
  explicit Arguments(const Call& call) : call_(call) {}

  /// An input that has been checked.
  void input(const char* name, const ConstTensor& tensor);
  /// `check_tensor`, and that it has this type and shape.
  void input(const char* name, const ConstTensor& tensor, DType dtype, const Dims& shape);
  /// `check_output`. It may be exactly one of the first `in_place` inputs.
  void output(const char* name, const Tensor& out, DType dtype, const Dims& shape,
              std::size_t in_place = 0);

 private:
  struct Named {
    const char* name = nullptr;
    ConstTensor tensor;
  };

  const Call& call_;
  std::array<Named, 8> seen_;
  std::size_t count_ = 0;
};

}  // namespace ulpzero::detail
