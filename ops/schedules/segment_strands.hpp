// Folds segments of wide rows. Each lane takes a *strand*: a few columns of one segment.
//
// Each aligned chunk of a segment is a subtree, so full chunks are folded ahead by lanes of their
// own, and chunks of chunks above them. Full chunks are disjoint and equally long, so at most one
// starts in any aligned window of that length: the window's number is where its total is kept. The
// last launch then has less than a chunk left to fold at each level of each segment.
#pragma once

#include <ulpzero/ops/schedules/segment_program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The levels of chunks, and their scratch.
struct ChunkLevels {
  static constexpr int max_log_chunk = 12;
  /// The top level may be 2^this chunks long, which often saves a launch.
  static constexpr int log_slack = 2;

  int log_chunk = 0;
  int top = 0;
  Index entries = 0;

  ChunkLevels() = default;
  /// Wide rows get long chunks, to keep the totals to about 64 bytes for each entry. They have
  /// parallelism enough in their columns.
  ChunkLevels(Index least_chunk, Index entry_count, Index longest, Index row_bytes)
      : log_chunk(lesser(log2_up(greater(least_chunk, row_bytes / 64)), max_log_chunk)),
        entries(entry_count) {
    while (longest >> (top * log_chunk) > Index{1} << (log_chunk + log_slack)) ++top;
  }

  [[nodiscard]] ULPZERO_FN Index windows(int level) const { return entries >> (level * log_chunk); }

  /// The rows of totals that come before those of a level. Level 0 is the input, and has none.
  [[nodiscard]] ULPZERO_FN Index rows_below(int level) const {
    Index rows = 0;
    for (int below = 1; below < level; ++below) rows += windows(below);
    return rows;
  }
};

/// The loop over columns that spread packs lie along.
struct SpreadLine {
  Index extent;
  Index step[2];  ///< In the input and the output.
  /// Whether one strand of all rows comes before the next, as it should if rows share cache lines.
  bool down_columns;
  Divider rows;
};

template <class Program, class Shape>
struct StrandKernel {
  using bounds = Shape;
  using Rows = SegmentRows<Program>;
  using Input = typename Rows::Input;
  using Fold = typename Rows::Fold;
  using C = typename Rows::Total;
  static constexpr int pack = Shape::pack;
  static constexpr int packs = Shape::packs;
  static constexpr int batch = Shape::batch;
  using Values = PackOf<C, pack>;

  Rows problem;
  WindowOwners owners;  ///< Of the lowest chunks' windows, if the segments have no keys.
  Alarm unless;
  ChunkLevels levels;
  /// From a pack's number to its offsets in the input, the output and, if it is spread, its line.
  Walk<Shape::spread ? 3 : 2> columns;
  Index width;      ///< In packs.
  Divider strands;  ///< Lanes that share a row.
  Index items;
  Word<C>* totals;
  int level;  ///< Whose totals to make; above the top for the results themselves.
  SpreadLine line;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    for_items(team, task, items, [&](Index item) {
      const bool down = Shape::spread && line.down_columns;
      const auto [slow, fast] = (down ? line.rows : strands).divide(item);
      run(down ? fast : slow, down ? slow : fast);
    });
  }

 private:
  /// One lane's columns of a row.
  struct Strand {
    Values part[packs];

    ULPZERO_KERNEL static Strand all(C value) {
      Strand result;
      ULPZERO_UNROLL
      for (int j = 0; j < packs; ++j) result.part[j] = Values(value);
      return result;
    }
    ULPZERO_KERNEL static Strand join(const Strand& a, const Strand& b) {
      Strand result;
      ULPZERO_UNROLL
      for (int j = 0; j < packs; ++j) result.part[j] = Fold::join(a.part[j], b.part[j]);
      return result;
    }
  };

  [[nodiscard]] ULPZERO_KERNEL Index column(Index strand, int j) const {
    return shapes::interleaved ? strand + j * strands.divisor() : strand * packs + j;
  }
  /// Past the end of the row the last pack is read again, which needs no branch.
  [[nodiscard]] ULPZERO_KERNEL Index column_to_read(Index strand, int j) const {
    return lesser(column(strand, j), width - 1);
  }

  /// The counter's levels, and after them the tail: the total of what follows the rows in hand.
  static constexpr int tail = ChunkLevels::max_log_chunk + ChunkLevels::log_slack;
  using Waiting = Strand[tail + 1];

  /// Pack by pack, for more rows than registers hold.
  template <class Find, class Load>
  ULPZERO_KERNEL static Strand fold_long_batch(int first, const Find& find, const Load& load) {
    decltype(find(0)) found[Shape::long_batch];
    ULPZERO_UNROLL
    for (int i = 0; i < Shape::long_batch; ++i) found[i] = find(first + i);
    Strand total;
    ULPZERO_KEEP_LOOP
    for (int j = 0; j < packs; ++j) {
      Values rows[Shape::long_batch];
      ULPZERO_UNROLL
      for (int i = 0; i < Shape::long_batch; ++i) rows[i] = load(found[i], j);
      total.part[j] = tree<Fold, Shape::long_batch>(rows);
    }
    return total;
  }

  /// The tree over `count` rows, and then the tail if `has_tail`. Pack j of row i is
  /// load(find(i), j). A whole batch is found before any of it is loaded, so that the loads
  /// overlap.
  template <class Find, class Load>
  ULPZERO_KERNEL static Strand fold_rows(int count, bool has_tail, Waiting& waiting,
                                         const Find& find, const Load& load) {
    const int terms = count + (has_tail ? 1 : 0);
    int first = 0;
    if constexpr (Shape::long_batch > 0) {
      for (; first + Shape::long_batch < terms; first += Shape::long_batch)
        count_in<Strand>(
            fold_long_batch(first, find, load), static_cast<unsigned>(first / Shape::long_batch),
            false,
            [&](int i) -> Strand& { return waiting[i + log2_of<Shape::long_batch / batch>]; });
    }
    for (;; first += batch) {
      decltype(find(0)) found[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) found[i] = find(lesser(first + i, count - 1));
      Strand rows[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        rows[i] = Strand::all(Fold::identity);
        if (has_tail && first + i == count) rows[i] = waiting[tail];
        if (first + i >= count) continue;
        ULPZERO_UNROLL
        for (int j = 0; j < packs; ++j) rows[i].part[j] = load(found[i], j);
      }
      const bool last = first + batch >= terms;
      const Strand sum =
          count_in<Strand>(tree<Strand, batch>(rows), static_cast<unsigned>(first / batch), last,
                           [&](int i) -> Strand& { return waiting[i]; });
      if (last) return sum;
    }
  }

  [[nodiscard]] ULPZERO_KERNEL const Input* input_row(Index entry) const {
    Index source = entry;
    if constexpr (Program::weighted) {
      const auto given =
          static_cast<std::uint64_t>(problem.sources[entry * problem.program.source_stride]);
      source = static_cast<Index>(lesser(given, problem.program.last_source));
    } else if (problem.sources.data != nullptr) {
      source = problem.sources[entry];
    }
    return problem.in + (problem.in_origin + source * problem.in_stride);
  }

  /// The offsets of a lane's packs in a row of the input (0) or the output (1).
  ULPZERO_KERNEL void find_columns(Index (&offsets)[packs], Index strand, int operand) const {
    if (columns.in_line()) {
      for (int j = 0; j < packs; ++j)
        offsets[j] = column_to_read(strand, j) * columns.step(operand);
    } else {
      ULPZERO_UNROLL
      for (int j = 0; j < packs; ++j)
        offsets[j] = columns.at(column_to_read(strand, j)).offset[operand];
    }
  }

  /// Returns use(), with the Spread of the strand's pack in an operand if there is one.
  template <class Use>
  ULPZERO_KERNEL auto with_spread(Index strand, int operand, const Use& use) const {
    if constexpr (Shape::spread) {
      const Index left = line.extent - columns.at(strand).offset[2];
      return use(Spread{line.step[operand], static_cast<int>(lesser<Index>(left, pack))});
    } else {
      return use();
    }
  }

  ULPZERO_KERNEL Strand fold_entries(Index first, int count, Index strand, Waiting& waiting,
                                     const auto&... spread) const {
    Index offsets[packs];
    find_columns(offsets, strand, 0);
    const auto find = [&](int i) {
      if constexpr (Shape::look_ahead > 0) {
        const Input* const ahead =
            input_row(lesser(first + i + Shape::look_ahead, levels.entries - 1));
        prefetch(ahead, offsets[0], packs * pack);
      }
      return input_row(first + i);
    };
    const auto load = [&](const Input* row, int j) {
      return problem.template load<pack>(row + offsets[j], spread...);
    };
    if constexpr (Program::weighted) {
      using Row = Pair<const Input*, C>;
      const auto weight = [&program = problem.program](Index entry) {
        return program.term(Word<Input>{program.weights[entry * program.weight_stride]});
      };
      return fold_rows(
          count, false, waiting, [&](int i) { return Row{find(i), weight(first + i)}; },
          [&](const Row& row, int j) {
            return each_value(load(row.first, j), [&](const auto& x) { return x * row.second; });
          });
    } else {
      return fold_rows(count, false, waiting, find, load);
    }
  }

  /// The tree over a range that starts a segment or a chunk, from the totals below `level`.
  ULPZERO_KERNEL Strand fold_range(const Range& range, Index strand) const {
    const Index length = range.end - range.begin;
    // What no full chunk of the next level up covers; at the top, everything.
    const auto left_at = [&](int at) {
      const Index whole = length >> (at * levels.log_chunk);
      return static_cast<int>(at + 1 == level ? whole : whole & ((1 << levels.log_chunk) - 1));
    };
    Waiting waiting;
    const int entries = left_at(0);
    bool has_tail = entries > 0;
    const auto fold_tail = [&](const auto&... spread) {
      return fold_entries(range.end - entries, entries, strand, waiting, spread...);
    };
    Strand sum = has_tail ? with_spread(strand, 0, fold_tail) : Strand::all(problem.program.none());

    for (int at = 1; at < level && (length >> (at * levels.log_chunk)) > 0; ++at) {
      const int count = left_at(at);
      if (count == 0) continue;
      const int shift = at * levels.log_chunk;
      const Index first =
          levels.rows_below(at) + (range.begin >> shift) + (length >> shift) - count;
      waiting[tail] = sum;
      sum = fold_rows(
          count, has_tail, waiting, [&](int i) { return totals + (first + i) * width * pack; },
          [&](const auto* row, int j) {
            return each_value(load_words<pack>(row + column_to_read(strand, j) * pack),
                              [](const auto& word) { return reinterpret<C>(word); });
          });
      has_tail = true;
    }
    return sum;
  }

  ULPZERO_KERNEL void run(Index number, Index strand) const {
    const Segments& segments = problem.segments;
    const bool final = level > levels.top;
    const bool stopped = is_raised(unless);

    Range range{};
    if (final) {
      range = segments.range(number);
      if (stopped || (problem.keeps_empty && range.begin == range.end)) return;
    } else {  // A full chunk that starts in this window also covers its last entry.
      const Index size = Index{1} << (level * levels.log_chunk);
      const Index last = (number + 1) * size - 1;
      const Range whole = segments.range(segments.keyed ? segments.around(last) : owners.of(last));
      range = full_chunk(whole, number, size);
      if (stopped || range.begin == range.end) return;
    }

    const Strand sum = fold_range(range, strand);
    if (final) {
      return with_spread(strand, 1, [&](const auto&... spread) {
        store(sum, number, range.end - range.begin, strand, spread...);
      });
    }
    auto* const row = totals + (levels.rows_below(level) + number) * width * pack;
    ULPZERO_UNROLL
    for (int j = 0; j < packs; ++j) {
      if (column(strand, j) >= width) continue;
      store_words<pack>(row + column(strand, j) * pack, each_value(sum.part[j], [](const auto& x) {
                          return reinterpret<Word<C>>(x);
                        }));
    }
  }

  ULPZERO_KERNEL void store(Strand sum, Index segment, Index count, Index strand,
                            const auto&... spread) const {
    const Index row = problem.out_row(segment);
    Index offsets[packs];
    find_columns(offsets, strand, 1);
    if (problem.onto_old) {
      // All before any store, so that the loads overlap. The row's last pack may be another lane's.
      ULPZERO_UNROLL
      for (int j = 0; j < packs; ++j) {
        if (!shapes::interleaved && column(strand, j) >= width) continue;
        const Index own = column(strand, j) < width ? offsets[j] : offsets[0];
        sum.part[j] = problem.template with_old<pack>(row + own, sum.part[j], spread...);
      }
      ++count;
    }
    ULPZERO_UNROLL
    for (int j = 0; j < packs; ++j) {
      if (column(strand, j) < width)
        problem.template put<pack>(row + offsets[j], sum.part[j], count, spread...);
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
