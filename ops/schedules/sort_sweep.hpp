// Between the rows of a tensor and a tile of the short sort, in whichever direction is the denser.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/schedules/sort_lines.hpp>
#include <ulpzero/ops/schedules/sort_network.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// One operand.
struct SortSweep {
  Line line;
  Index row_stride;  ///< In bytes.
  bool across;       ///< Whether neighbouring threads take neighbouring rows.
};

/// The part of an operand that belongs to one tile. The low bits of each of the network's sorted
/// words are the position in its row of the element that has that rank.
class TilePart {
 public:
  ULPZERO_KERNEL TilePart(const Network& network, const SortSweep& sweep, Index offset, int rows)
      : network_(network), sweep_(sweep), offset_(offset), rows_(rows) {}

  /// Copies each element to its home. Homes that have none may get `filler`. Ends with a barrier.
  template <class T>
  ULPZERO_KERNEL void stage(Team& team, T* homes, std::type_identity_t<T> filler) const {
    for_batches(team, [&](const Line& line, int count, int number, int hop) {
      T bits[batch];
      for_batch([&](int k) { bits[k] = filler; });
      for_elements<sizeof(T)>(line, count, [&](int k, const auto& element) { bits[k] = element; });
      T* const first = homes + Network::home(number);
      for_batch([&](int k) { first[Network::home(k * hop)] = bits[k]; });
    });
    team.barrier();
  }

  template <class T>
  ULPZERO_KERNEL void unstage(Team& team, const std::uint32_t* words, const T* homes) const {
    store<sizeof(T)>(team, words, [&](int rank, std::uint32_t word) {
      const auto row = static_cast<std::uint32_t>(rank) & ~in_row();
      return homes[Network::home(row | (word & in_row()))];
    });
  }

  ULPZERO_KERNEL void store_positions(Team& team, const std::uint32_t* words) const {
    store<8>(team, words, [&](int /*rank*/, std::uint32_t word) { return word & in_row(); });
  }

 private:
  static constexpr int batch = shapes::Network::batch;

  struct Dimension {
    int extent;
    int log_size;    ///< With the padding.
    int log_number;  ///< Of a step, in the numbers of the tile's elements.
    Index stride;
    int first = 0;  ///< This and the next are for one thread.
    int log_hop = 0;
  };

  [[nodiscard]] ULPZERO_KERNEL std::uint32_t in_row() const { return (1U << network_.log_row) - 1; }

  template <class F>
  ULPZERO_KERNEL static void for_batch(const F& f) {
    ULPZERO_UNROLL
    for (int k = 0; k < batch; ++k) f(k);
  }

  /// Calls f(k, element) for the first `count` of a batch.
  template <int widest, class F>
  ULPZERO_KERNEL static void for_elements(const Line& line, int count, const F& f) {
    with_elements<widest>(line, [&](auto elements) {
      if (count >= batch) return for_batch([&](int k) { f(k, elements[k]); });
      for_batch([&](int k) {
        if (k < count) f(k, elements[k]);
      });
    });
  }

  /// Gives each element f(its number, its word).
  template <int widest, class F>
  ULPZERO_KERNEL void store(Team& team, const std::uint32_t* words, const F& f) const {
    if (sweep_.line.width == 0) return;
    for_batches(team, [&](const Line& line, int count, int number, int hop) {
      const std::uint32_t* const first = words + network_.place(number);
      decltype(f(0, 0)) bits[batch];
      for_batch([&](int k) { bits[k] = f(number + k * hop, first[network_.place(k * hop)]); });
      for_elements<widest>(line, count, [&](int k, auto& element) { assign(element, bits[k]); });
    });
  }

  /// Each thread goes in even steps along one dimension, and calls f(line, count, number, hop) for
  /// a batch of them. They are elements `number + k * hop` of the tile, where the two terms share
  /// no bit. All are within the padded tile, and the first `count` exist.
  template <class F>
  ULPZERO_KERNEL void for_batches(Team& team, const F& f) const {
    const int log_row = network_.log_row;
    const Dimension along{network_.length, log_row, 0, sweep_.line.step};
    const Dimension down{rows_, network_.log_tile - log_row, log_row, sweep_.row_stride};
    each_thread(team, [&](int thread, int threads) {
      Dimension inner = sweep_.across ? down : along;
      Dimension outer = sweep_.across ? along : down;
      const int log_threads = count_trailing_zeros(static_cast<unsigned>(threads));
      inner.log_hop = lesser(inner.log_size, log_threads);
      inner.first = thread & ((1 << inner.log_hop) - 1);
      outer.log_hop = log_threads - inner.log_hop;
      outer.first = thread >> inner.log_hop;
      const bool long_inside = inner.log_size - inner.log_hop >= log2_of<batch>;
      const Dimension run = long_inside ? inner : outer;
      const Dimension rest = long_inside ? outer : inner;

      const int steps = (run.extent - run.first + (1 << run.log_hop) - 1) >> run.log_hop;
      const int hop = 1 << (run.log_hop + run.log_number);
      const Index step = run.stride * (1 << run.log_hop);
      for (int i = rest.first; i < rest.extent; i += 1 << rest.log_hop) {
        Index offset = offset_ + i * rest.stride + run.first * run.stride;
        int number = (i << rest.log_number) + (run.first << run.log_number);
        for (int left = steps; left > 0; left -= batch, offset += batch * step) {
          f(Line{sweep_.line.data + offset, step, sweep_.line.width}, left, number, hop);
          number += batch * hop;
        }
      }
    });
  }

  const Network& network_;
  const SortSweep& sweep_;
  Index offset_;
  int rows_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
