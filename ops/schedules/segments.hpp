// Segments: the runs of equal keys in a sorted array, or the stretches between offsets.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/integers.hpp>
#include <ulpzero/ops/schedules/map.hpp>
#include <ulpzero/ops/schedules/search.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

struct Range {
  Index begin;
  Index end;
};

/// If `dense`, segment k holds the entries with key k. That takes an offset for every possible key,
/// so where those far outnumber the entries, segment i is instead the run that starts at entry i,
/// and empty if none does.
struct Segments {
  Integers keys;
  Integers starts;  ///< One more than there are segments.
  Index entries = 0;
  Index count = 0;
  bool dense = false;
  bool keyed = true;  ///< Whether there are `keys`. Dense segments can do without.

  Segments() = default;
  Segments(Index entry_count, Index possible_keys, bool wide)
      : keys{nullptr, wide}, starts{nullptr, wide}, entries(entry_count) {
    dense = possible_keys <= 8 * entries;
    count = dense ? possible_keys : entries;
  }

  /// Between offsets that do not decrease and lie in [0, entry_count].
  static Segments between(Integers offsets, Index segment_count, Index entry_count) {
    Segments segments;
    segments.starts = offsets;
    segments.entries = entry_count;
    segments.count = segment_count;
    segments.dense = true;
    segments.keyed = false;
    return segments;
  }

  [[nodiscard]] ULPZERO_KERNEL Range range(Index segment) const {
    return {starts[segment], starts[segment + 1]};
  }
  [[nodiscard]] ULPZERO_KERNEL Index key(Index segment) const {
    return dense ? segment : keys[segment];
  }
  /// The segment that an entry is in.
  [[nodiscard]] ULPZERO_KERNEL Index around(Index entry) const {
    return dense ? keys[entry] : first_from(keys[entry]);
  }

  /// The first entry whose key is at least `key`.
  [[nodiscard]] ULPZERO_KERNEL Index first_from(Index key) const {
    return keys.wide ? search<std::uint64_t>(key) : search<std::uint32_t>(key);
  }

 private:
  template <class T>
  [[nodiscard]] ULPZERO_KERNEL Index search(Index key) const {
    const auto* const sorted = static_cast<const T*>(keys.data);
    T low = 0;
    for (auto size = static_cast<T>(entries); size > 1; size -= size / 2) {
      low += sorted[low + size / 2 - 1] < static_cast<T>(key) ? size / 2 : 0;
    }
    return static_cast<Index>(low) + (sorted[low] < static_cast<T>(key) ? 1 : 0);
  }
};

/// The aligned chunk of `size` entries of a segment that starts in this window of that size, or an
/// empty range. `size` is a power of two.
ULPZERO_KERNEL Range full_chunk(const Range& segment, Index window, Index size) {
  const Index begin = window * size + (segment.begin & (size - 1));
  return {begin, begin >= segment.begin && begin + size <= segment.end ? begin + size : begin};
}

/// For segments without keys: the one that holds the last entry of each aligned window, or else the
/// nearest. It is also the body of the map that finds them.
struct WindowOwners {
  Integers starts;
  Index segments = 0;
  Integers table;
  int log_window = 0;

  WindowOwners() = default;
  WindowOwners(const Segments& of, int log_size, void* memory = nullptr)
      : starts(of.starts),
        segments(of.count),
        table{memory, of.count > Index{UINT32_MAX}},
        log_window(log_size) {}

  [[nodiscard]] ULPZERO_KERNEL Index of(Index entry) const { return table[entry >> log_window]; }

  /// The last segment in [low, high] that starts no later than the entry, or `low`.
  [[nodiscard]] ULPZERO_KERNEL Index search(Index entry, Index low, Index high) const {
    return low + bisect(high - low, [&](Index i) { return starts[low + i + 1] <= entry; });
  }

  void find(const Call& call, Index windows) const {
    run_map<1, 1>(call, "owners", count_to(windows), *this);
  }

  ULPZERO_KERNEL Index fetch(Index window, const Index* /*offset*/) const {
    return search(((window + 1) << log_window) - 1, 0, segments - 1);
  }
  ULPZERO_KERNEL void commit(Index window, const Index* /*offset*/, Index owner) const {
    table.set(window, owner);
  }
};

struct FindStarts {
  Segments segments;

  ULPZERO_KERNEL Index fetch(Index segment, const Index* /*offset*/) const {
    if (segments.dense) return segments.first_from(segment);
    if (segment == 0 || segment == segments.entries) return segment;
    const Index key = segments.keys[segment];
    return key != segments.keys[segment - 1] ? segment : segments.first_from(key + 1);
  }
  ULPZERO_KERNEL void commit(Index segment, const Index* /*offset*/, Index start) const {
    segments.starts.set(segment, start);
  }
};

/// Fills in `starts` from the sorted keys, of which there is at least one.
inline void find_segments(const Call& call, const Segments& segments) {
  run_map<1, 1>(call, "segments", count_to(segments.count + 1), FindStarts{segments});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
