// What native_peers.py hands to each function of a compiled peer.
#pragma once

#include <cstddef>
#include <cstdint>

/// float32 in C order, as outer x length x inner, with the work along `length`.
struct Problem {
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
  std::int64_t count;  ///< Of a table's rows, or of segments.
  const float* x;
  const void* second;  ///< More inputs, whose types depend on the operator.
  const void* third;
  void* out;
  void* second_out;
  void* scratch;  ///< While it is null, CUB only sets `scratch_bytes`.
  std::size_t scratch_bytes;
};

#define PEER_FUNCTION extern "C" [[gnu::visibility("default")]]
