// The bodies of the maps that check indices and take what they name. A CPU thread uses their `run`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <ulpzero/ops/index/indices.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

struct IndexCheck {
  Indices indices;
  Alarm alarm;

  ULPZERO_KERNEL bool fetch(Index /*position*/, const Index* offset) const {
    return indices.valid(indices[offset[in_indices]]);
  }
  ULPZERO_KERNEL void commit(Index position, const Index* /*offset*/, bool valid) const {
    if (!valid) raise(alarm, position);
  }

  /// A bad index sets the sign bit of a margin, in a loop with no branches.
  ULPZERO_KERNEL void run(Index position, const Index* offset, const Index* step,
                          Index count) const {
    indices.from(offset[in_indices], [&](const auto* given) {
      const auto length = static_cast<std::uint64_t>(indices.length);
      const auto margins = [&](Index i) {
        const auto index = static_cast<std::uint64_t>(Index{given[i]});
        return (index + length) | (length - 1 - index);
      };
      constexpr int block = shapes::Indexing::block;
      std::uint64_t all = 0;
      Index i = 0;
      for (; step[in_indices] == 1 && i + block <= count; i += block) {
        prefetch(given, i + shapes::Indexing::look_ahead, block);
        ULPZERO_KEEP_LOOP
        for (int k = 0; k < block; ++k) all |= margins(i + k);
      }
      for (; i < count; ++i) all |= margins(i * step[in_indices]);
      if (all >> 63 == 0) return;
      for (i = 0; margins(i * step[in_indices]) >> 63 == 0;) ++i;
      raise(alarm, position + i);
    });
  }
};

template <class T>
struct Gather {
  const T* table;
  T* out;
  Indices indices;
  Index stride;
  static constexpr bool any_order = true;

  ULPZERO_KERNEL Index source(const Index* offset) const {
    return offset[in_table] + static_cast<Index>(indices[offset[in_indices]]) * stride;
  }
  ULPZERO_KERNEL T fetch(Index /*iteration*/, const Index* offset) const {
    return table[source(offset)];
  }
  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* offset, const T& value) const {
    out[offset[in_taken]] = value;
  }

  ULPZERO_KERNEL void run(Index /*iteration*/, const Index* offset, const Index* step,
                          Index count) const {
    T* const to = out + offset[in_taken];
    const Index to_step = step[in_taken];
    const Index from_step = step[in_table];
    if (step[in_indices] == 0) {
      const T* const from = table + source(offset);
      for (Index i = 0; i < count; ++i) to[i * to_step] = from[i * from_step];
      return;
    }
    const T* const line = table + offset[in_table];
    indices.for_run(offset[in_indices], step[in_indices], count, [&](Index i, Index index) {
      to[i * to_step] = line[i * from_step + index * stride];
    });
  }
};

/// For threads that each copy whole contiguous rows. Offsets and strides are in bytes, but for
/// those of the indices.
struct GatherRows {
  const std::byte* table;
  std::byte* out;
  Indices indices;
  Index stride;
  Index bytes;

  ULPZERO_KERNEL void run(Index /*iteration*/, const Index* offset, const Index* step,
                          Index count) const {
    indices.from(offset[in_indices], [&](const auto* given) {
      const auto row = [&](Index i) {
        const auto index = static_cast<Index>(indices.from_front(given[i * step[in_indices]]));
        return table + (offset[in_table] + i * step[in_table] + index * stride);
      };
      const auto sent = static_cast<int>(lesser<Index>(bytes, shapes::Indexing::short_row));
      for (Index i = 0; i < count; ++i) {
        const std::byte* const later = row(lesser(i + shapes::Map::look_ahead, count - 1));
        prefetch(later, 0, sent - 1);
        prefetch(later, sent - 1, 1);
        std::memcpy(out + (offset[in_taken] + i * step[in_taken]), row(i), bytes);
      }
    });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
