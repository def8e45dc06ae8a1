// Packs the elements that two tables name (see product_tables.hpp) for the CPU's register tile.
// They move in squares: a register's worth along one table, for as many entries of the other.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/backends/product_tables.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class C>
using Square = Simd<C>[lane_count];

/// Lanes of two registers: i < width names those of `low`.
template <int distance, bool upper, class C, int... i>
ULPZERO_FN Register<C> interleave(Register<C> low, Register<C> high,
                                  std::integer_sequence<int, i...> /*lanes*/) {
  constexpr int own = upper ? distance : 0;
#if __has_builtin(__builtin_shufflevector)
  return __builtin_shufflevector(
      low, high, (((i & ~distance) | own) + ((i & distance) != 0 ? sizeof...(i) : 0))...);
#else
  return Register<C>{((i & distance) != 0 ? high : low)[(i & ~distance) | own]...};
#endif
}

template <int distance = lane_count / 2, class C>
ULPZERO_FN void transpose(Square<C>& square) {
  constexpr int width = Simd<C>::width;
  constexpr std::make_integer_sequence<int, width> lanes;
  ULPZERO_UNROLL
  for (int i = 0; i < lane_count; ++i) {
    if ((i & distance) != 0) continue;
    Simd<C>& low = square[i];
    Simd<C>& high = square[i + distance];
    if constexpr (distance == width) {
      std::swap(low.part[1], high.part[0]);
    } else {
      for (int p = 0; p < low.parts; ++p) {
        const Register<C> first = interleave<distance, false, C>(low.part[p], high.part[p], lanes);
        high.part[p] = interleave<distance, true, C>(low.part[p], high.part[p], lanes);
        low.part[p] = first;
      }
    }
  }
  if constexpr (distance > 1) transpose<distance / 2>(square);
}

template <class W>
ULPZERO_FN const W* element_at(std::uintptr_t address) {
  return reinterpret_cast<const W*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Consecutive elements in the chosen lanes, and zeros in the others, whose memory is not touched.
template <class W>
ULPZERO_FN Simd<Word<W>> load_where(std::uintptr_t address, const SimdMask<4>& chosen) {
#if defined(__AVX2__)
  if constexpr (sizeof(W) >= 4) {
    const auto mask = convert<std::make_signed_t<W>>(chosen);
    Simd<W> lanes;
    for (int p = 0; p < lanes.parts; ++p) {
      const int* const from = element_at<int>(address + std::uintptr_t{register_bytes} * p);
#if defined(__AVX512F__)
      const auto words = (__m512i)mask.part[p];
      lanes.part[p] =
          (Register<W>)_mm512_maskz_loadu_epi32(_mm512_test_epi32_mask(words, words), from);
#else
      lanes.part[p] = (Register<W>)_mm256_maskload_epi32(from, (__m256i)mask.part[p]);
#endif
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
}

/// The entries of a table that the lanes of a register take, as pieces that are each consecutive in
/// memory: the rows of an image, say.
struct LaneSources {
  static constexpr int most_pieces = lane_count / 4 + 1;

  struct Piece {
    Simd<std::uint32_t> y;  ///< Outside, in the lanes of other pieces.
    Simd<std::uint32_t> x;
    std::uintptr_t address;  ///< That lane 0 would have.
  };

  Piece piece[most_pieces];
  int pieces;  ///< More than `most_pieces` if they did not fit.
  int first;
  int count;

  ULPZERO_FN void find(const Source* table, int skip, std::uintptr_t bytes) {
    const Source* const entries = table + first;
    std::uint32_t y[lane_count] = {};
    std::uint32_t x[lane_count] = {};
    int starts[most_pieces + 1];
    pieces = 0;
    for (int i = 0; i < count; ++i) {
      const Source& entry = entries[Index{i} * skip];
      y[i] = entry.y;
      x[i] = entry.x;
      if (i > 0 && entry.address - i * bytes == piece[pieces - 1].address) continue;
      if (++pieces > most_pieces) return;
      piece[pieces - 1].address = entry.address - i * bytes;
      starts[pieces - 1] = i;
    }
    starts[pieces] = count;
    for (int p = 0; p < pieces; ++p) {
      const auto own = lane_numbers() >= starts[p] && lane_numbers() < starts[p + 1];
      piece[p].y = select(own, load_lanes(y), Simd<std::uint32_t>(Source::outside));
      piece[p].x = load_lanes(x);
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

  [[nodiscard]] ULPZERO_FN Unsigned<sizeof(C)>* at(int i, int j) const {
    C* const place = data + i * pitch + unsigned(j) / width * panel + unsigned(j) % width;
    return reinterpret_cast<Unsigned<sizeof(C)>*>(place);
  }
  [[nodiscard]] ULPZERO_FN Simd<C> get(int i, int j) const {
    return load_pack<C, lane_count>(at(i, j));
  }
  ULPZERO_FN void set(int i, int j, const Simd<C>& values) const {
    store_lanes(at(i, j), reinterpret<Word<C>>(values));
  }
};

template <class T>
class Packer {
  using W = Unsigned<sizeof(T)>;
  using C = Compute<T>;

 public:
  /// Lanes read along `along`. Element (i, j) of `to` gets entry i of `across` and entry j of
  /// `along`, or the reverse if `turned`. Only then may the factor skip.
  template <int width>
  [[gnu::noinline]] static void pack(const Factor factor, const TableSpan along,
                                     const TableSpan across, bool turned,
                                     const Panels<C, width> to) {
    constexpr int most = 256 / lane_count;
    LaneSources registers[most];
    int used = 0;
    const int skip = factor.skip;
    const int stretch = skip * lane_count;
    for (int base = 0; base < along.padded; base += stretch) {
      for (int first = base; first < lesser(base + skip, along.padded); ++first) {
        LaneSources& lanes = registers[used++];
        const int left = lesser(greater(along.count - first, 0), stretch);
        lanes.first = first;
        lanes.count = skip == 1 ? left : (left + skip - 1) / skip;
        lanes.find(along.entries, skip, sizeof(T));
        if (used < most && (first + 1 < along.padded) &&
            (first + 1 < base + skip || base + stretch < along.padded)) {
          continue;
        }
        for (int top = 0; top < across.padded; top += lane_count) {
          pack_band(factor, along.entries, registers, used, across, top, turned, to);
        }
        used = 0;
      }
    }
  }

 private:
  template <int width>
  ULPZERO_FN static void pack_band(const Factor& factor, const Source* table,
                                   const LaneSources* registers, int used, const TableSpan& across,
                                   int top, bool turned, const Panels<C, width>& to) {
    Source others[lane_count];
    std::uintptr_t later[lane_count];
    for (int i = 0; i < lane_count; ++i) {
      others[i] = across.entries[lesser(top + i, across.count - 1)];
      later[i] = across.entries[lesser(top + i + 2 * lane_count, across.count - 1)].address;
    }
    for (const LaneSources* lanes = registers; lanes != registers + used; ++lanes) {
      Square<C> square;
      if (!factor.image && lanes->pieces == 1 && lanes->count == lane_count) {
        const std::uintptr_t address = lanes->piece[0].address;
        ULPZERO_UNROLL
        for (int i = 0; i < lane_count; ++i) {
          square[i] = decode<T>(load_lanes(element_at<W>(address + others[i].address)));
          __builtin_prefetch(element_at<W>(address + later[i]));
        }
      } else if (lanes->pieces <= LaneSources::most_pieces) {
        read_pieces(square, factor, *lanes, others);
      } else {
        read_singly(square, factor, table, *lanes, others);
      }
      if (turned) transpose(square);
      if (turned && factor.skip > 1) {
        ULPZERO_UNROLL
        for (int i = 0; i < lane_count; ++i) {
          if (i < lanes->count) to.set(lanes->first + i * factor.skip, top, square[i]);
        }
      } else {
        const int row = turned ? lanes->first : top;
        const int column = turned ? top : lanes->first;
        ULPZERO_UNROLL
        for (int i = 0; i < lane_count; ++i) to.set(row + i, column, square[i]);
      }
    }
  }

  ULPZERO_FN static void read_pieces(Square<C>& square, const Factor& factor,
                                     const LaneSources& lanes, const Source* others) {
    // As signed numbers with their top bits flipped, which every instruction set can compare.
    constexpr std::uint32_t flip = 1U << 31;
    const auto height = reinterpret<int>(Simd<std::uint32_t>(factor.height ^ flip));
    const auto width = reinterpret<int>(Simd<std::uint32_t>(factor.width ^ flip));
    Square<Word<T>> words;
    ULPZERO_UNROLL
    for (auto& each : words) each = Simd<Word<T>>(0);
    for (int p = 0; p < lanes.pieces; ++p) {
      const auto y = lanes.piece[p].y ^ flip;
      const auto x = lanes.piece[p].x ^ flip;
      ULPZERO_UNROLL
      for (int i = 0; i < lane_count; ++i) {
        const auto inside =
            reinterpret<int>(y + others[i].y) < height && reinterpret<int>(x + others[i].x) < width;
        words[i] = words[i] | load_where<W>(lanes.piece[p].address + others[i].address, inside);
      }
    }
    ULPZERO_UNROLL
    for (int i = 0; i < lane_count; ++i) square[i] = decode<T>(words[i]);
  }

  ULPZERO_FN static void read_singly(Square<C>& square, const Factor& factor, const Source* table,
                                     const LaneSources& lanes, const Source* others) {
    W words[lane_count][lane_count] = {};
    ULPZERO_KEEP_LOOP
    for (int lane = 0; lane < lanes.count; ++lane) {
      const Source own = table[lanes.first + lane * factor.skip];
      ULPZERO_UNROLL
      for (int i = 0; i < lane_count; ++i) {
        if (factor.has(own, others[i])) {
          words[i][lane] = *element_at<W>(own.address + others[i].address);
        }
      }
    }
    ULPZERO_UNROLL
    for (int i = 0; i < lane_count; ++i) square[i] = decode<T>(load_lanes(words[i]));
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
