#pragma once

#include <stdexcept>
#include <string>

#include <ulpzero/core/portable.hpp>

namespace ulpzero {

enum class ErrorKind {
  value,   ///< A wrong shape, axis, option, pointer or overlap.
  type,    ///< An element type that the operator, or this build, does not take.
  index,   ///< An index outside its axis.
  memory,  ///< A failed allocation.
  device,  ///< Kokkos is not running, or the device reported a failure.
};

/// What the library throws. The output of the call is unchanged and the next call works, unless the
/// device itself has failed. A failed `operator new` may instead pass on its std::bad_alloc.
class ULPZERO_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace ulpzero
