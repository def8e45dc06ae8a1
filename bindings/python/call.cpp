#include <ulpzero/bindings/python/call.hpp>

#include <algorithm>
#include <utility>

#include <ulpzero/backends/cpu/machine.hpp>
#include <ulpzero/core/overlap.hpp>

namespace ulpzero::python {

Tensor Call::view(const Argument& array, Access access) {
  Library* library = library_of(array.object);
  if (library == nullptr) array.refuse_type("an array");
  Array viewed = library->view(array, access);
  if (library_ == nullptr) {
    library_ = library;
    first_array_ = array.name;
    device_ = viewed.device;
    if (device_.gpu) stream_ = library->stream(device_);
  } else if (viewed.device != device_) {
    array.refuse(ErrorKind::value, "is on ", viewed.device, ", but ", first_array_, " is on ",
                 device_);
  } else if (device_.gpu && library != library_) {
    array.refuse(ErrorKind::type, "is from another library than ", first_array_,
                 ", whose stream it does not share; convert it with from_dlpack");
  }
  if (viewed.owner.is_valid()) hold(std::move(viewed.owner));
  return viewed.tensor;
}

DType Call::with_numbers(DType arrays) const {
  if (scalars_ != DType::boolean && (library_ == nullptr || library_ == &numpy_library())) {
    arrays = promote(arrays, scalars_);
  }
  return promote_weakly(arrays, numbers_);
}

void Call::expect_results(const Argument& out, int count) {
  if (out.absent()) return;
  const bool tuple = PyTuple_Check(out.object);
  if ((tuple ? PyTuple_GET_SIZE(out.object) : 1) != count) {
    out.refuse(tuple ? ErrorKind::value : ErrorKind::type, "must be a tuple of ", count,
               ", with an array or None for each result");
  }
  out_ = out.object;
}

Argument Call::next_out() const {
  const bool tuple = out_ != nullptr && PyTuple_Check(out_);
  return {tuple ? PyTuple_GET_ITEM(out_, result_count_) : out_, name_, "out"};
}

std::optional<Tensor> Call::given_result() {
  const Argument out = next_out();
  if (out.absent()) return std::nullopt;
  const Tensor tensor = view(out, Access::write);
  results_[result_count_++] = nb::borrow(out.object);
  return tensor;
}

Tensor Call::result(const Spec& spec) {
  if (const auto given = given_result()) return *given;
  Array made = make(spec);
  made_ |= 1U << result_count_;
  results_[result_count_++] = std::move(made.owner);
  return made.tensor;
}

Tensor Call::checked_result(const Spec& spec) {
  const Tensor out = result(spec);
  check_result(out, spec);
  return out;
}

void Call::check_result(const Tensor& out, const Spec& spec) const {
  if (out.dtype != spec.dtype) {
    fail(ErrorKind::type, "out is ", out.dtype, " but must be ", spec.dtype);
  }
  if (out.shape != spec.shape) {
    fail(ErrorKind::value, "out has shape ", out.shape, " but must have shape ", spec.shape);
  }
}

Tensor Call::staged(const Tensor& out, DType computed) {
  staged_ = {temporary({computed, out.shape}), out};
  return staged_->computed;
}

void Call::result_is(nb::handle object) {
  if (!next_out().absent()) {
    fail(ErrorKind::value, "out has an array for result ", result_count_, ", which is not wanted");
  }
  results_[result_count_++] = nb::borrow(object);
}

Tensor Call::temporary(const Spec& spec) {
  Array made = make(spec);
  hold(std::move(made.owner));
  return made.tensor;
}

Array Call::make(const Spec& spec) {
  std::int64_t bytes = size_of(spec.dtype);
  for (const std::int64_t extent : spec.shape) {
    if (extent < 0) fail(ErrorKind::value, "the result's shape ", spec.shape, " is negative");
    if (__builtin_mul_overflow(bytes, std::max<std::int64_t>(extent, 1), &bytes) ||
        bytes > detail::max_size) {
      fail(ErrorKind::value, "the result's shape ", spec.shape,
           " overflows the limit of 2^60 bytes");
    }
  }
  if (library_ == nullptr) {
    library_ = &numpy_library();
    first_array_ = "the result";
  }
  Array made = library_->make(name_, spec.dtype, spec.shape, device_);
  // To fault a new array in by small pages takes longer than most operators.
  if (!device_.gpu)
    detail::ask_for_huge_pages(made.tensor.data, made.tensor.size() * size_of(made.tensor.dtype));
  return made;
}

void Call::request(int number, const void* const* arguments, void* result) {
  serve(device_.gpu, {name_, number, arguments, result, device_.index, stream_});
}

nb::object Call::finish() {
  if (staged_) {
    const auto& [computed, out] = *staged_;
    run(computed.dtype == out.dtype ? op::copy : op::astype, computed, out);
  }
  if (device_.gpu && library_->hides_stream()) run(op::fence);
  for (int i = 0; i < result_count_; ++i) {
    if ((made_ >> i & 1U) != 0) library_->hand_over(results_[i]);
  }
  if (result_count_ == 0) return nb::none();
  if (result_count_ == 1 && !always_tuple_) return std::move(results_[0]);
  nb::object tuple = checked(PyTuple_New(result_count_));
  for (int i = 0; i < result_count_; ++i) {
    PyTuple_SET_ITEM(tuple.ptr(), i, results_[i].release().ptr());
  }
  return tuple;
}

}  // namespace ulpzero::python
