// A call's options.
#include <algorithm>
#include <cctype>
#include <climits>
#include <cstring>

#include <ulpzero/bindings/fortran/call.hpp>
#include <ulpzero/bindings/fortran/descriptor.hpp>

namespace ulpzero::fortran {
namespace {

[[noreturn]] void must_be(ulpzero_status status, const char* name, const std::string& what) {
  refuse(status, name + (" must be " + what));
}

template <class T>
T load(Array array, std::int64_t offset = 0) {
  T value;
  std::memcpy(&value, static_cast<const char*>(array->base_addr) + offset, sizeof(T));
  return value;
}

std::int64_t load_integer(Array array, std::int64_t offset = 0) {
  if (array->elem_len == 1) return load<std::uint8_t>(array, offset);
  if (array->elem_len == 2) return load<std::int16_t>(array, offset);
  return array->elem_len == 4 ? load<std::int32_t>(array, offset)
                              : load<std::int64_t>(array, offset);
}

/// An integer, or a vector of them, in its own order.
ulpzero_dims integers_of(const char* name, Array values) {
  if (!is_integer(values) || values->rank > 1) {
    must_be(ULPZERO_TYPE_ERROR, name, "an integer or a vector of them");
  }
  if (values->rank == 0) return {1, {load_integer(values)}};
  const std::int64_t count = extent_of(name, values, 0);
  if (count > ULPZERO_MAX_RANK) {
    must_be(ULPZERO_VALUE_ERROR, name, "at most " + std::to_string(ULPZERO_MAX_RANK) + " long");
  }
  ulpzero_dims list{static_cast<int>(count), {}};
  for (int i = 0; i < list.count; ++i) list.values[i] = load_integer(values, i * values->dim[0].sm);
  return list;
}

int axis_of(const char* name, std::int64_t dim) {
  if (dim < 1 || dim > INT_MAX) {
    refuse(ULPZERO_VALUE_ERROR,
           name + (" is " + std::to_string(dim)) + " but must be from 1 to the rank");
  }
  return static_cast<int>(-dim);
}

}  // namespace

ulpzero_scalar Call::scalar(const char* name, Array value) {
  if (value->rank != 0) must_be(ULPZERO_TYPE_ERROR, name, "a scalar");
  if (ulpzero_is_device_pointer(value->base_addr))
    must_be(ULPZERO_VALUE_ERROR, name, "on the host");
  if (is_logical(value)) return ulpzero_integer(logical(name, value) ? 1 : 0);
  if (is_integer(value)) return ulpzero_integer(load_integer(value));
  // As it is: a conversion would follow the caller's flush-to-zero mode.
  ulpzero_scalar number = ulpzero_real(0);
  number.dtype = stored_type(name, value);
  std::memcpy(&number.number, value->base_addr, value->elem_len);
  return number;
}

bool Call::logical(const char* name, Array value) {
  if (!is_logical(value) || value->rank != 0) must_be(ULPZERO_TYPE_ERROR, name, "a logical scalar");
  return load_integer(value) != 0;
}

std::int64_t Call::integer(const char* name, Array value) {
  if (!is_integer(value) || value->rank != 0) {
    must_be(ULPZERO_TYPE_ERROR, name, "an integer scalar");
  }
  return load_integer(value);
}

std::uint64_t Call::bits(const char* name, Array value) {
  return static_cast<std::uint64_t>(integer(name, value));
}

std::int64_t Call::mirrored_diagonal(const char* name, Array value) {
  return -std::max(integer(name, value), -INT64_MAX);
}

int Call::axis(const char* name, Array dim) { return axis_of(name, integer(name, dim)); }

ulpzero_axes Call::axes(const char* name, Array dims) {
  ulpzero_axes list = integers_of(name, dims);
  for (int i = 0; i < list.count; ++i) list.values[i] = axis_of(name, list.values[i]);
  return list;
}

ulpzero_dims Call::dims(const char* name, Array values) {
  ulpzero_dims list = integers_of(name, values);
  std::reverse(list.values, list.values + list.count);
  return list;
}

ulpzero_size2d Call::size2d(const char* name, Array values) {
  const ulpzero_dims list = dims(name, values);
  if (list.count != 1 && list.count != 2) must_be(ULPZERO_VALUE_ERROR, name, "one or two integers");
  return {list.values[0], list.values[list.count - 1]};
}

int Call::choice(const char* name, Array word, std::initializer_list<std::string_view> words) {
  // As in Fortran's own specifiers, case and trailing blanks do not count.
  std::string given(static_cast<const char*>(word->base_addr), word->elem_len);
  given.erase(given.find_last_not_of(' ') + 1);
  const auto same = [](unsigned char a, char b) { return std::tolower(a) == b; };
  std::string known;
  for (const std::string_view& each : words) {
    if (std::equal(given.begin(), given.end(), each.begin(), each.end(), same)) {
      return static_cast<int>(&each - words.begin());
    }
    known.append(known.empty() ? "'" : ", '").append(each).append("'");
  }
  refuse(ULPZERO_VALUE_ERROR, name + (" is '" + given) + "' but must be one of " + known);
}

}  // namespace ulpzero::fortran
