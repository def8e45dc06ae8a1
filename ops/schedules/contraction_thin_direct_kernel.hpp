// The kernel of the direct form of a contraction. It uses no scratch.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/contraction_thin_direct.hpp>
#include <ulpzero/ops/schedules/contraction_thin_slices.hpp>
#include <ulpzero/ops/schedules/folds.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The loops of k, at most: a filter's channels, rows and columns.
inline constexpr int term_loops = 3;
/// A sum over an image has at most 2 to this power chunks, and any other has one.
inline constexpr int image_levels = 5;

struct DirectProblem {
  Walk<6> batch;
  Walk<6> n;
  Items items;
  Index rows;
  int task_rows;
  Move row;
  Move column;
  Move hop;  ///< From one slice of an item to the next.
  Move term[term_loops];
  int terms[term_loops];
  bool same_bias;  ///< There is one, and it is the same for each slice of an item.
  TapAxis y;
  TapAxis x;
  Divider row_tasks;
  Divider item_tasks;
  const Index* cuts;  ///< See Contraction.

  [[nodiscard]] ULPZERO_KERNEL int terms_in(int chunk) const {
    if (this_side == Side::device || cuts == nullptr) return contraction_chunk;
    return static_cast<int>(cuts[chunk + 1] - cuts[chunk]);
  }
};

/// A thread takes `rows` rows of an item at a time. If `checked`, there is an image.
template <class T, int rows, bool checked>
struct DirectKernel {
  using C = Compute<T>;
  using bounds = shapes::DirectProducts<sizeof(C), rows>;
  static constexpr int slices = bounds::slices;
  static_assert(slices <= shapes::most_direct_slices);

  DirectProblem p;
  Results<T> results;
  const T* a;
  const T* b;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const Divider::Result by_rows = p.row_tasks.divide(task);
    const Divider::Result by_items = p.item_tasks.divide(by_rows.quotient);
    const Index first_row = by_rows.remainder * p.task_rows;
    const auto row_count = static_cast<int>(lesser<Index>(p.task_rows, p.rows - first_row));
    const Spot<6> sheet = p.batch.at(by_items.quotient);
    each_thread(team, [&](int thread, int threads) {
      ULPZERO_KEEP_LOOP
      for (int i = 0; i < bounds::items; ++i) {
        const Index number = (by_items.remainder * bounds::items + i) * threads + thread;
        if (number >= p.items.count()) return;
        const Items::Item item = p.items.at(number);
        if (item.left <= 0) continue;
        const Spot<6> column = p.n.at(item.column);
        const auto offset = [&](int operand) {
          return sheet.offset[operand] + column.offset[operand];
        };
        Own own{a + (offset(Contraction::of_a) + first_row * p.row.a),
                loose_pointer(b, offset(Contraction::of_b)),
                results.out + (offset(Contraction::of_out) + first_row * p.row.out),
                results.bias + (offset(Contraction::of_bias) + first_row * p.row.bias),
                {.y = static_cast<int>(sheet.offset[Contraction::of_y]),
                 .x = static_cast<int>(sheet.offset[Contraction::of_x])},
                SliceCoordinates::along(p.column) + Place{.y = column.offset[Contraction::of_y],
                                                          .x = column.offset[Contraction::of_x]}};
        ULPZERO_UNROLL
        for (int s = 0; s < slices; ++s)
          own.count[s] = lesser(item.across, item.left - s * p.items.line());
        ULPZERO_KEEP_LOOP
        for (int row = 0; row < row_count; row += rows) {
          constexpr bool scalar = slice_width == 1;
          const bool usual = scalar || (p.column.b == 1 && p.column.a == 0);
          store(usual ? multiply<true>(own, row, row_count) : multiply<scalar>(own, row, row_count),
                own, row, row_count);
        }
      }
    });
  }

 private:
  /// An item, from the task's first row.
  struct Own {
    const T* a;
    const T* b;  ///< In an image it may lie outside the tensor.
    T* out;
    const T* bias;
    Move sheet;
    SliceCoordinates positions;
    int count[slices] = {};
  };

  struct Sums {
    Slice<C> at[rows][slices];

    ULPZERO_KERNEL void clear() {
      ULPZERO_UNROLL
      for (int i = 0; i < rows * slices; ++i) at[i / slices][i % slices] = Slice<C>(0);
    }
    ULPZERO_KERNEL Sums operator+(const Sums& other) const {
      Sums sums;
      ULPZERO_UNROLL
      for (int i = 0; i < rows * slices; ++i)
        sums.at[i / slices][i % slices] =
            at[i / slices][i % slices] + other.at[i / slices][i % slices];
      return sums;
    }
  };

  /// The terms of the innermost loop of k, which moves along x alone.
  struct Line {
    Move first;
    Slice<std::uint32_t> x[slices];  ///< Far outside where there is no column, or y is outside.
  };

  [[nodiscard]] ULPZERO_KERNEL Line line_at(const Own& own, Move first) const {
    Line line;
    if constexpr (checked) {
      first.b += p.y.locate(first.y);
      ULPZERO_UNROLL
      for (int s = 0; s < slices; ++s) {
        const SliceCoordinates at = own.positions + p.hop * s;
        const SliceMask inside = is_below(at.y + static_cast<std::uint32_t>(first.y), p.y.extent) &&
                                 first_of_slice(own.count[s]);
        line.x[s] = select(inside, at.x, Slice<std::uint32_t>(TapAxis::far));
      }
    }
    line.first = first;
    return line;
  }

  /// Adds `count` terms of a line, from term k on. It is `usual` that along a slice b is contiguous
  /// and a stands still.
  template <bool usual>
  ULPZERO_KERNEL void add_terms(Sums& sums, const Own& own, const int (&row_offsets)[rows],
                                const Line& line, int k, int count) const {
    Slice<C> values[bounds::batch][slices];
    ULPZERO_UNROLL
    for (int i = 0; i < bounds::batch; ++i) {
      if (i > 0 && i >= count) break;
      Move term = line.first + p.term[2] * (k + i);
      if constexpr (checked) term.b += p.x.locate(term.x);
      ULPZERO_UNROLL
      for (int s = 0; s < slices; ++s) {
        const SliceMask mask =
            checked ? is_below(line.x[s] + static_cast<std::uint32_t>(term.x), p.x.extent)
                    : first_of_slice(own.count[s]);
        values[i][s] = read_slice(own.b, term.b + p.hop.b * s, usual ? 1 : p.column.b, mask);
      }
    }
    ULPZERO_UNROLL
    for (int i = 0; i < bounds::batch; ++i) {
      if (i > 0 && i >= count) break;
      ULPZERO_UNROLL
      for (int r = 0; r < rows; ++r) {
        const int offset = row_offsets[r] + line.first.a + p.term[2].a * (k + i);
        const Slice<C> factor = usual || p.column.a == 0 ? Slice<C>(widen(own.a[offset]))
                                                         : read_slice(own.a, offset, p.column.a,
                                                                      first_of_slice(own.count[0]));
        ULPZERO_UNROLL
        for (int s = 0; s < slices; ++s) sums.at[r][s] = fma(factor, values[i][s], sums.at[r][s]);
      }
    }
  }

  template <bool usual>
  [[nodiscard]] ULPZERO_KERNEL Sums multiply(const Own& own, int row, int row_count) const {
    int row_offsets[rows];  // Past the last row, that is done again.
    ULPZERO_UNROLL
    for (int r = 0; r < rows; ++r) row_offsets[r] = p.row.a * lesser(row + r, row_count - 1);
    Sums sums;
    sums.clear();
    Sums waiting[image_levels];
    const auto level = [&](int i) -> Sums& { return waiting[i]; };
    int chunks = 0;
    int left = p.terms_in(0);

    ULPZERO_KEEP_LOOP
    for (int i = 0; i < p.terms[0]; ++i) {
      ULPZERO_KEEP_LOOP
      for (int j = 0; j < p.terms[1]; ++j) {
        const Line line = line_at(own, own.sheet + p.term[0] * i + p.term[1] * j);
        ULPZERO_KEEP_LOOP
        for (int k = 0; k < p.terms[2];) {
          if (checked && left == 0) [[unlikely]] {
            count_in<Add<C>>(sums, chunks++, false, level);
            sums.clear();
            left = p.terms_in(chunks);
          }
          const int end = checked ? lesser(p.terms[2], k + left) : p.terms[2];
          left -= end - k;
          ULPZERO_KEEP_LOOP
          for (; k < end; k += bounds::batch)
            add_terms<usual>(sums, own, row_offsets, line, k, end - k);
          k = end;
        }
      }
    }
    if (chunks > 0) sums = count_in<Add<C>>(sums, chunks, true, level);
    return sums;
  }

  ULPZERO_KERNEL void store(Sums sums, const Own& own, int row, int row_count) const {
    ULPZERO_IN_REGISTERS
    for (int r = 0; r < rows; ++r) {
      if (r > 0 && row + r >= row_count) break;
      const Move at = p.row * (row + r);
      Slice<C>(&values)[slices] = sums.at[r];
      if (p.same_bias) {
        const Slice<C> bias = p.column.bias == 0 ? Slice<C>(widen(own.bias[at.bias]))
                                                 : read_slice(own.bias, at.bias, p.column.bias,
                                                              first_of_slice(own.count[0]));
        for (Slice<C>& value : values) value = value + bias;
      } else if (results.bias != nullptr) {
        ULPZERO_UNROLL
        for (int s = 0; s < slices; ++s) {
          values[s] = values[s] + read_slice(own.bias, at.bias + p.hop.bias * s, p.column.bias,
                                             first_of_slice(own.count[s]));
        }
      }
      ULPZERO_UNROLL
      for (int s = 0; s < slices; ++s) {
        if (own.count[s] > 0)
          write_slice(own.out, at.out + p.hop.out * s, p.column.out, own.count[s], values[s]);
      }
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
