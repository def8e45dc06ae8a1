#include <ulpzero/bindings/c/convert.hpp>

#include <algorithm>
#include <bit>
#include <span>

#include <ulpzero/ops/scalars.hpp>

namespace ulpzero::c {
namespace {

static_assert(ULPZERO_MAX_RANK == max_rank && ULPZERO_BOOL + 1 == all_dtypes.size());

Dims dims_of(const char* name, const std::int64_t* values, int count) {
  if (count < 0 || count > max_rank) {
    refuse(ErrorKind::value, name, " has ", count, " axes but must have from 0 to ", max_rank);
  }
  return Dims(std::span(values, static_cast<std::size_t>(count)));
}

ulpzero_tensor blank(const void* data, ulpzero_dtype dtype, int rank) {
  return {const_cast<void*>(data), dtype, rank, {}, {}, {}};
}

}  // namespace

void refuse_null(const char* name) { refuse(ErrorKind::value, name, " is null"); }

Executor from_c(As<Executor>, const char* name, ulpzero_exec exec) {
  if (exec != ULPZERO_HOST && exec != ULPZERO_DEVICE) {
    refuse(ErrorKind::value, name, " is ", exec, " but must be ULPZERO_HOST or ULPZERO_DEVICE");
  }
  return exec == ULPZERO_HOST ? Executor::host() : Executor::device();
}

Tensor from_c(As<Tensor>, const char* name, const ulpzero_tensor& tensor) {
  if (tensor.rank == ULPZERO_NUMBER) {
    refuse(ErrorKind::type, name, " is a number but must be a tensor");
  }
  if (tensor.dtype < 0 || tensor.dtype > ULPZERO_BOOL) {
    refuse(ErrorKind::type, name, " has the unknown type ", tensor.dtype);
  }
  return {tensor.data, static_cast<DType>(tensor.dtype), dims_of(name, tensor.shape, tensor.rank),
          dims_of(name, tensor.strides, tensor.rank)};
}

ConstTensor from_c(As<ConstTensor>, const char* name, const ulpzero_tensor& tensor) {
  return from_c(As<Tensor>{}, name, tensor);
}

Scalar from_c(As<Scalar>, const char* name, const ulpzero_scalar& scalar) {
  if (scalar.rank == ULPZERO_NUMBER) {
    if (scalar.dtype == ULPZERO_FLOAT32) return scalar.number.float32;
    if (scalar.dtype == ULPZERO_FLOAT64) return scalar.number.float64;
    if (scalar.dtype == ULPZERO_INT64) return scalar.number.int64;
  }
  refuse(ErrorKind::type, name, " must be a number, as from ulpzero_real or ulpzero_integer");
}

TensorOrScalar from_c(As<TensorOrScalar>, const char* name, const ulpzero_operand& operand) {
  if (operand.rank == ULPZERO_NUMBER) return from_c(As<Scalar>{}, name, operand);
  return from_c(As<Tensor>{}, name, operand);
}

Dims from_c(As<Dims>, const char* name, const ulpzero_dims& dims) {
  return dims_of(name, dims.values, dims.count);
}

Axes from_c(As<Axes>, const char* name, const ulpzero_axes& axes) {
  return axes.count == ULPZERO_ALL_AXES ? Axes() : Axes(from_c(As<Dims>{}, name, axes));
}

std::vector<ConstTensor> tensors_from_c(const char* name, const ulpzero_tensor* tensors,
                                        int count) {
  if (count < 0) refuse(ErrorKind::value, "the count of ", name, " is ", count);
  if (count > 0 && tensors == nullptr) refuse_null(name);
  std::vector<ConstTensor> result(static_cast<std::size_t>(count));
  std::transform(tensors, tensors + count, result.begin(),
                 [&](const auto& tensor) { return from_c(As<ConstTensor>{}, name, tensor); });
  return result;
}

ulpzero_scalar to_c(const Scalar& scalar) {
  if (scalar.dtype() == DType::int64) return ulpzero_integer(std::bit_cast<int64_t>(scalar.bits()));
  return ulpzero_real(detail::value_of(scalar.dtype(), scalar.bits()));
}

ulpzero_dims to_c(const Dims& dims) {
  ulpzero_dims result{dims.size(), {}};
  std::copy(dims.begin(), dims.end(), result.values);
  return result;
}

ulpzero_axes to_c(const Axes& axes) {
  return axes.list() ? to_c(*axes.list()) : ulpzero_axes{ULPZERO_ALL_AXES, {}};
}

}  // namespace ulpzero::c

ulpzero_tensor ulpzero_dense(const void* data, ulpzero_dtype dtype, ulpzero_dims shape) {
  // A wrong count is left for the operator to refuse.
  ulpzero_tensor tensor = ulpzero::c::blank(data, dtype, shape.count);
  const auto rank = static_cast<std::size_t>(std::clamp(shape.count, 0, ulpzero::max_rank));
  const ulpzero::Dims strides = ulpzero::c_strides(ulpzero::Dims(std::span(shape.values, rank)));
  std::copy_n(shape.values, rank, tensor.shape);
  std::copy(strides.begin(), strides.end(), tensor.strides);
  return tensor;
}

ulpzero_tensor ulpzero_element(const void* data, ulpzero_dtype dtype) {
  return ulpzero::c::blank(data, dtype, 0);
}

ulpzero_scalar ulpzero_real(double value) {
  ulpzero_scalar scalar = ulpzero::c::blank(nullptr, ULPZERO_FLOAT64, ULPZERO_NUMBER);
  scalar.number.float64 = value;
  return scalar;
}

ulpzero_scalar ulpzero_integer(int64_t value) {
  ulpzero_scalar scalar = ulpzero::c::blank(nullptr, ULPZERO_INT64, ULPZERO_NUMBER);
  scalar.number.int64 = value;
  return scalar;
}
