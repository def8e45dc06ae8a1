// How selections lay out the loops over their rows.
#pragma once

#include <cstdint>
#include <cstdlib>

#include <ulpzero/backends/selecting.hpp>
#include <ulpzero/ops/schedules/integers.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int log_lane_count = log2_of<lane_count>;

/// Whether lanes should read across neighbouring rows, whose strides are those of operand 0.
inline bool reads_across(const Loops& rows, Index step) {
  const Loop line = rows.innermost();
  return 2 * line.extent >= lane_count &&
         greater<Index>(std::abs(line.stride[0]), 1) < std::abs(step);
}

/// Gives an operand the offset `stride` times the number of the row.
inline void space_evenly(Loops& rows, int operand, Index stride) {
  rows.number(operand);
  for (Loop& loop : rows) loop.stride[operand] *= stride;
}

/// Whether `load_runs` may take runs of operand 0 as packed, if they start at multiples of `run`.
template <class T>
bool has_packed_runs(const T* data, const Loops& rows, Index step, int run) {
  const Index pack = lesser<Index>(run, 16 / sizeof(T));
  return step == 1 && rows.aligned(0, pack) && is_aligned(data, pack * Index{sizeof(T)});
}

/// Makes each step of the innermost loop pass `count` rows. Operand `row` gets the first one's
/// number within that loop.
inline Loops in_tiles_of(const Loops& all, int count, int row) {
  Loops rows = all;
  Loop line = rows.pop();
  line.extent = divide_up(line.extent, count);
  if (line.extent == 1) return rows;
  line.stride[row] = 1;
  for (Index& stride : line.stride) stride *= count;
  rows.push(line);
  return rows;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
