// What is grouped: a key and a value for each of a caller's indices.
#pragma once

#include <cstdint>

#include <ulpzero/backends/indexing.hpp>
#include <ulpzero/ops/index/indices.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// From an index to the number of its destination.
struct DestinationKeys {
  Indices indices;
  Index step;
  Index first;
  Alarm alarm;  ///< Null if bad indices are dropped.

  /// `line` is the offset of its line. A narrow `Key` wraps, and comes out right if the key fits.
  template <class Key>
  [[nodiscard]] ULPZERO_KERNEL Key key(std::uint64_t index, Key line) const {
    return line + static_cast<Key>(index) * static_cast<Key>(step) - static_cast<Key>(first);
  }
  ULPZERO_KERNEL void refuse(Index position) const {
    if (alarm.first != nullptr) raise(alarm, position);
  }

  /// The keys of a run of a walk's innermost loop, with `spare` for a bad index.
  template <class Key>
  ULPZERO_KERNEL void list_keys(const Index* offset, const Walk<3>& walk, int count, Key spare,
                                Key* keys) const {
    const auto list = [&](const auto* given) {
      if (walk.step(in_indices) == 1) prefetch(given, shapes::Indexing::look_ahead, count);
      auto line = static_cast<Key>(offset[in_table]);
      for (int i = 0; i < count; ++i, line += static_cast<Key>(walk.step(in_table))) {
        const std::uint64_t index = indices.from_front(given[i * walk.step(in_indices)]);
        keys[i] = indices.valid(index) ? key(index, line) : spare;
      }
    };
    indices.from(offset[in_indices], list);
  }
};

/// Each index goes with the number of its row or, if `carried` is set, with that row's one element.
template <class Bits>
struct Entries : DestinationKeys {
  const Bits* carried;
  Index first_row;

  [[nodiscard]] ULPZERO_KERNEL Index value(Index row) const {
    return carried != nullptr ? static_cast<Index>(carried[row]) : row - first_row;
  }
  template <class Value>
  ULPZERO_KERNEL void list_values(const Index* offset, const Walk<3>& walk, int count,
                                  Value* values) const {
    if (carried != nullptr && walk.step(in_taken) == 1)
      prefetch(carried, offset[in_taken] + shapes::Indexing::look_ahead, count);
    for (int i = 0; i < count; ++i)
      values[i] = static_cast<Value>(value(offset[in_taken] + i * walk.step(in_taken)));
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
