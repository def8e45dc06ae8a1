// A stable sort of unsigned keys, each with a value, least significant digit first.
#pragma once

#include <cstddef>

#include <ulpzero/backends/call.hpp>

namespace ulpzero::detail {

struct SortProblem {
  Index count;
  int key_bits;  ///< No key has a higher bit set.
  bool wide;     ///< Keys and values have 64 bits and not 32. Needed if `count` is 2^32 or more.
  /// The input is in the first of each two. The sort goes back and forth between them.
  void* keys[2] = {};
  void* values[2] = {};
  std::byte* scratch = nullptr;
};

template <Side>
struct SortKernels {
  static Index scratch_bytes(const Call& call, const SortProblem& problem);
  /// Returns which of the two arrays hold the result.
  static int sort(const Call& call, const SortProblem& problem);
};

}  // namespace ulpzero::detail
