// A call's arrays, and its outcome.
#include <ulpzero/bindings/fortran/call.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <limits>

#include <ulpzero/bindings/fortran/descriptor.hpp>
#include <ulpzero/core/dtype.hpp>

extern "C" [[noreturn]] void ulpzero_fortran_stop(const char* text, std::size_t length);

namespace ulpzero::fortran {
namespace {

/// Checked at the start, for a step that comes after the outputs have changed.
void check_built(const char* name, const ulpzero_tensor& tensor) {
  const auto dtype = static_cast<DType>(tensor.dtype);
  if (is_built(dtype)) return;
  refuse(ULPZERO_TYPE_ERROR, name + (" needs " + std::string(name_of(dtype))) +
                                 ", which ULPZERO_TYPES left out of this build");
}

/// The lowest byte of each element of a logical, which holds its value.
ulpzero_tensor lowest_bytes(ulpzero_tensor tensor, std::size_t bytes) {
  tensor.dtype = ULPZERO_BOOL;
  for (int axis = 0; axis < tensor.rank; ++axis) tensor.strides[axis] *= static_cast<int>(bytes);
  if (std::endian::native == std::endian::big && tensor.data != nullptr) {
    tensor.data = static_cast<char*>(tensor.data) + bytes - 1;
  }
  return tensor;
}

/// For so few indices, a loop takes less time than calls of operators would.
constexpr std::int64_t most_bytes_by_hand = 16384;

template <class Int>
void subtract_one(const void* from, std::vector<std::byte>& to, bool strict) {
  for (std::size_t at = 0; at < to.size(); at += sizeof(Int)) {
    Int index = 0;
    std::memcpy(&index, static_cast<const std::byte*>(from) + at, sizeof(Int));
    index =
        strict && index < 1 ? std::numeric_limits<Int>::max() : static_cast<Int>(from_one(index));
    std::memcpy(&to[at], &index, sizeof(Int));
  }
}

}  // namespace

void refuse(ulpzero_status status, const std::string& why) { throw Refusal{status, why}; }

void* empty(Handle& handle) {
  ulpzero_free(std::exchange(handle.kept, nullptr));  // Kokkos's end may have freed it already.
  return std::exchange(handle.object, nullptr);
}

Call::~Call() {
  for (void* const copy : copies_) ulpzero_free(copy);
}

ulpzero_tensor Call::elements(const char* name, Array array) {
  if (array->rank > ULPZERO_MAX_RANK) {
    refuse(ULPZERO_VALUE_ERROR, name + (" has rank " + std::to_string(array->rank)) +
                                    " but may have at most " + std::to_string(ULPZERO_MAX_RANK));
  }
  ulpzero_tensor tensor = ulpzero_element(array->base_addr, stored_type(name, array));
  tensor.rank = array->rank;  // NOLINT(bugprone-signed-char-misuse)
  const auto bytes = static_cast<CFI_index_t>(array->elem_len);
  for (int d = 0; d < tensor.rank; ++d) {
    const int axis = wording_.reversed ? tensor.rank - 1 - d : d;
    tensor.shape[axis] = extent_of(name, array, d);
    tensor.strides[axis] = array->dim[d].sm / bytes;
    if (array->dim[d].sm % bytes != 0 && tensor.shape[axis] > 1) {
      refuse(ULPZERO_VALUE_ERROR, name + std::string(" has elements that are not aligned"));
    }
  }
  wording_.note(name, tensor.rank);
  return tensor;
}

ulpzero_tensor Call::input(const char* name, Array array) {
  const ulpzero_tensor tensor = elements(name, array);
  return is_logical(array) ? lowest_bytes(tensor, array->elem_len) : tensor;
}

ulpzero_tensor Call::output(const char* name, Array array) {
  if (is_logical(array) && array->elem_len > 1) {
    steps_.push_back({Step::clear_upper_bytes, elements(name, array)});
    check_built(name, steps_.back().tensor);
  }
  return input(name, array);
}

std::vector<ulpzero_tensor> Call::list(
    std::initializer_list<std::pair<const char*, Array>> arrays) {
  std::vector<ulpzero_tensor> tensors;
  for (const auto& [name, array] : arrays) {
    if (array != nullptr) tensors.push_back(input(name, array));
  }
  return tensors;
}

ulpzero_operand Call::operand(const char* name, Array array) {
  const bool number = array->rank == 0 && !ulpzero_is_device_pointer(array->base_addr);
  return number ? scalar(name, array) : input(name, array);
}

ulpzero_tensor Call::integers(const char* name, Array array) {
  if (!is_integer(array)) refuse(ULPZERO_TYPE_ERROR, name + std::string(" must be int32 or int64"));
  const ulpzero_tensor tensor = elements(name, array);
  check_built(name, tensor);
  return tensor;
}

ulpzero_tensor Call::from_zero(const char* name, Array array, Copy kind) {
  const ulpzero_tensor given = integers(name, array);
  const bool wide = given.dtype == ULPZERO_INT64;
  // An index below 1 becomes -1 and then the greatest integer, which the operator refuses.
  const bool strict = kind == Copy::indices;
  const std::int64_t greatest = wide ? INT64_MAX : INT32_MAX;
  if (strict) wording_.below_one = greatest;

  ulpzero_dims shape{given.rank, {}};
  std::copy_n(given.shape, given.rank, shape.values);
  ulpzero_tensor copy = ulpzero_dense(nullptr, given.dtype, shape);
  const std::int64_t bytes = bytes_of(name, array);
  if (exec_ == ULPZERO_HOST && bytes <= most_bytes_by_hand && kind != Copy::kept &&
      is_contiguous(name, array) && !ulpzero_is_device_pointer(given.data)) {
    auto& room = small_copies_.emplace_back(static_cast<std::size_t>(bytes));
    (wide ? subtract_one<std::int64_t> : subtract_one<std::int32_t>)(given.data, room, strict);
    copy.data = room.data();
    return copy;
  }

  check(ulpzero_allocate(exec_, bytes, &copies_.emplace_back()));
  copy.data = copies_.back();
  if (kind == Copy::kept) kept_ = copy.data;
  if (strict) check(ulpzero_maximum(exec_, given, ulpzero_integer(0), copy), name);
  check(ulpzero_subtract(exec_, strict ? copy : given, ulpzero_integer(1), copy), name);
  if (strict) check(ulpzero_bitwise_and(exec_, copy, ulpzero_integer(greatest), copy));
  return copy;
}

ulpzero_tensor Call::positions(const char* name, Array array) {
  return steps_.emplace_back(Step{Step::add_one, integers(name, array)}).tensor;
}

ulpzero_tensor Call::counted_positions(const char* name, Array array) {
  return steps_.emplace_back(Step{Step::add_one_to_counted, integers(name, array)}).tensor;
}

ulpzero_tensor Call::subscripts(const char* name, Array array) {
  ulpzero_tensor tensor = counted_positions(name, array);
  if (tensor.rank == 2 && tensor.shape[0] > 0 && tensor.shape[1] > 0) {
    tensor.data = static_cast<char*>(tensor.data) + (tensor.shape[1] - 1) * array->dim[0].sm;
    tensor.strides[1] = -tensor.strides[1];
  }
  return tensor;
}

void Call::check(ulpzero_status status, const char* name) const {
  if (status == ULPZERO_OK) return;
  std::string why = std::strchr(ulpzero_error_message(), ' ') + 1;
  if (name != nullptr && why.starts_with("x1 ")) why.replace(0, 2, name);
  refuse(status, wording_.translate(why, status == ULPZERO_INDEX_ERROR));
}

void Call::finish(ulpzero_status status) {
  check(status);
  for (auto [kind, tensor] : steps_) {
    if (kind == Step::add_one_to_counted) tensor.shape[0] = *count_;
    const auto apply = kind == Step::clear_upper_bytes ? ulpzero_bitwise_and : ulpzero_add;
    const bool on_host = host_outputs_ && !ulpzero_is_device_pointer(tensor.data);
    check(apply(on_host ? ULPZERO_HOST : exec_, tensor, ulpzero_integer(1), tensor));
  }
  if (kept_ != nullptr) {
    made_->kept = kept_;
    std::erase(copies_, kept_);
  }
  if (stat_ != nullptr) *stat_ = ULPZERO_OK;
}

void Call::fail() const noexcept {
  char message[1024];
  const auto put = [&](ulpzero_status status, const char* why) {
    std::snprintf(message, sizeof(message), "%s: %s", name_, why);
    if (stat_ != nullptr) *stat_ = status;
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    put(refusal.status, refusal.why.c_str());
  } catch (...) {
    put(ULPZERO_MEMORY_ERROR, "the host is out of memory");
  }
  const std::size_t length = std::strlen(message);
  if (stat_ == nullptr) ulpzero_fortran_stop(message, length);
  if (errmsg_ == nullptr) return;
  auto* const text = static_cast<char*>(errmsg_->base_addr);
  std::fill_n(text, errmsg_->elem_len, ' ');
  std::copy_n(message, std::min(length, errmsg_->elem_len), text);
}

}  // namespace ulpzero::fortran
