// The kernel of the tiled form. For each tile it tabulates where the lines and the terms are, has
// the backend's multiplier run the chains of each chunk, and joins those by the sum tree.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ulpzero/backends/products.hpp>
#include <ulpzero/ops/schedules/contraction_places.hpp>
#include <ulpzero/ops/schedules/contraction_tile_plan.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Numbers the tiles down bands of a few rows, so that those in flight share both their factors.
class TileOrder {
 public:
  struct Item {
    Index run;
    Index batch;
    Index row;  ///< Of tiles.
    Index column;
  };

  TileOrder() = default;
  TileOrder(Index batches, Index down, Index across)
      : batches_(batches),
        tiles_(down * across),
        band_(band_rows * across),
        last_rows_((down - 1) % band_rows + 1),
        last_band_((down - 1) / band_rows) {}

  [[nodiscard]] ULPZERO_FN Item at(Index item) const {
    const Divider::Result tile = tiles_.divide(item);
    const Divider::Result batch = batches_.divide(tile.quotient);
    const Divider::Result band = band_.divide(tile.remainder);
    const Divider::Result row =
        band.quotient == last_band_
            ? last_rows_.divide(band.remainder)
            : Divider::Result{band.remainder / band_rows, band.remainder % band_rows};
    return {batch.quotient, batch.remainder, band.quotient * band_rows + row.remainder,
            row.quotient};
  }

 private:
  static constexpr Index band_rows = 16;

  Divider batches_;
  Divider tiles_;
  Divider band_;
  Divider last_rows_;
  Index last_band_;
};

/// Stores sums as results, or as the totals of runs, which have the compute type.
template <class T>
struct TileOutput {
  using C = Compute<T>;

  Results<T> results;
  bool totals;

  [[nodiscard]] ULPZERO_KERNEL C biased(C sum, Index at) const {
    return results.bias != nullptr ? sum + widen(results.bias[at]) : sum;
  }

  ULPZERO_KERNEL void store(Index at, C value) const {
    if (sizeof(T) < sizeof(C) && totals) {
      reinterpret_cast<C*>(results.out)[at] = value;
    } else {
      results.out[at] = narrow<T>(value);
    }
  }

  /// Both, for consecutive sums whose biases are 0 or 1 apart.
  template <int pack>
  ULPZERO_KERNEL void finish(Index at, PackOf<C, pack> sums, Index bias_at, int bias_step) const {
    using Bits = Unsigned<sizeof(T)>;
    if (results.bias != nullptr) {
      const T* const bias = results.bias + bias_at;
      sums = sums + (bias_step == 0 ? PackOf<C, pack>(widen(*bias))
                                    : load_pack<T, pack>(reinterpret_cast<const Bits*>(bias)));
    }
    if (sizeof(T) < sizeof(C) && totals) {
      store_pack<C, pack>(reinterpret_cast<Word<C>*>(results.out) + at, sums);
    } else {
      store_pack<T, pack>(reinterpret_cast<Bits*>(results.out) + at, sums);
    }
  }
};

template <class T, class Shape>
class TileKernel {
  using Engine = Multiplier<T, Shape>;
  static_assert(contraction_chunk % Shape::page == 0 && Shape::lead < Shape::page);

 public:
  using bounds = Shape;

  TileKernel() = default;
  /// If there are several runs, the problem's output is their totals.
  TileKernel(const Contraction& problem, const TileCut& cut, const Factor& a, const Factor& b,
             std::byte* memory)
      : places_(problem),
        order_(places_.batches, divide_up(places_.rows, cut.rows),
               divide_up(places_.columns, cut.columns)),
        cut_(cut),
        a_(a),
        b_(b),
        a_data_(static_cast<const T*>(problem.a)),
        b_data_(static_cast<const T*>(problem.b)),
        output_{Results<T>(problem), cut.runs > 1},
        memory_(memory),
        task_bytes_(Engine::memory_bytes(cut.rows, cut.columns, cut.levels)),
        y_shift_(remainder_shift(places_.image.y.step.divisor())),
        x_shift_(remainder_shift(places_.image.x.step.divisor())),
        by_rows_(stores_by_rows(problem)),
        cuts_(problem.cuts.data()),
        nominal_terms_(count_chunks(problem) * contraction_chunk) {}

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    Engine engine(team, a_, b_, memory_ + task * task_bytes_);
    for (Index number = task; number < cut_.items; number += cut_.tasks) {
      const TileOrder::Item item = order_.at(number);
      const auto rows =
          static_cast<int>(lesser<Index>(places_.rows - item.row * cut_.rows, cut_.rows));
      const auto columns = static_cast<int>(
          lesser<Index>(places_.columns - item.column * cut_.columns, cut_.columns));
      const Index first = item.run * contraction_chunk << cut_.levels;
      const Index end = lesser(first + (contraction_chunk << cut_.levels),
                               has_cuts() ? nominal_terms_ : places_.terms);
      tabulate_lines(team, engine.tables(), item, rows, columns);
      if constexpr (Shape::lead > 0) tabulate_terms(team, engine.tables(), first, end);
      engine.start(team, rows, columns);
      sum_run(team, engine, first, end);
      engine.drain(team, rows, columns, by_rows_, output_);
    }
  }

 private:
  /// If so, terms are numbered as if each chunk were full, until they are tabulated.
  [[nodiscard]] ULPZERO_KERNEL bool has_cuts() const {
    return this_side == Side::host && cuts_ != nullptr;
  }

  /// The totals of whole subtrees wait at their levels, like the digits of a binary counter.
  ULPZERO_KERNEL void sum_run(Team& team, Engine& engine, Index first, Index end) const {
    constexpr int chunk = contraction_chunk;
    for (Index start = first;; start += chunk) {
      const auto left = static_cast<int>(lesser<Index>(end - start, 2 * chunk));
      const Index from = has_cuts() ? cuts_[start / chunk] : start;
      const Index limit = has_cuts() ? cuts_[start / chunk + 1] : end;
      const int terms = has_cuts() ? static_cast<int>(limit - from) : lesser(left, int{chunk});
      engine.clear(team);
      ULPZERO_KEEP_LOOP
      for (int k = 0; k < terms;) {
        const int ahead = k + Shape::lead;
        const int in_page = ahead & (Shape::page - 1);
        if (in_page == 0 && engine.reads_page(left - ahead)) {
          tabulate_terms(team, engine.tables(), from + ahead, limit);
        }
        const int next = lesser(k + Shape::page - in_page, terms);
        engine.multiply(team, k, next, left);
        k = next;
      }

      // The last chunk joins all that wait, and any other those up to the first free level.
      const bool last = left <= chunk;
      const auto waiting = static_cast<std::uint64_t>(start - first) / chunk;
      int level = 0;
      ULPZERO_KEEP_LOOP
      for (auto joined = last ? waiting : waiting & ~(waiting + 1); joined != 0; joined >>= 1) {
        if ((joined & 1) != 0) engine.add(team, level);
        ++level;
      }
      if (last) return;
      engine.keep(team, level);
    }
  }

  /// Calls put(i, at(first + i)) for each i below `count`, and on a GPU with the last of those
  /// places for the rest of a table of this size. `step` and `line` describe the innermost loop.
  template <int size, class At, class Put>
  ULPZERO_KERNEL static void tabulate(Team& team, Index first, int count, const Place& step,
                                      Index line, const At& at, const Put& put) {
    if constexpr (Shape::whole_tables) {
      share_out(team, size, [&](int i) { put(i, at(first + lesser(i, count - 1))); });
    } else {
      Index run = line - first % line;
      for (int i = 0; i < count; run = line) {
        Place place = at(first + i);
        const auto end = static_cast<int>(lesser<Index>(i + run, count));
        put(i, place);
        while (++i < end) put(i, place = place + step);
      }
    }
  }

  ULPZERO_KERNEL void tabulate_lines(Team& team, ProductTables<Shape>& tables,
                                     const TileOrder::Item& item, int rows, int columns) const {
    const Place batch = places_.batch(item.batch);
    const Index out = batch.out + item.run * places_.batches * places_.rows * places_.columns;
    tabulate<Shape::rows>(
        team, item.row * cut_.rows, rows, places_.m_step(), places_.m_line(),
        [&](Index i) { return places_.m(i); },
        [&](int i, const Place& row) {
          tables.rows[i] = {address_of(a_data_, batch.a + row.a), 0, 0};
          tables.row_targets[i] = {out + row.out, batch.bias + row.bias};
        });
    tabulate<Shape::columns>(
        team, item.column * cut_.columns, columns, places_.n_step(), places_.n_line(),
        [&](Index i) { return places_.n(i); },
        [&](int i, const Place& column) {
          tables.columns[i] = source_in_b(address_of(b_data_, 0), batch + column, 1);
          tables.column_targets[i] = {column.out, column.bias};
        });
  }

  /// A page of terms, and a barrier. Those from `end` on are outside.
  ULPZERO_KERNEL void tabulate_terms(Team& team, ProductTables<Shape>& tables, Index first,
                                     Index end) const {
    const auto count = static_cast<int>(lesser<Index>(end - first, Shape::page));
    tabulate<Shape::page>(
        team, first, count, places_.k_step(), places_.k_line(),
        [&](Index i) { return places_.k(i); },
        [&](int i, const Place& term) {
          const std::uint32_t beyond = Shape::whole_tables && i >= count ? Source::outside : 0;
          Source source = source_in_b(0, term, -1);
          source.y += beyond;
          tables.a_terms[i] = {static_cast<std::uintptr_t>(term.a) * sizeof(T), beyond, 0};
          tables.b_terms[i] = source;
        });
    team.barrier();
  }

  /// Under a step, a line's coordinate is rounded down to a position (`sign` is 1), and a term's up
  /// (-1). Their sum names a position if they moved equally far. So each keeps that distance in its
  /// upper bits, where the two cancel or else put the sum outside.
  [[nodiscard]] ULPZERO_KERNEL Source source_in_b(std::uintptr_t base, const Place& place,
                                                  int sign) const {
    Source source{base + static_cast<std::uintptr_t>(place.b) * sizeof(T),
                  static_cast<std::uint32_t>(place.y), static_cast<std::uint32_t>(place.x)};
    if (places_.image.plain) return source;
    const auto round = [&](const ImageMap::Axis& axis, Index coordinate, int shift) {
      constexpr Index lift = Index{1} << 30;  // A Divider takes nothing negative.
      const Divider::Result split =
          axis.step.divide(sign * coordinate + lift * axis.step.divisor());
      const Index position = sign * (split.quotient - lift);
      source.address += static_cast<std::uintptr_t>(position) *
                        static_cast<std::uintptr_t>(axis.stride) * sizeof(T);
      return static_cast<std::uint32_t>(position + sign * (split.remainder << shift));
    };
    source.y = round(places_.image.y, place.y, y_shift_);
    source.x = round(places_.image.x, place.x, x_shift_);
    return source;
  }

  Places places_;
  TileOrder order_;
  TileCut cut_;
  Factor a_;
  Factor b_;
  const T* a_data_;
  const T* b_data_;
  TileOutput<T> output_;
  std::byte* memory_;
  Index task_bytes_;
  int y_shift_;
  int x_shift_;
  bool by_rows_;
  const Index* cuts_;
  Index nominal_terms_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
