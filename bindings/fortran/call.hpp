// One call from Fortran: its arguments as those of the C API, and its outcome as stat= and errmsg=.
//
// Axes are reversed, so that C order is Fortran's element order and dimension d is axis -d.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ISO_Fortran_binding.h>

#include <ulpzero/ulpzero.h>
#include <ulpzero/bindings/fortran/wording.hpp>
#include <ulpzero/core/portable.hpp>

#define ULPZERO_FORTRAN_ENTRY extern "C" __attribute__((visibility("default"))) void

namespace ulpzero::fortran {

/// An array, section, scalar or string; null if absent.
using Array = const CFI_cdesc_t*;

/// The module's type for a handle of the C API.
struct Handle {
  void* object;
  void* kept;  ///< Indices from 0, to which the object refers.
};

/// Frees what it keeps, and gives up its object.
void* empty(Handle& handle);

/// Wraps, as the subtraction from an array does.
inline std::int64_t from_one(std::int64_t index) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(index) - 1);
}

/// What `Call::fail` reports. `why` is in Fortran's terms.
struct ULPZERO_API Refusal {
  ulpzero_status status;
  std::string why;
};

[[noreturn]] ULPZERO_API void refuse(ulpzero_status status, const std::string& why);

/// The methods that take a name read the argument of that name, and throw if it is wrong.
class ULPZERO_API Call {
 public:
  Call(const char* name, const int* exec, int* stat, Array errmsg)
      : name_(name), exec_(exec != nullptr ? *exec : ULPZERO_HOST), stat_(stat), errmsg_(errmsg) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] ulpzero_exec exec() const { return exec_; }

  /// Leaves the axes of this call's arrays in their order.
  void keep_order() { wording_.reversed = false; }
  /// Says that an output may be on the host, wherever the call runs.
  void allow_host_outputs() { host_outputs_ = true; }
  /// Says that C gets these two arguments in each other's place.
  void exchange(const char* a, const char* b) { wording_.exchanged = {a, b}; }

  ulpzero_tensor input(const char* name, Array array);
  ulpzero_tensor output(const char* name, Array array);
  std::vector<ulpzero_tensor> list(std::initializer_list<std::pair<const char*, Array>> arrays);
  /// A scalar is read now, unless it is in a GPU's memory.
  ulpzero_operand operand(const char* name, Array array);

  // Inputs that count from 1. C gets a copy that counts from 0.

  ulpzero_tensor labels(const char* name, Array array) {
    return from_zero(name, array, Copy::labels);
  }
  /// The copy lasts as long as the handle that this call makes.
  ulpzero_tensor kept_labels(const char* name, Array array) {
    return from_zero(name, array, Copy::kept);
  }
  /// For operators that would count a negative index from the end. Here it is an error.
  ulpzero_tensor indices(const char* name, Array array) {
    return from_zero(name, array, Copy::indices);
  }

  // Outputs that count from 1. `finish` adds that.

  ulpzero_tensor positions(const char* name, Array array);
  /// Only as many are written, along the last dimension, as the call counts.
  ulpzero_tensor counted_positions(const char* name, Array array);
  /// Likewise, and each column lists the subscripts of one element.
  ulpzero_tensor subscripts(const char* name, Array array);

  // Options, of any kind.

  static ulpzero_scalar scalar(const char* name, Array value);
  static bool logical(const char* name, Array value);
  static std::int64_t integer(const char* name, Array value);
  static std::uint64_t bits(const char* name, Array value);
  static std::int64_t mirrored_diagonal(const char* name, Array value);
  static int axis(const char* name, Array dim);
  static ulpzero_axes axes(const char* name, Array dims);
  /// One for each dimension.
  static ulpzero_dims dims(const char* name, Array values);
  static ulpzero_size2d size2d(const char* name, Array values);
  static int choice(const char* name, Array word, std::initializer_list<std::string_view> words);

  template <class Object>
  static const Object* object(const char* name, const Handle* handle) {
    if (handle->object == nullptr) refuse(ULPZERO_VALUE_ERROR, name + std::string(" is empty"));
    return static_cast<const Object*>(handle->object);
  }

  // Where C puts its results.

  std::int64_t* count(std::int64_t* result) { return count_ = result; }

  template <class Object>
  Object** made(const char* name, Handle* handle) {
    if (handle->object != nullptr) {
      refuse(ULPZERO_VALUE_ERROR, name + std::string(" is in use; destroy it first"));
    }
    made_ = handle;
    return reinterpret_cast<Object**>(&handle->object);
  }

  /// Throws if this status, of a call to C, is a failure. `name` stands for that call's first
  /// input.
  void check(ulpzero_status status, const char* name = nullptr) const;
  /// The same, and then completes the outputs and sets `stat`.
  void finish(ulpzero_status status);
  /// In a `catch (...)`: sets `stat` and `errmsg` or, with no `stat`, stops the program.
  void fail() const noexcept;

 private:
  enum class Copy { labels, kept, indices };

  /// What is left to do to an output.
  struct Step {
    enum Kind { add_one, add_one_to_counted, clear_upper_bytes } kind;
    ulpzero_tensor tensor;
  };

  ulpzero_tensor elements(const char* name, Array array);
  ulpzero_tensor integers(const char* name, Array array);
  ulpzero_tensor from_zero(const char* name, Array array, Copy kind);

  const char* name_;
  ulpzero_exec exec_;
  int* stat_;
  Array errmsg_;
  bool host_outputs_ = false;
  Wording wording_;
  std::vector<Step> steps_;
  std::vector<void*> copies_;
  std::vector<std::vector<std::byte>> small_copies_;
  void* kept_ = nullptr;
  Handle* made_ = nullptr;
  std::int64_t* count_ = nullptr;
};

/// ALLOCATE and DEALLOCATE for a pointer, in the memory of the call's `exec`.
void allocate(Call& call, CFI_cdesc_t* pointer, Array shape);
void deallocate(Call& call, CFI_cdesc_t* pointer);

}  // namespace ulpzero::fortran
