// What a Fortran descriptor says, with the compilers' differences smoothed over.
#pragma once

#include <cstdint>
#include <string>

#include <ulpzero/bindings/fortran/call.hpp>

namespace ulpzero::fortran {

/// The standard has a code only for logical(c_bool).
inline bool is_logical(Array array) {
#ifdef CFI_type_Logical
  return (array->type & CFI_type_mask) == CFI_type_Logical;
#else
  return array->type == CFI_type_Bool;
#endif
}

inline bool is_integer(Array array) {
  return array->type == CFI_type_int32_t || array->type == CFI_type_int64_t;
}

/// How its elements are stored: a logical of more than one byte is an integer.
inline ulpzero_dtype stored_type(const char* name, Array array) {
  if (array->type == CFI_type_double) return ULPZERO_FLOAT64;
  if (array->type == CFI_type_float) return ULPZERO_FLOAT32;
  if (is_integer(array) || is_logical(array)) {
    if (array->elem_len == 1) return ULPZERO_BOOL;
    if (array->elem_len == 4) return ULPZERO_INT32;
    if (array->elem_len == 8) return ULPZERO_INT64;
  }
  refuse(ULPZERO_TYPE_ERROR,
         name + std::string(" must be real32, real64, int32, int64 or logical"));
}

/// Of dimension d + 1. gfortran gives an empty section such as x(5:1) a negative one, and so -1 in
/// the last place may be that too.
inline std::int64_t extent_of(const char* name, Array array, int d) {
  const std::int64_t extent = array->dim[d].extent;
  if (extent == -1 && d + 1 == array->rank) {
    refuse(ULPZERO_VALUE_ERROR,
           name + std::string(" has an assumed size; pass a section (i:j) with j >= i - 1"));
  }
  return extent < 0 ? 0 : extent;
}

inline std::int64_t bytes_of(const char* name, Array array) {
  auto bytes = static_cast<std::int64_t>(array->elem_len);
  for (int d = 0; d < array->rank; ++d) bytes *= extent_of(name, array, d);
  return bytes;
}

inline bool is_contiguous(const char* name, Array array) {
  auto step = static_cast<std::int64_t>(array->elem_len);
  for (int d = 0; d < array->rank; step *= array->dim[d++].extent) {
    if (array->dim[d].extent != 1 && array->dim[d].sm != step) return bytes_of(name, array) == 0;
  }
  return true;
}

}  // namespace ulpzero::fortran
