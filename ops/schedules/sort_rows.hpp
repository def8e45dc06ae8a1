// A sort as its kernels see it: rows of elements that are known by their width alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/dtype.hpp>
#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {

/// The elements of one row. Both sizes are in bytes.
struct Line {
  std::byte* data = nullptr;
  Index step = 0;
  int width = 0;  ///< 0 if there is no such operand.
};

struct SortRows {
  /// Without `values_in`, what goes to `values_out` is each key's position.
  enum Operand : std::uint8_t { keys_in, values_in, keys_out, values_out, operands };

  DType dtype;  ///< Of the keys.
  bool descending;
  bool wide;  ///< Whether a position needs 64 bits.
  Index length;
  Line line[operands] = {};  ///< Of the first row.
  Loops rows = {};           ///< With strides in bytes.
  Alarm unless = {};
  /// Dense memory for as many keys, and values, as are sorted. It stands in for scratch.
  Line spare[2] = {};
};

/// Rows that fit a team's scratch. They need no other.
template <Side>
struct ShortSortKernels {
  static bool suits(const Call& call, const SortRows& rows);
  static void sort(const Call& call, const SortRows& rows);
};

template <Side>
struct LongSortKernels {
  /// Whether to sort a dense copy of an operand that has this stride along the rows.
  static bool transposes(Index stride, Index elements);
  static Index scratch_bytes(const Call& call, const SortRows& rows);
  static void sort(const Call& call, const SortRows& rows, std::byte* scratch);
};

}  // namespace ulpzero::detail
