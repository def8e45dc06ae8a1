// How a team of one thread moves the tiles of a staged contraction: in runs of an innermost loop,
// which it copies, or turns if they are terms.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

#include <ulpzero/ops/schedules/contraction_thin_slices.hpp>
#include <ulpzero/ops/schedules/contraction_thin_tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class T>
class SerialMover {
 public:
  using C = Compute<T>;

  ULPZERO_KERNEL SerialMover(Team& team, const StagedProblem<T>& problem, const StagedTile& tile)
      : team_(team), problem_(problem), plan_(problem.plan), places_(problem.places), tile_(tile) {
    // What is left in scratch could be subnormal, and slow the sums that are never stored.
    const int across = plan_.sheet_slices ? tile.sheets : tile.columns;
    if (tile.rows < plan_.unit_rows * plan_.units_down.divisor() || across % slice_width != 0)
      std::fill(start_of(panel_a), start_of(panel_sums), C{0});
  }

  ULPZERO_KERNEL StepOperands<C> stage(int step, int depth) const {
    const bool sheets = plan_.sheet_slices;
    const bool turns_a = plan_.panels[panel_a].closest == by_term && sheets;
    turns_a ? turn<panel_a>(step, depth) : copy<panel_a>(step, depth);
    const bool turns_b = plan_.panels[panel_b].closest == by_term;
    if (plan_.b_in_place) return in_place(step, turns_b);
    turns_b ? turn<panel_b>(step, depth) : copy<panel_b>(step, depth);
    return problem_.in_panels(team_.scratch);
  }

  ULPZERO_KERNEL void store() const {
    const int* const pitch = plan_.panels[panel_sums].pitch;
    const bool sheets = plan_.sheet_slices;
    const int across = sheets ? tile_.sheets : tile_.columns;
    const Place step = sheets ? places_.batch_step() : places_.n_step();
    for (int done = 0, count = 0; done < across; done += count) {
      const Divider::Result number = sheet_number(sheets ? done : 0);
      const Index column = tile_.first_column + (sheets ? 0 : done);
      count = upto(across - done,
                   sheets ? places_.batch_left(number.remainder) : places_.n_left(column));
      const Place sheet = problem_.sheet(number);
      for (int j = 0; j < (sheets ? tile_.columns : 1); ++j) {
        const Place top = sheet + places_.n(column + j);
        for (int i = 0; i < tile_.rows; ++i) {
          const Place row = places_.m(tile_.first_row + i);
          store_run(start_of(panel_sums) + i * pitch[by_row] + j * pitch[by_column] + done,
                    {.out = top.out + row.out, .bias = top.bias + row.bias}, step, count);
        }
      }
    }
  }

 private:
  /// The part of a Place that one operand needs.
  struct Cursor {
    Index offset;
    Index y;
    Index x;

    ULPZERO_KERNEL Cursor operator+(const Cursor& other) const {
      return {offset + other.offset, y + other.y, x + other.x};
    }
    ULPZERO_KERNEL Cursor operator*(Index times) const {
      return {offset * times, y * times, x * times};
    }
  };

  /// The terms of a step in one sheet.
  struct TermRuns {
    int count;
    Cursor start[most_term_runs];
    int length[most_term_runs];
  };

  template <Panel panel>
  ULPZERO_KERNEL static Cursor in(const Place& at) {
    return panel == panel_a ? Cursor{at.a, 0, 0} : Cursor{at.b, at.y, at.x};
  }

  [[nodiscard]] ULPZERO_KERNEL C* start_of(Panel panel) const {
    return reinterpret_cast<C*>(team_.scratch + plan_.panels[panel].start);
  }
  [[nodiscard]] ULPZERO_KERNEL Divider::Result sheet_number(int i) const {
    return plan_.batches.divide(tile_.first_sheet + i);
  }
  template <Panel panel>
  [[nodiscard]] ULPZERO_KERNEL Cursor line(int i) const {
    return in<panel>(panel == panel_a ? places_.m(tile_.first_row + i)
                                      : places_.n(tile_.first_column + i));
  }

  /// From the terms of this step to those that are read next, if they are evenly spaced.
  template <Panel panel>
  [[nodiscard]] ULPZERO_KERNEL Index ahead(int step) const {
    const bool last = step + plan_.depth >= tile_.terms && places_.batches == 1;
    return (plan_.depth + (last ? (plan_.sheets - 1) * contraction_chunk : 0)) *
           in<panel>(places_.k_step()).offset;
  }

  [[nodiscard]] ULPZERO_KERNEL StepOperands<C> in_place(int step, bool turned) const {
    const Divider::Result number = sheet_number(0);
    const Index column = places_.n_step().b;
    const Index term = places_.k_step().b;
    const Index offset = places_.batch(number.remainder).b + tile_.first_column * column +
                         (plan_.first_term_of(number.quotient) + step) * term;
    // Further along the same runs if they are long, and else in the next ones.
    const Index far = shapes::product_look_ahead / sizeof(C);
    const Index ahead = turned ? (places_.terms > 4 * far ? far : 4 * slice_width * column)
                               : (tile_.columns > 4 * far ? far : plan_.depth * term);
    return {start_of(panel_a),
            reinterpret_cast<const C*>(problem_.operands[panel_b] + offset),
            static_cast<int>(column),
            static_cast<int>(term),
            turned,
            ahead};
  }

  ULPZERO_KERNEL void store_run(const C* from, const Place& first, const Place& step,
                                int count) const {
    const Results<T>& results = problem_.results;
    if (problem_.totals != nullptr) {
      for (int i = 0; i < count; ++i) problem_.totals[first.out + i * step.out] = from[i];
      return;
    }
    for (int i = 0; i < count; i += slice_width) {
      Slice<C> sums = staged_slice(from + i);
      if (results.bias != nullptr)
        sums = sums + read_slice(results.bias, first.bias + i * step.bias, step.bias,
                                 first_of_slice(count - i));
      write_slice(results.out, first.out + i * step.out, step.out, count - i, sums);
    }
  }

  /// It may write up to a slice past the end.
  template <Panel panel>
  ULPZERO_KERNEL void read_run(C* to, const Cursor& at, const Cursor& step, int count,
                               Index ahead) const {
    const T* const data = problem_.operands[panel];
    const ImageMap& image = places_.image;
    if (panel == panel_a || !image.present) {
      int i = 0;
      for (; step.offset == 1 && i + slice_width <= count; i += slice_width) {
        prefetch(data, at.offset + i + ahead, 1);
        stage_slice(to + i, whole_slice(data + (at.offset + i)));
      }
      for (; i < count; i += slice_width)
        stage_slice(to + i, read_slice(data, at.offset + i * step.offset, step.offset,
                                       first_of_slice(count - i)));
    } else if (image.plain) {
      SliceCoordinates next = SliceCoordinates::along(step) + at;
      for (int i = 0; i < count; i += slice_width, next = next + step * slice_width) {
        const SliceMask mask = next.inside(image) && first_of_slice(count - i);
        stage_slice(to + i, read_slice(data, at.offset + i * step.offset, step.offset, mask));
      }
    } else {
      for (int i = 0; i < count; ++i) {
        const Cursor here = at + step * i;
        const Index offset = image.find(here.offset, here.y, here.x);
        to[i] = offset == nowhere ? C{0} : widen(data[offset]);
      }
    }
  }

  /// For a panel that is contiguous in scratch along its runs. Its sheets are of one chunk.
  template <Panel panel>
  ULPZERO_KERNEL void copy(int step, int depth) const {
    const int* const pitch = plan_.panels[panel].pitch;
    const int along = plan_.panels[panel].closest;
    const Divider::Result number = sheet_number(0);
    const Index term = plan_.first_term_of(number.quotient) + step;
    const Index later = ahead<panel>(step);
    const Index first_line = panel == panel_a ? tile_.first_row : tile_.first_column;
    const Place line_step = panel == panel_a ? places_.m_step() : places_.n_step();
    const Cursor stride = along == by_sheet  ? in<panel>(places_.batch_step())
                          : along == by_line ? in<panel>(line_step)
                                             : in<panel>(places_.k_step());

    int counts[] = {tile_.sheets, panel == panel_a ? tile_.rows : tile_.columns, depth};
    const int length = std::exchange(counts[along], 1);
    int first[3] = {};
    for (int count = 0; first[along] < length; first[along] += count) {
      const Index batch = number.remainder + first[by_sheet];
      const Index line_number = first_line + first[by_line];
      count = upto(length - first[along], along == by_sheet  ? places_.batch_left(batch)
                                          : along == by_term ? places_.k_left(term + first[by_term])
                                          : panel == panel_a ? places_.m_left(line_number)
                                                             : places_.n_left(line_number));
      const Cursor sheet = in<panel>(places_.batch(batch));
      for (int k = 0; k < counts[by_term]; ++k) {
        const Cursor top = sheet + in<panel>(places_.k(term + first[by_term] + k));
        for (int i = 0; i < counts[by_line]; ++i) {
          read_run<panel>(start_of(panel) + k * pitch[by_term] + i * pitch[by_line] + first[along],
                          top + line<panel>(first[by_line] + i), stride, count, later);
        }
      }
    }
  }

  template <Panel panel>
  ULPZERO_KERNEL void find_runs(TermRuns& runs, int sheet, int step, int depth) const {
    const Divider::Result number = sheet_number(sheet);
    const Cursor top = in<panel>(places_.batch(number.remainder));
    const Index term = plan_.first_term_of(number.quotient) + step;
    runs.count = 0;
    for (int done = 0; done < depth; done += runs.length[runs.count++]) {
      runs.start[runs.count] = top + in<panel>(places_.k(term + done));
      runs.length[runs.count] =
          upto(depth - done, done == 0 ? places_.k_left(term) : places_.k_line());
    }
  }

  /// Takes the terms of a slice of sheets or of columns at a time.
  template <Panel panel>
  ULPZERO_KERNEL void turn(int step, int depth) const {
    const int* const pitch = plan_.panels[panel].pitch;
    const bool sheets = plan_.sheet_slices;
    const int lines = panel == panel_a ? tile_.rows : tile_.columns;
    const int across = sheets ? tile_.sheets : lines;
    const Index later = ahead<panel>(step);
    const Cursor stride = in<panel>(places_.k_step());
    const bool ready =
        std::is_same_v<T, C> && stride.offset == 1 && (panel == panel_a || !places_.image.present);
    alignas(64)
        C gathered[slice_width][shapes::StagedProducts<sizeof(C)>::most_depth + slice_width];
    TermRuns runs[slice_width];

    const auto terms_of = [&](const TermRuns& own, const Cursor& at, C* room) -> const C* {
      if (ready && own.count == 1)
        return reinterpret_cast<const C*>(problem_.operands[panel] +
                                          (own.start[0].offset + at.offset));
      for (int r = 0, done = 0; r < own.count; done += own.length[r++])
        read_run<panel>(room + done, own.start[r] + at, stride, own.length[r], later);
      return room;
    };
    if (!sheets) find_runs<panel>(runs[0], 0, step, depth);
    for (int first = 0; first < across; first += slice_width) {
      const int count = lesser(across - first, slice_width);
      for (int lane = 0; sheets && lane < count; ++lane)
        find_runs<panel>(runs[lane], first + lane, step, depth);
      for (int i = 0; i < (sheets ? lines : 1); ++i) {
        const C* rows[slice_width];
        Cursor at = line<panel>(sheets ? i : first);
        ULPZERO_KEEP_LOOP
        for (int lane = 0; lane < slice_width; ++lane) {
          if (!sheets && lane > 0 && lane < count) at = line<panel>(first + lane);
          rows[lane] =
              lane < count ? terms_of(runs[sheets ? lane : 0], at, gathered[lane]) : rows[0];
        }
        turn_rows(start_of(panel) + first + i * pitch[by_line], pitch[by_term], rows, depth,
                  ready ? later : 0);
      }
    }
  }

  Team& team_;
  const StagedProblem<T>& problem_;
  const StagedPlan& plan_;
  const Places& places_;
  const StagedTile& tile_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
