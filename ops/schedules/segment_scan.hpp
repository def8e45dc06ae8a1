// Running sums that restart at each segment.
//
// A prefix is its element joined with the total of each aligned block of its segment to its left,
// smallest first. A lane scans the *pieces* of segments that start in one window of entries, which
// makes its work even. Earlier launches leave the totals of the larger blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/schedules/segment_blocks.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// If `staged`, a team takes neighbouring windows of one column through scratch, so that its loads
/// and stores coalesce. Otherwise neighbouring lanes take neighbouring columns.
template <class T, int pack, bool staged>
struct SegmentScanKernel {
  using Blocks = ScanBlocks<T, pack>;
  using C = typename Blocks::C;
  using Values = typename Blocks::Values;
  using Output = std::conditional_t<std::is_integral_v<T>, std::int64_t, T>;
  using bounds = typename Blocks::Shape;
  static constexpr int log_piece = Blocks::log_piece;
  static constexpr int piece = 1 << log_piece;
  using Scratch = Staged<Values, (bounds::threads + 1) * piece>;

  Blocks blocks;
  Unsigned<sizeof(Output)>* out;
  Index out_stride;
  Index windows;  ///< The last may be short.
  bool exclusive;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(blocks.unless)) return;
    if constexpr (staged) {
      const Divider::Result split = blocks.width.divide(task);
      const Index column = split.remainder;
      const Spot<2> spot = blocks.columns.at(column);
      const Index threads = Index{team.groups()} * lane_count;
      const Index first = start_of(split.quotient * threads).entry;
      const auto count = static_cast<int>(start_of((split.quotient + 1) * threads).entry - first);
      Scratch& scratch = *reinterpret_cast<Scratch*>(team.scratch);
      stage_each<bounds::batch>(
          team, count, [](int i) { return i; }, [&](int i) { return read(spot, first + i); },
          [&](int i, const Values& x) { scratch[i] = x; });
      team.barrier();
      for_items(team, split.quotient, windows, [&](Index window) {
        const auto at = [&](Index entry, int i) -> Values& {
          return scratch[static_cast<int>(entry - first) + i];
        };
        scan_window(window, column, at,
                    [&](Index entry, int i, const Values& x) { at(entry, i) = x; });
      });
      team.barrier();
      share_out(team, count, [&](int i) { write(spot, first + i, scratch[i]); });
      team.barrier();
    } else {
      for_items(team, task, windows * blocks.width.divisor(), [&](Index item) {
        const auto [window, column] = blocks.width.divide(item);
        const Spot<2> spot = blocks.columns.at(column);
        scan_window(
            window, column, [&](Index entry, int i) { return read(spot, entry + i); },
            [&](Index entry, int i, const Values& x) { write(spot, entry + i, x); });
      });
    }
  }

 private:
  static constexpr int log_batch = 3;
  static constexpr int batch = 1 << log_batch;

  [[nodiscard]] ULPZERO_KERNEL Values read(const Spot<2>& column, Index entry) const {
    return load_pack<T, pack>(blocks.in + (column.offset[0] + entry * blocks.in_stride));
  }
  ULPZERO_KERNEL void write(const Spot<2>& column, Index entry, const Values& x) const {
    store_pack<Output, pack>(out + (column.offset[1] + entry * out_stride), x);
  }

  struct Place {
    Index segment;  ///< None after it starts before the entry.
    Index entry;
  };

  /// Where the first piece from this window on starts, or else where the last segment ends.
  [[nodiscard]] ULPZERO_KERNEL Place start_of(Index window) const {
    const Segments& segments = blocks.segments;
    if (window >= windows) return {segments.count - 1, segments.starts[segments.count]};
    const Index segment = window == 0 ? 0 : blocks.owners.table[window - 1];
    const Range range = segments.range(segment);
    const Index into = greater<Index>(window * piece - range.begin, 0);
    return {segment, lesser(range.begin + ((into + piece - 1) & -Index{piece}), range.end)};
  }

  template <class Get, class Put>
  ULPZERO_KERNEL void scan_window(Index window, Index column, const Get& get,
                                  const Put& put) const {
    const Segments& segments = blocks.segments;
    const Index limit = lesser((window + 1) * piece, segments.starts[segments.count]);
    const Index last =
        window < blocks.windows(0) ? blocks.owners.table[window] : segments.count - 1;
    Place at = start_of(window);
    while (at.entry < limit) {
      Range range = segments.range(at.segment);
      if (range.end == at.entry) {
        range = segments.range(++at.segment);
        // Empty segments may be many, and are not stepped through.
        if (range.end == at.entry) {
          at.segment = blocks.owners.search(at.entry, at.segment, last);
          range = segments.range(at.segment);
        }
      }
      const auto count = static_cast<int>(lesser<Index>(range.end - at.entry, piece));
      scan_piece(range.begin, at.entry, count, column, get, put);
      at.entry += count;
    }
  }

  template <class Get, class Put>
  ULPZERO_KERNEL void scan_piece(Index begin, Index first, int count, Index column, const Get& get,
                                 const Put& put) const {
    // The blocks to the left, smallest first.
    Values carries[63 - log_piece];
    int carry_count = 0;
    Index end = first;
    for (int level = 0; end > begin; ++level) {
      const Index size = Index{piece} << level;
      if (((end - begin) & size) == 0) continue;
      end -= size;
      carries[carry_count++] = load_pack<C, pack>(blocks.total(blocks.block(level, end), column));
    }

    Values waiting[log_piece - log_batch];
    ULPZERO_KEEP_LOOP
    for (int done = 0; done < count; done += batch) {
      Values x[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) x[i] = get(first, lesser(done + i, count - 1));
      const Values total = scan_batch(x, first == begin && done == 0);

      const auto add = [&](const Values& left) {
        ULPZERO_UNROLL
        for (int i = 0; i < batch; ++i) x[i] = left + x[i];
      };
      const unsigned number = static_cast<unsigned>(done) / batch;
      ULPZERO_KEEP_LOOP
      for (unsigned bits = number; bits != 0; bits &= bits - 1)
        add(waiting[count_trailing_zeros(bits)]);
      ULPZERO_KEEP_LOOP
      for (int i = 0; i < carry_count; ++i) add(carries[i]);
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (done + i < count) put(first, done + i, x[i]);
      }
      if (done + batch < count)
        count_in<Add<C>>(total, number, false, [&](int i) -> Values& { return waiting[i]; });
    }
  }

  /// Replaces each value by its prefix within the batch, and returns the total.
  ULPZERO_KERNEL Values scan_batch(Values (&x)[batch], bool starts_segment) const {
    ULPZERO_UNROLL
    for (int level = 0; level < log_batch; ++level) {
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (((i >> level) & 1) != 0) x[i] = x[(i >> level << level) - 1] + x[i];
      }
    }
    const Values total = x[batch - 1];
    if (exclusive) {
      ULPZERO_UNROLL
      for (int i = batch - 1; i > 0; --i) x[i] = x[i - 1];
      x[0] = Values(starts_segment ? C{0} : Add<C>::identity);
    }
    return total;
  }
};

/// Takes the segments, operands and alarm of a problem, whose output has a row for each entry.
/// There are segments and entries, with no keys and no sources.
template <class T>
class SegmentScan {
 public:
  SegmentScan(const Call& call, const SegmentFoldProblem& problem, bool exclusive)
      : call_(call), problem_(problem), exclusive_(exclusive) {
    const Index windows = problem.segments.entries >> Shape::log_piece;
    owners_ = layout_.add(WindowOwners(problem.segments, 0).table.bytes(windows));
    totals_ = layout_.add(2 * windows * problem.columns.iterations() * Index{sizeof(Compute<T>)});
  }

  [[nodiscard]] Index scratch_bytes() const { return layout_.bytes(); }

  void run(std::byte* scratch) const {
    const WindowOwners owners(problem_.segments, Shape::log_piece, scratch + owners_);
    owners.find(call_, problem_.segments.entries >> Shape::log_piece);
    Loops outer = problem_.columns;
    Loop inner = outer.pop();
    Index packed = 0;
    if constexpr (Shape::pack > 1) {
      constexpr Index pack = Shape::pack;
      if (inner.stride[0] == 1 && inner.stride[1] == 1) packed = inner.extent / pack * pack;
      run_columns<pack, false>(owners, outer, {packed / pack, {pack, pack}}, 0, scratch);
      inner.extent -= packed;
    }
    if constexpr (Shape::narrow > 0) {
      if (stages()) return run_columns<1, true>(owners, outer, inner, packed, scratch);
    }
    run_columns<1, false>(owners, outer, inner, packed, scratch);
  }

 private:
  using Shape = shapes::SegmentScans<sizeof(Compute<T>)>;

  [[nodiscard]] bool stages() const {
    return problem_.columns.iterations() <= Shape::narrow ||
           (runs_along_columns(problem_) && problem_.segments.entries >= Shape::fewest_staged);
  }

  template <int pack, bool staged>
  void run_columns(const WindowOwners& owners, Loops columns, const Loop& inner, Index origin,
                   std::byte* scratch) const {
    if (inner.extent == 0) return;
    columns.push(inner);
    const Index width = columns.iterations();
    const Index entries = problem_.segments.entries;
    const ScanBlocks<T, pack> blocks{
        problem_.segments,  owners,
        problem_.unless,    static_cast<const Unsigned<sizeof(T)>*>(problem_.in) + origin,
        problem_.in_stride, Walk<2>(columns),
        Divider(width),     reinterpret_cast<Word<Compute<T>>*>(scratch + totals_)};

    using Totals = BlockTotalsKernel<T, pack>;
    for (int below = -1, last = 0; blocks.windows(below + 1) > 0;
         below = last, last += Shape::log_fan) {
      const Index items = (blocks.base(lesser(last + 1, 62)) - blocks.base(below + 1)) * width;
      launch_items(call_, "blocks", items, (below < 0 ? entries * width : items) * pack,
                   Totals{blocks, below, items});
    }

    using Kernel = SegmentScanKernel<T, pack, staged>;
    const Index windows = divide_up(entries, Kernel::piece);
    const Kernel kernel{blocks, static_cast<decltype(Kernel::out)>(problem_.out) + origin,
                        problem_.out_stride, windows, exclusive_};
    if constexpr (staged) {
      const int groups = call_.usual_groups(kernel_groups<Kernel>(call_));
      launch(call_,
             {"scan", divide_up(windows, Index{groups} * lane_count) * width, groups,
              sizeof(typename Kernel::Scratch), entries * width},
             kernel);
    } else {
      launch_items(call_, "scan", windows * width, entries * width * pack, kernel);
    }
  }

  const Call& call_;
  const SegmentFoldProblem& problem_;
  bool exclusive_;
  ScratchLayout layout_;
  Index owners_ = 0;
  Index totals_ = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
