// Rows that fit a team's scratch are read once and written once. In between, the network sorts
// words that hold some bits of a key above the element's rank in its row. No two are equal, so that
// is stable, and rounds from the lowest bits of the keys to the highest sort keys of any width.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <ulpzero/ops/schedules/sort_key.hpp>
#include <ulpzero/ops/schedules/sort_lines.hpp>
#include <ulpzero/ops/schedules/sort_network.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// The sizes of a team's scratch.
struct TileLayout {
  Network network;
  int rounds;
  int element_bytes;  ///< The keys wait in scratch, and then the values in their place.

  TileLayout() = default;
  TileLayout(const SortRows& rows, int log_tile)
      : network(log2_up(rows.length), log_tile),
        rounds(static_cast<int>(divide_up(Index{8} * size_of(rows.dtype), 32 - network.log_row))),
        element_bytes(std::max({4, size_of(rows.dtype), rows.line[SortRows::values_in].width})) {}

  static int least_log_tile(const SortRows& rows) {
    return greater(log2_up(rows.length), Network::log_slots + Network::log_lanes);
  }

  /// Where an element waits. Lanes read down their columns, so each of those is padded.
  template <class V>
  [[nodiscard]] ULPZERO_KERNEL V home(const V& element) const {
    if constexpr (shapes::Network::skew == 0) return element;
    return element + (element >> network.log_column);
  }

  [[nodiscard]] ULPZERO_FN int words_at() const {
    const int elements = 1 << network.log_tile;
    return (elements + shapes::Network::skew * (elements >> network.log_column)) * element_bytes;
  }
  [[nodiscard]] ULPZERO_FN int orders_at() const { return words_at() + 4 * network.size(); }
  [[nodiscard]] int bytes() const {
    return orders_at() + 2 * network.size() * lesser(rounds - 1, 2);
  }
};

/// How the threads go over one operand's part of a tile. Neighbours differ in the inner dimension.
struct Sweep {
  Line line;
  Index row_stride;  ///< In elements.
  bool across;       ///< Whether the inner dimension is that of the rows.
};

template <class W>
struct ShortKernel {
  using bounds = shapes::Network;
  using Words = Network::Words;
  /// The walk's last operand: the number of a tile's first row in its line of rows.
  static constexpr int first_row = SortRows::operands;

  TileLayout layout;
  SortKey<W> key_of;
  Sweep sweep[SortRows::operands];
  Walk<SortRows::operands + 1> tiles;
  Index rows_in_line;
  int length;
  Alarm unless;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless)) return;
    const Spot<SortRows::operands + 1> spot = tiles.at(task);
    const Network& network = layout.network;
    const auto rows = static_cast<int>(lesser<Index>(rows_in_line - spot.offset[first_row],
                                                     1 << (network.log_tile - network.log_row)));
    const auto part = [&](int operand) {
      Part result{sweep[operand], rows};
      result.line.data += spot.offset[operand];
      return result;
    };
    auto* const keys = reinterpret_cast<W*>(team.scratch);
    auto* const words = reinterpret_cast<std::uint32_t*>(team.scratch + layout.words_at());

    stage(team, part(SortRows::keys_in), keys);
    find_sources(team, keys, words);
    unstage(team, part(SortRows::keys_out), words, keys);
    const int value_bytes = sweep[SortRows::values_in].line.width;
    if (value_bytes == 0) {
      const std::uint32_t in_row = (1U << network.log_row) - 1;
      store<8>(team, part(SortRows::values_out), words,
               [&](std::uint32_t source) { return source & in_row; });
    } else if (value_bytes > int{sizeof(W)}) {
      carry<std::uint64_t>(team, part(SortRows::values_in), part(SortRows::values_out), words);
    } else {
      carry<W>(team, part(SortRows::values_in), part(SortRows::values_out), words);
    }
    team.barrier();
  }

 private:
  struct Part : Sweep {
    int rows;
  };

  /// Leaves at the place of each rank the number of the element that has it.
  ULPZERO_KERNEL void find_sources(Team& team, const W* keys, std::uint32_t* words) const {
    const Network& network = layout.network;
    const Words in_row((1U << network.log_row) - 1);
    // The same map as the last round left it, and as the one before did.
    auto* const orders = reinterpret_cast<std::uint16_t*>(team.scratch + layout.orders_at());
    const auto order = [&](int round) { return orders + (round % 2 == 0 ? network.size() : 0); };
    const auto source = [&](int round, int place, const Words& ranks) {
      const Words before = (ranks & ~in_row) | (read_lanes(words + place) & in_row);
      return round == 1 ? before : pick_lanes(order(round - 1), network.place(before));
    };

    ULPZERO_KEEP_LOOP
    for (int round = 0; round < layout.rounds; ++round) {
      const int shift = round * (32 - network.log_row);
      network.sort(team, words, [&](int place, const Words& ranks) {
        Words element = ranks;
        if (round > 0) {
          element = source(round, place, ranks);
          write_lanes(order(round) + place, element);
        }
        const Words digit =
            convert<std::uint32_t>(key_of(pick_lanes(keys, layout.home(element))) >> shift);
        const Words rank = ranks & in_row;
        // The padding stays at the end of its row.
        return select(reinterpret<int>(rank) < length, (digit << network.log_row) | rank,
                      Words(~0U));
      });
    }
    network.for_slots(team, [&](int place, const Words& ranks) {
      write_lanes(words + place, source(layout.rounds, place, ranks));
    });
    team.barrier();
  }

  template <class T>
  ULPZERO_KERNEL void carry(Team& team, const Part& in, const Part& out,
                            const std::uint32_t* words) const {
    auto* const values = reinterpret_cast<T*>(team.scratch);
    team.barrier();
    stage(team, in, values);
    unstage(team, out, words, values);
  }

  template <class T>
  ULPZERO_KERNEL void stage(Team& team, const Part& in, T* homes) const {
    with_elements<sizeof(T)>(in.line, [&](auto elements) {
      for_elements(
          team, in, elements.data, [](std::uint32_t /*number*/, auto element) { return *element; },
          [&](std::uint32_t number, auto /*element*/, T bits) {
            homes[layout.home(number)] = bits;
          });
    });
    team.barrier();
  }

  template <class T>
  ULPZERO_KERNEL void unstage(Team& team, const Part& out, const std::uint32_t* words,
                              const T* homes) const {
    store<sizeof(T)>(team, out, words,
                     [&](std::uint32_t source) { return homes[layout.home(source)]; });
  }

  /// Gives each element of the output f(the number of the element that has its rank).
  template <int widest, class F>
  ULPZERO_KERNEL void store(Team& team, const Part& out, const std::uint32_t* words,
                            const F& f) const {
    with_elements<widest>(out.line, [&](auto elements) {
      for_elements(
          team, out, elements.data,
          [&](std::uint32_t rank, auto /*element*/) {
            return f(words[layout.network.place(rank)]);
          },
          [](std::uint32_t /*rank*/, auto element, auto bits) { assign(*element, bits); });
    });
  }

  /// Calls commit(number, address, fetch(number, address)) for each element of the part. A thread
  /// goes in even steps along one dimension, and fetches a batch before it commits any of it.
  template <class T, class Fetch, class Commit>
  ULPZERO_KERNEL void for_elements(Team& team, const Part& part, T* data, const Fetch& fetch,
                                   const Commit& commit) const {
    struct Dimension {
      int extent;
      int log_size;    ///< With the padding.
      int log_number;  ///< Of a step, in the numbers of elements.
      Index stride;
      int first = 0;
      int log_hop = 0;
    };
    const Network& network = layout.network;
    const Dimension along{length, network.log_row, 0, part.line.step};
    const Dimension down{part.rows, network.log_tile - network.log_row, network.log_row,
                         part.row_stride};
    each_thread(team, [&](int thread, int threads) {
      Dimension inner = part.across ? down : along;
      Dimension outer = part.across ? along : down;
      const int log_threads = count_trailing_zeros(static_cast<unsigned>(threads));
      inner.log_hop = lesser(inner.log_size, log_threads);
      inner.first = thread & ((1 << inner.log_hop) - 1);
      outer.log_hop = log_threads - inner.log_hop;
      outer.first = thread >> inner.log_hop;
      const bool long_inside = inner.log_size - inner.log_hop >= log2_of<bounds::run>;
      const Dimension run = long_inside ? inner : outer;
      const Dimension rest = long_inside ? outer : inner;

      const int count = (run.extent - run.first + (1 << run.log_hop) - 1) >> run.log_hop;
      const std::uint32_t hop = 1U << (run.log_hop + run.log_number);
      const Index stride = run.stride * (1 << run.log_hop);
      if (count <= 0) return;
      ULPZERO_KEEP_LOOP
      for (int i = rest.first; i < rest.extent; i += 1 << rest.log_hop) {
        T* const start = data + (i * rest.stride + run.first * run.stride);
        const auto number =
            static_cast<std::uint32_t>((i << rest.log_number) + (run.first << run.log_number));
        for (int done = 0; done < count; done += bounds::batch) {
          const auto for_batch = [&](const auto& f) {
            ULPZERO_UNROLL
            for (int k = 0; k < bounds::batch; ++k) {
              const int n = done + k;
              if (n < count) f(k, number + static_cast<std::uint32_t>(n) * hop, start + n * stride);
            }
          };
          decltype(fetch(number, start)) fetched[bounds::batch] = {};
          for_batch([&](int k, std::uint32_t n, T* element) { fetched[k] = fetch(n, element); });
          for_batch([&](int k, std::uint32_t n, T* element) { commit(n, element, fetched[k]); });
        }
      }
    });
  }
};

/// Takes out the loop whose rows share tiles: the densest that fills one, or else the longest.
Loop take_line(Loops& loops, Index rows_in_tile) {
  if (loops.size() == 0) return {};
  Loop* best = loops.end() - 1;
  for (Loop* loop = best; loop != loops.begin() && best->extent < rows_in_tile;) {
    if ((--loop)->extent > best->extent) best = loop;
  }
  std::rotate(best, best + 1, loops.end());
  return loops.pop();
}

template <class W>
void sort_short(const Call& call, const SortRows& rows) {
  using Kernel = ShortKernel<W>;
  const int log_row = log2_up(rows.length);
  Loops loops = rows.rows;
  const Loop line = take_line(loops, shapes::Network::tile >> log_row);
  // A tile grows while it has rows to take, and leaves every unit some work.
  int log_tile = TileLayout::least_log_tile(rows);
  while ((2 << log_tile) <= shapes::Network::tile && (line.extent << log_row) > (1 << log_tile) &&
         (rows.rows.iterations() >> (log_tile - log_row)) > call.limits().units &&
         TileLayout(rows, log_tile + 1).bytes() <= call.limits().team_scratch) {
    ++log_tile;
  }
  const Index rows_in_tile = lesser(Index{1} << (log_tile - log_row), line.extent);

  Kernel kernel{.layout = TileLayout(rows, log_tile),
                .key_of = SortKey<W>(rows.dtype, rows.descending),
                .sweep = {},
                .tiles = {},
                .rows_in_line = line.extent,
                .length = static_cast<int>(rows.length),
                .unless = rows.unless};
  Loop tiles{divide_up(line.extent, rows_in_tile)};
  tiles.stride[Kernel::first_row] = rows_in_tile;
  for (int operand = 0; operand < SortRows::operands; ++operand) {
    const Line& elements = rows.line[operand];
    const Index row_stride = line.stride[operand] / greater(elements.width, 1);
    kernel.sweep[operand] = {elements, row_stride,
                             row_stride != 0 && std::abs(row_stride) < std::abs(elements.step)};
    tiles.stride[operand] = line.stride[operand] * rows_in_tile;
  }
  loops.push(tiles);
  loops.sort_by_stride(SortRows::keys_in);
  kernel.tiles = Walk<SortRows::operands + 1>(loops);

  const auto groups = static_cast<int>(power_of_two_down(
      lesser(kernel.layout.network.batches(), call.max_groups(kernel_groups<Kernel>(call)))));
  launch(call,
         {"sort_rows", loops.iterations(), groups, kernel.layout.bytes(),
          rows.rows.iterations() * rows.length},
         kernel);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
bool ShortSortKernels<this_side>::suits(const Call& call, const SortRows& rows) {
  return rows.length <= shapes::Network::longest &&
         TileLayout(rows, TileLayout::least_log_tile(rows)).bytes() <= call.limits().team_scratch;
}

template <>
void ShortSortKernels<this_side>::sort(const Call& call, const SortRows& rows) {
  (size_of(rows.dtype) == 8 ? sort_short<std::uint64_t> : sort_short<std::uint32_t>)(call, rows);
}

}  // namespace ulpzero::detail
