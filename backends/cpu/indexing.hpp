// The CPU's values for what gpu/indexing.hpp describes. A thread stands for a lane here.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

struct Indexing {
  static constexpr int batch = 4;
  static constexpr int puts = 1;
  static constexpr int span = 64;
  static constexpr int share = 4096;
  static constexpr int short_row = 1024;

  static constexpr int short_line = 64;
  static constexpr int idle_lanes = 8;
  static constexpr int wide_row = 64;
  static constexpr int mostly_empty = 2;

  static constexpr int counters = 8;
  static constexpr int cached_keys = 1 << 17;
  static constexpr int block = 64;
  static constexpr int look_ahead = 512;
};

/// See ops/index/sheets.hpp.
struct Sheets {
  static constexpr int slots = 8;          ///< Terms that wait at a destination; a power of two.
  static constexpr int block = 256;        ///< Entries that are listed, and then dealt out.
  static constexpr int usual = 1024;       ///< Short lines share a sheet of so many destinations,
  static constexpr int neighbours = 16;    ///< and at least so many do if they share cache lines.
  static constexpr int cached = 1 << 13;   ///< A larger sheet is prefetched.
  static constexpr int largest = 1 << 19;  ///< A longer line is cut into parts,
  static constexpr int most_parts = 8;     ///< each of which reads all of its indices.
  static constexpr int most_columns = 4;   ///< Grouping is done once for all of them.
  static constexpr int most_idle = 16;     ///< Destinations for each index.
  /// Sheets may take as much scratch as grouping would: so much, and so much for each index.
  static constexpr int free_bytes = 1 << 16;
  static constexpr int entry_bytes = 64;
};

}  // namespace shapes

/// Stores the chosen lanes one after another, and returns their number. It may write a whole
/// register.
template <class T>
ULPZERO_FN int store_chosen(T* to, const Simd<T>& values, const SimdMask<4>& chosen) {
#if defined(ULPZERO_MASKED_MOVES)
  const unsigned bits = _mm512_test_epi32_mask((__m512i)chosen.part[0], (__m512i)chosen.part[0]);
  const auto first = (__m512i)values.part[0];
  if constexpr (sizeof(T) == 4) {
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(static_cast<__mmask16>(bits), first));
  } else {
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi64(static_cast<__mmask8>(bits), first));
    _mm512_storeu_si512(
        to + __builtin_popcount(bits & 0xFFU),
        _mm512_maskz_compress_epi64(static_cast<__mmask8>(bits >> 8), (__m512i)values.part[1]));
  }
  return __builtin_popcount(bits);
#else
  int count = 0;
  ULPZERO_UNROLL
  for (int lane = 0; lane < lane_count; ++lane) {
    to[count] = values.lane(lane);
    count -= chosen.lane(lane);
  }
  return count;
#endif
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
