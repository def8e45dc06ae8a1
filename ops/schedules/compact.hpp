// Ordered compaction. One pass marks the elements to keep, a bit for each, and counts them. When
// the host has seen that they fit, a second pass hands each its place, and reads no others.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ulpzero/backends/compacting.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The marks of a sequence. A group takes a *tile* at a time, of one word for each lane, and
/// numbers the marks of a *chunk* of tiles by itself.
struct Marked {
  static constexpr int tile_size = lane_count * mark_bits;

  Marks* words;
  std::uint32_t* before;  ///< For each word, the marks before it in its chunk.
  std::uint32_t* counts;  ///< For each chunk.
  Index* starts;          ///< The marks before each chunk, and then all of them.
  Index tiles;
  Divider chunk_tiles;
  int chunks;

  [[nodiscard]] ULPZERO_KERNEL Index start_of_chunk(Index tile) const {
    return starts[chunk_tiles.divide(tile).quotient];
  }

  /// The marks at this position and before it.
  [[nodiscard]] ULPZERO_KERNEL Index up_to(Index position) const {
    const Index word = position >> log2_of<mark_bits>;
    const int later = mark_bits - 1 - static_cast<int>(position & (mark_bits - 1));
    return start_of_chunk(word >> log2_of<lane_count>) + before[word] +
           count_marks(words[word] << later);
  }
};

template <class Keep>
struct MarkKernel {
  using bounds = shapes::Compact;

  Keep keep;
  Walk<1> walk;
  Index length;
  Marked marked;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Index chunk = task * team.groups() + group;
      if (chunk >= marked.chunks) return;
      const Index share = marked.chunk_tiles.divisor();
      const Index end = lesser((chunk + 1) * share, marked.tiles);
      std::uint32_t count = 0;
      for (Index tile = chunk * share; tile < end; ++tile) {
        PerLane<Marks> words;
        PerLane<std::uint32_t> before;
        mark(tile * Marked::tile_size, words);
        count = number_marks(words, before, count);
        each_lane([&](int lane) {
          marked.words[tile * lane_count + lane] = words[lane];
          marked.before[tile * lane_count + lane] = before[lane];
        });
      }
      each_lane([&](int lane) {
        if (lane == 0) marked.counts[chunk] = count;
      });
    });
  }

 private:
  ULPZERO_KERNEL void mark(Index first, PerLane<Marks>& words) const {
    constexpr int batch = shapes::Compact::marking_bytes / Keep::bytes;
    const Spot<1> start = walk.at(first);
    if (start.run >= Marked::tile_size && walk.step(0) == 1) {
      collect_marks<(batch < mark_bits ? batch : mark_bits)>(
          [&](int i) { return keep(start.offset[0] + i); }, words);
    } else {
      collect_marks<2>(
          [&](int i) { return first + i < length && keep(walk.at(first + i).offset[0]); }, words);
    }
  }
};

struct StartsKernel {
  struct bounds {
    static constexpr int threads = 1024;
    static constexpr int teams = 1;
  };

  Marked marked;

  ULPZERO_KERNEL void operator()(Team& team, Index /*task*/) const {
    scan_in_team(
        team, reinterpret_cast<Index*>(team.scratch), marked.chunks,
        [&](int chunk) { return Index{marked.counts[chunk]}; },
        [&](int chunk, Index start, Index count) {
          marked.starts[chunk] = start;
          if (chunk + 1 == marked.chunks) marked.starts[chunk + 1] = start + count;
        });
  }
};

/// Lists a tile's marks in scratch, so that neighbouring lanes write neighbouring places and none
/// idles, however the marks lie.
template <class Emit>
struct EmitKernel {
  using bounds = shapes::Compact;
  static constexpr int list_size = lane_count * (mark_bits + shapes::Compact::skew);

  Emit emit;
  Marked marked;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Index tile = task * team.groups() + group;
      if (tile >= marked.tiles) return;
      const Marks* const words = marked.words + tile * lane_count;
      const std::uint32_t* const before = marked.before + tile * lane_count;
      const std::uint32_t earlier = before[0];
      const int kept =
          static_cast<int>(before[lane_count - 1] - earlier) + count_marks(words[lane_count - 1]);
      if (kept == 0) return;
      const Index first_place = marked.start_of_chunk(tile) + earlier;

      auto* const list = reinterpret_cast<std::uint16_t*>(team.scratch) + group * list_size;
      each_lane_in_turn([&](int lane) {
        auto entry = static_cast<int>(before[lane] - earlier);
        for (Marks word = words[lane]; word != 0; word &= word - 1) {
          list[skewed(entry++)] = static_cast<std::uint16_t>(lane * mark_bits + lowest_mark(word));
        }
      });
      sync_lanes();
      each_lane([&](int lane) {
        if (lane >= sharers) return;
        with_offsets(tile * Marked::tile_size, [&](const auto& offset_of) {
          emit_from(lane, kept, first_place,
                    [&](int entry) { return offset_of(list[skewed(entry)]); });
        });
      });
      sync_lanes();
    });
  }

 private:
  static constexpr int sharers = shapes::interleaved ? lane_count : 1;
  static constexpr int batch = shapes::Compact::batch;

  static ULPZERO_KERNEL int skewed(int entry) {
    return entry + shapes::Compact::skew * (entry >> log2_of<mark_bits>);
  }

  /// Calls use(offset_of), where offset_of(i) is what `emit` fetches position first + i by.
  template <class Use>
  ULPZERO_KERNEL void with_offsets(Index first, const Use& use) const {
    if constexpr (requires { emit.walk; }) {
      const Spot<1> start = emit.walk.at(first);
      if (start.run < Marked::tile_size) {
        return use([&](int i) { return emit.walk.at(first + i).offset[0]; });
      }
      use([&](int i) { return start.offset[0] + i * emit.walk.step(0); });
    } else {
      use([&](int i) { return first + i; });
    }
  }

  template <class OffsetOf>
  ULPZERO_KERNEL void emit_from(int entry, int kept, Index first_place,
                                const OffsetOf& offset_of) const {
    ULPZERO_KEEP_LOOP
    for (; entry < kept; entry += batch * sharers) {
      // Past the end, the last entry is fetched again: that keeps branches from between loads.
      Index offsets[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        offsets[i] = offset_of(i == 0 ? entry : lesser(entry + i * sharers, kept - 1));
      }
      decltype(emit.fetch(0)) fetched[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) fetched[i] = emit.fetch(offsets[i]);
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (entry + i * sharers < kept) emit.commit(first_place + entry + i * sharers, fetched[i]);
      }
    }
  }
};

/// Of a sequence that is not empty.
class Compaction {
 public:
  Compaction(const Call& call, Index length) : call_(call), length_(length) {
    const Index tiles = shift_up(length, Marked::tile_size);
    const Index most = call.runs_alone(length) ? 1 : call.busy_groups() * shapes::Compact::waves;
    // A chunk's count has 32 bits.
    const Index share = lesser(divide_up(tiles, most), (Index{1} << 31) / Marked::tile_size);
    marked_.tiles = tiles;
    marked_.chunk_tiles = Divider(share);
    marked_.chunks = static_cast<int>(divide_up(tiles, share));
    words_ = layout_.add(tiles * lane_count * Index{sizeof(Marks)});
    before_ = layout_.add(tiles * lane_count * Index{sizeof(std::uint32_t)});
    counts_ = layout_.add(marked_.chunks * Index{sizeof(std::uint32_t)});
    starts_ = layout_.add((marked_.chunks + 1) * Index{sizeof(Index)});
  }

  [[nodiscard]] Index scratch_bytes() const { return layout_.bytes(); }
  [[nodiscard]] const Marked& marked() const { return marked_; }

  /// Marks each iteration of `loops` for which `keep(offset)` holds, given the offset of their
  /// first operand. That reads `Keep::bytes` bytes. Waits for the count and returns it, or fails if
  /// it is more than the argument `name` has room for. While planning, all that room is taken.
  template <class Keep>
  Index mark(const Loops& loops, const Keep& keep, std::byte* scratch, const char* name,
             Index capacity) {
    marked_.words = reinterpret_cast<Marks*>(scratch + words_);
    marked_.before = reinterpret_cast<std::uint32_t*>(scratch + before_);
    marked_.counts = reinterpret_cast<std::uint32_t*>(scratch + counts_);
    marked_.starts = reinterpret_cast<Index*>(scratch + starts_);
    const int groups = call_.usual_groups(kernel_groups<MarkKernel<Keep>>(call_));
    launch(call_, {"mark", divide_up(marked_.chunks, groups), groups, 0, length_},
           MarkKernel<Keep>{keep, Walk<1>(loops), length_, marked_});
    const int scanning = call_.max_groups(kernel_groups<StartsKernel>(call_));
    launch(call_, {"count", 1, scanning, scanning * int{sizeof(Index)}, marked_.chunks},
           StartsKernel{marked_});
    if (call_.planning()) return count_ = lesser(length_, capacity);

    call_.queue().copy(call_.op(), &count_, marked_.starts + marked_.chunks, sizeof(count_));
    if (call_.on_device()) call_.queue().fence(call_.op());
    if (count_ > capacity) {
      call_.fail(ErrorKind::value, name, " has room for ", capacity, " but the result needs ",
                 count_);
    }
    return count_;
  }

  /// Calls `emit.commit(k, emit.fetch(position))` for the position of mark k, or with its offset in
  /// `emit.walk` if there is one. Only `fetch` should load, and only `commit` store.
  template <class Emit>
  void write(const Emit& emit) const {
    using Kernel = EmitKernel<Emit>;
    if (count_ == 0) return;
    const int groups = call_.usual_groups(kernel_groups<Kernel>(call_));
    launch(call_,
           {"write", divide_up(marked_.tiles, groups), groups,
            groups * Kernel::list_size * int{sizeof(std::uint16_t)}, length_},
           Kernel{emit, marked_});
  }

 private:
  const Call& call_;
  Index length_;
  Index count_ = 0;
  Marked marked_{};
  ScratchLayout layout_;
  Index words_;
  Index before_;
  Index counts_;
  Index starts_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
