// Packs the elements that two tables name (see product_tables.hpp) for the CPU's register tile.
// Lanes read a register's worth along one table, for each entry of the other.
#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/cpu/transpose.hpp>
#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/backends/product_tables.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

// A function that is compiled once, with all that it calls inlined.
#ifdef __SANITIZE_ADDRESS__
#define ULPZERO_APART [[gnu::noinline]]
#else
#define ULPZERO_APART [[gnu::noinline, gnu::flatten]]
#endif

template <class W>
ULPZERO_FN const W* element_at(std::uintptr_t address) {
  return reinterpret_cast<const W*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Consecutive elements in the chosen lanes, and zeros in the others, whose memory is not touched.
template <class W>
ULPZERO_FN Simd<Word<W>> load_where(std::uintptr_t address, const SimdMask<4>& chosen) {
#if defined(ULPZERO_MASKED_MOVES)
  return load_chosen(element_at<W>(address),
                     _mm512_test_epi32_mask((__m512i)chosen.part[0], (__m512i)chosen.part[0]));
#else
#if defined(__AVX2__) && !defined(__AVX512F__)
  if constexpr (sizeof(W) >= 4) {
    const auto mask = convert<std::make_signed_t<W>>(chosen);
    Simd<W> lanes;
    for (int p = 0; p < lanes.parts; ++p) {
      const int* const from = element_at<int>(address + std::uintptr_t{register_bytes} * p);
      lanes.part[p] = (Register<W>)_mm256_maskload_epi32(from, (__m256i)mask.part[p]);
    }
    return lanes;
  }
#endif
  if (!any(!chosen)) return load_lanes(element_at<W>(address));
  W buffer[lane_count] = {};
  ULPZERO_KEEP_LOOP
  for (int i = 0; i < lane_count; ++i) {
    if (chosen.lane(i) != 0) buffer[i] = *element_at<W>(address + i * sizeof(W));
  }
  return load_lanes(buffer);
#endif
}

/// Lanes whose elements are consecutive in memory: those in one row of an image, say.
struct LanePiece {
  /// Coordinates are kept with this bit flipped, as every instruction set compares signed numbers.
  static constexpr std::uint32_t flip = 1U << 31;

  Simd<std::uint32_t> y;  ///< Outside, in the lanes of other pieces.
  Simd<std::uint32_t> x;
  std::uintptr_t address;  ///< That lane 0 would have.

  template <class W>
  [[nodiscard]] ULPZERO_FN Simd<Word<W>> read(const Source& other, const Factor& factor) const {
    const auto inside = reinterpret<int>(y + other.y) < static_cast<int>(factor.height ^ flip) &&
                        reinterpret<int>(x + other.x) < static_cast<int>(factor.width ^ flip);
    return load_where<W>(address + other.address, inside);
  }
};

/// The entries of a table that the lanes of one register take.
struct LaneSources {
  static constexpr int most_pieces = lane_count / 4 + 1;

  LanePiece piece[most_pieces];
  int pieces;  ///< More than `most_pieces` if they did not fit.
  bool whole;  ///< One piece, which needs no masks.
  int first;
  int count;

  ULPZERO_FN void find(const Factor& factor, const Source* table, std::uintptr_t bytes) {
    const auto entry = [&](int i) -> const Source& { return table[first + i * factor.skip]; };
    int starts[most_pieces + 1];
    int found = 0;
    std::uintptr_t address = 0;
    whole = false;
    for (int i = 0; i < count; ++i) {
      if (found > 0 && entry(i).address - i * bytes == address) continue;
      if (found == most_pieces) {
        pieces = found + 1;
        return;
      }
      piece[found].address = address = entry(i).address - i * bytes;
      starts[found++] = i;
    }
    pieces = found;
    whole = found == 1 && count == lane_count && !factor.image;
    if (whole) return;

    Simd<std::uint32_t> y(0);
    Simd<std::uint32_t> x(0);
    if (factor.image && count > 0) {
      ULPZERO_UNROLL
      for (int i = 0; i < lane_count; ++i) {
        y.set_lane(i, entry(lesser(i, count - 1)).y);
        x.set_lane(i, entry(lesser(i, count - 1)).x);
      }
    }
    starts[found] = count;
    for (int p = 0; p < found; ++p) {
      const auto own = lane_numbers() >= starts[p] && lane_numbers() < starts[p + 1];
      piece[p].y = select(own, y, Simd<std::uint32_t>(Source::outside)) ^ LanePiece::flip;
      piece[p].x = x ^ LanePiece::flip;
    }
  }
};

/// One side of a block of a factor.
struct TableSpan {
  const Source* entries;
  int count;
  int padded;  ///< The rest of this many are filled with zeros, or copies.
};

/// Element (i, j) is at data[i * pitch + j / width * panel + j % width].
template <class C, int width>
struct Panels {
  C* data;
  Index pitch;
  Index panel;

  [[nodiscard]] ULPZERO_FN C* at(int i, int j) const {
    const auto column = static_cast<unsigned>(j);
    return data + i * pitch + column / width * panel + column % width;
  }
};

/// Lanes read along `along`. Element (i, j) of `to` gets entry i of `across` and entry j of
/// `along`, or the reverse if `turned`. Only then may the factor skip.
template <class T, int width>
struct Packer {
  using W = Unsigned<sizeof(T)>;
  using C = Compute<T>;

  Factor factor;
  TableSpan along;
  TableSpan across;
  bool turned;
  Panels<C, width> to;

  ULPZERO_APART void pack() const {
    constexpr int most = 256 / lane_count;
    // A copy, so that the compiler can see that no store changes it.
    const Packer packer = *this;
    const int stretch = factor.skip * lane_count;
    LaneSources registers[most];
    // The first entries of registers are the first `skip` of each stretch.
    for (int first = 0, end = factor.skip; first < along.padded;) {
      int used = 0;
      for (; used < most && first < along.padded; ++used) {
        const int left = lesser(greater(along.count - first, 0), stretch);
        registers[used].first = first;
        registers[used].count = factor.skip == 1 ? left : (left + factor.skip - 1) / factor.skip;
        registers[used].find(factor, along.entries, sizeof(T));
        if (++first == end) first = (end += stretch) - factor.skip;
      }
      for (int top = 0; top < across.padded; top += band) {
        for (int i = 0; i < used; ++i) packer.pack_register(registers[i], top);
      }
    }
  }

 private:
  /// Entries of `across` that are read side by side. More would evict each other's lines.
  static constexpr int band = 16;

  ULPZERO_FN void pack_register(const LaneSources& lanes, int top) const {
    if (lanes.whole) {
      const std::uintptr_t address = lanes.piece[0].address;
      // A guess at where the next band is.
      const std::uintptr_t ahead = across.entries[lesser(top + band, across.count - 1)].address -
                                   across.entries[lesser(top, across.count - 1)].address;
      move(lanes, top, [&](const Source& other) {
        __builtin_prefetch(element_at<W>(address + other.address + ahead));
        return load_lanes(element_at<W>(address + other.address));
      });
    } else if (lanes.pieces == 1) {
      move(lanes, top, [&, piece = lanes.piece[0]](const Source& other) {
        return piece.template read<W>(other, factor);
      });
    } else if (lanes.pieces <= LaneSources::most_pieces) {
      move(lanes, top, [&, pieces = lanes.pieces](const Source& other) {
        Simd<Word<T>> words(0);
        ULPZERO_KEEP_LOOP
        for (int p = 0; p < pieces; ++p) words = words | lanes.piece[p].read<W>(other, factor);
        return words;
      });
    } else {
      W words[band][lane_count] = {};
      const int others = lesser(across.count - top, int{band});
      for (int lane = 0; lane < lanes.count; ++lane) {
        const Source own = along.entries[lanes.first + lane * factor.skip];
        for (int i = 0; i < others; ++i) {
          const Source& other = across.entries[top + i];
          if (factor.has(own, other)) words[i][lane] = *element_at<W>(own.address + other.address);
        }
      }
      move(lanes, top, [&](const Source& other) {
        return load_lanes(words[greater<Index>(&other - across.entries - top, 0)]);
      });
    }
  }

  /// Moves read(entry) to its place, for each entry in a band of `across`.
  template <class Read>
  ULPZERO_FN void move(const LaneSources& lanes, int top, const Read& read) const {
    const int end = lesser(top + band, across.padded);
    const int last = across.count - 1;
    if (!turned) {
      C* place = to.at(top, lanes.first);
      ULPZERO_KEEP_LOOP
      for (int i = top; i < end; ++i, place += to.pitch) {
        store_values(place, decode<T>(read(across.entries[lesser(i, last)])));
      }
      return;
    }
    const Index pitch = to.pitch * factor.skip;
    const int count = factor.skip == 1 ? lane_count : lanes.count;
    for (; top < end; top += lane_count) {
      Square<C> square;
      ULPZERO_UNROLL
      for (int i = 0; i < lane_count; ++i) {
        square[i] = decode<T>(read(across.entries[lesser(top + i, last)]));
      }
      transpose(square);
      C* const place = to.at(lanes.first, top);
      ULPZERO_UNROLL
      for (int i = 0; i < lane_count; ++i) {
        if (i < count) store_values(place + i * pitch, square[i]);
      }
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
