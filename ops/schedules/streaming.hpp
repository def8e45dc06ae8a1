// When a schedule's results should pass the cache by.
#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {

inline constexpr Index cache_line = 64;

/// Whether an output is too large to stay in the cache, and is written in whole aligned lines. One
/// that replaces its input is in the cache already.
inline bool streams_out(const Call& call, const Loops& loops, int operand, const void* out,
                        const void* in, Index element_bytes) {
  if (loops.iterations() <= call.tuning().stream_bytes / element_bytes) return false;
  bool whole = out != in && is_aligned(out, cache_line);
  for (const Loop& loop : loops) {
    const Index stride = loop.stride[operand];
    const Index apart = stride != 1 ? stride : loops.size() > 1 ? loop.extent : 0;
    whole = whole && apart * element_bytes % cache_line == 0;
  }
  return whole;
}

}  // namespace ulpzero::detail
