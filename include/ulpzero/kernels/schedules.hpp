// The kernels behind parallel_for, transform_reduce and transform_scan, and their launches.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <ulpzero/kernels/box.hpp>
#include <ulpzero/kernels/team.hpp>
#include <ulpzero/ops/user/user_call.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::user {

/// One call on a space, in the form for a GPU or that for a CPU.
template <class Space, bool gpu>
struct Launcher {
  static constexpr bool for_gpu = gpu;
  /// A CPU's tile is short, so that its thread does not stop reading for long.
  template <class V>
  using Shape = TileShape<gpu, sizeof(V), gpu ? 128 : 32>;

  detail::UserCall& call;
  const Space& space;
  const std::string& label;

  /// A phase other than the last adds its name to the label.
  template <class Kernel>
  void operator()(const char* phase, bool last, Index tasks, const Kernel& kernel) const {
    const std::string name = last ? label : label + "::" + phase;
    if constexpr (is_gpu<Space>) {
      constexpr int scratch =
          std::is_empty_v<typename Kernel::Shared> ? 0 : sizeof(typename Kernel::Shared);
      const Index teams = call.teams(phase, tasks, Kernel::Shape::threads, scratch);
      if (teams != 0) launch_on_gpu(call.op(), name, space, teams, tasks, kernel);
    } else {
      call.run_on_threads(name, phase, run_tasks<Kernel>, &kernel, tasks);
    }
  }
};

/// Calls use(launcher, positions, their number).
template <class Space, class Indices, class Use>
void with_launcher(const char* op, const std::string& label, const Space& space,
                   const Indices& indices, const Use& use) {
  detail::UserCall call(op, space);
  const auto box = as_box(indices);
  const Index count = call.check_box(box.begin, box.end);
  if constexpr (may_be_device<Space>) {
    if (call.on_device())
      return use(Launcher<Space, true>{call, space, label}, Positions(box), count);
  }
  if constexpr (!is_gpu<Space>)
    use(Launcher<Space, false>{call, space, label}, Positions(box), count);
}

/// Has the team call f(i, indices...) for the positions first + i.
template <bool gpu, class Team, std::size_t rank, class F>
ULPZERO_FN void visit(const Team& team, const Positions<rank>& positions, Index first, Index count,
                      const F& f) {
  if constexpr (gpu) {
    team.each(static_cast<int>(count),
              [&](int i) { positions.at(first + i, [&](auto... indices) { f(i, indices...); }); });
  } else {
    positions.in_order(first, count, f);
  }
}

template <bool gpu, std::size_t rank, class F>
struct ForKernel {
  struct Shape {
    static constexpr bool for_gpu = gpu;
    static constexpr int threads = 128;
  };
  struct Shared {};

  Positions<rank> positions;
  F body;
  Index count;
  Index chunk;

  template <class Team>
  ULPZERO_FN void operator()(const Team& team, Shared& /*shared*/, Index task) const {
    const Index first = task * chunk;
    visit<gpu>(team, positions, first, detail::lesser(chunk, count - first),
               [&](auto /*place*/, auto... indices) { body(indices...); });
  }
};

template <class Launch, std::size_t rank, class F>
void run_for(const Launch& launch, const Positions<rank>& positions, Index count, const F& body) {
  using Kernel = ForKernel<Launch::for_gpu, rank, F>;
  constexpr int threads = Kernel::Shape::threads;
  const Index chunk = Launch::for_gpu ? threads : launch.call.chunk(count, 1, threads);
  launch("for", true, detail::divide_up(count, chunk), Kernel{positions, body, count, chunk});
}

/// What f returns for the indices of a box.
template <class F, std::size_t... axes>
auto term_of(const F& f, std::index_sequence<axes...>)
    -> std::remove_cvref_t<decltype(f((static_cast<void>(axes), Index{})...))>;
template <class F, std::size_t rank>
using TermOf = decltype(term_of(std::declval<const F&>(), std::make_index_sequence<rank>()));

/// A user's terms, by position.
template <std::size_t rank, class F>
struct Source {
  using Term = Terms<TermOf<F, rank>>;
  using Value = typename Term::Value;

  Positions<rank> positions;
  F term;

  template <class Shape, class Team>
  ULPZERO_FN void fill(const Team& team, Tile<Value, Shape>& tile, Index first, int count) const {
    if constexpr (Shape::for_gpu) {
      // Neighbouring threads take neighbouring terms, and store none until they have loaded many.
      team.each(Shape::threads, [&](int thread) {
        if (count == Shape::size) return take<Shape::run, true>(tile, first, thread, count);
        ULPZERO_KEEP_LOOP
        for (int place = thread; place < count; place += 4 * Shape::threads) {
          take<4, false>(tile, first, place, count);
        }
      });
    } else {
      positions.in_order(first, count, [&](Index i, auto... indices) {
        tile.at(i) = Term::value(term(indices...));
      });
    }
  }

 private:
  template <int batch, bool full, class Shape>
  ULPZERO_FN void take(Tile<Value, Shape>& tile, Index first, int place, int count) const {
    Value values[batch];
    ULPZERO_USER_UNROLL
    for (int k = 0; k < batch; ++k) {
      const int i = place + k * Shape::threads;
      values[k] = full || i < count
                      ? Term::value(positions.at(first + place + k * Shape::threads, term))
                      : Value::none();
    }
    ULPZERO_USER_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (full || place + k * Shape::threads < count)
        tile.at(place + k * Shape::threads) = values[k];
    }
  }
};

/// Positions in chunks of one length. No positions make one empty chunk.
struct Chunks {
  struct Range {
    Index begin;
    Index end;
  };
  Index positions;
  Index length;

  [[nodiscard]] Index count() const {
    return detail::greater<Index>(detail::divide_up(positions, length), 1);
  }
  ULPZERO_FN Range operator[](Index chunk) const {
    return {chunk * length, detail::lesser(positions, (chunk + 1) * length)};
  }
};

/// Sum k of range r goes to out[r * Value::count + k * stride].
template <class TileShape, class From, class Ranges>
struct SumKernel {
  using Shape = TileShape;
  using Value = typename From::Value;
  using Shared = Tile<Value, Shape>;

  From source;
  Ranges ranges;
  typename Value::Scalar* out;
  Index stride;

  template <class Team>
  ULPZERO_FN void operator()(const Team& team, Shared& tile, Index task) const {
    const auto range = ranges[task];
    const Value total = tile.sum(team, range.begin, range.end, [&](Index first, int count) {
      source.fill(team, tile, first, count);
    });
    team.each(1, [&](int) {
      for (int k = 0; k < Value::count; ++k) {
        out[task * Value::count + k * stride] = canonical(total.part[k]);
      }
    });
  }
};

/// Leaves the tree over each of `ranges`, which has `count()`, and an `operator[]` that gives a
/// `begin` and an `end`. Those of a row that is spread over ranks may be its aligned subtrees.
template <class Launch, class From, class Ranges>
void sum_ranges(const Launch& launch, const char* phase, bool last, const From& source,
                const Ranges& ranges, typename From::Value::Scalar* out, Index stride = 1) {
  using Shape = typename Launch::template Shape<typename From::Value>;
  launch(phase, last, ranges.count(), SumKernel<Shape, From, Ranges>{source, ranges, out, stride});
}

template <class V, class Launch>
Chunks chunks_for(const Launch& launch, Index count) {
  using Shape = typename Launch::template Shape<V>;
  return {count, launch.call.chunk(count, Shape::size, Shape::threads)};
}

/// The totals that an earlier launch left, as terms.
template <class V>
struct Stored {
  const V* totals;
  ULPZERO_FN V operator()(Index i) const { return totals[i]; }
};

/// Sets the elements of `out`, or if that is null, `result`.
template <class Launch, class From>
void run_reduce(const Launch& launch, const From& source, Index count,
                typename From::Value::Scalar* out, Index stride, typename From::Value* result) {
  using V = typename From::Value;
  const Chunks chunks = chunks_for<V>(launch, count);
  const Index partials = chunks.count();
  auto* const totals = static_cast<V*>(launch.call.lease((partials + 1) * Index{sizeof(V)}));
  auto* const scalars = reinterpret_cast<typename V::Scalar*>(totals);
  if (result != nullptr) out = scalars + partials * V::count;
  if (partials == 1) {
    sum_ranges(launch, "sum", true, source, chunks, out, stride);
  } else {
    sum_ranges(launch, "sum", true, source, chunks, scalars);
    const Source<1, Stored<V>> stored{Positions(as_box(partials)), {totals}};
    sum_ranges(launch, "join", false, stored, Chunks{partials, partials}, out, stride);
  }
  if (result != nullptr) launch.call.fetch(result, out, sizeof(V));
}

template <class TileShape, class V>
struct SubtreesKernel {
  using Shape = TileShape;
  struct Shared {};

  V* totals;
  int count;

  template <class Team>
  ULPZERO_FN void operator()(const Team& team, Shared& /*shared*/, Index /*task*/) const {
    make_subtrees<Shape::run>(team, totals, count);
  }
};

template <class TileShape, class From, class Use>
struct ScanKernel {
  using Shape = TileShape;
  using Value = typename From::Value;
  using Shared = Tile<Value, Shape>;

  From source;
  Use use;
  Chunks chunks;
  const Value* totals;
  int log_tiles;  ///< In a chunk.
  PrefixOptions options;

  template <class Team>
  ULPZERO_FN void operator()(const Team& team, Shared& tile, Index task) const {
    const auto fill = [&](Index first, int count) { source.fill(team, tile, first, count); };
    const auto emit = [&](Index first, int count) {
      visit<Shape::for_gpu>(team, source.positions, first, count, [&](auto i, auto... indices) {
        use(indices..., From::Term::result(tile.at(i)));
      });
    };
    const Chunks::Range range = chunks[task];
    tile.resume(team, totals, static_cast<int>(task), log_tiles);
    tile.scan(team, range.begin, range.end, chunks.positions, options.exclusive, options.reverse,
              fill, emit);
  }
};

/// The chunks whose totals a scan needs: all but its last, so they are full. A full chunk has the
/// same tree either way round.
struct ChunksBefore {
  Chunks chunks;
  bool reverse;
  Index number = chunks.count() - 1;

  [[nodiscard]] Index count() const { return number; }
  ULPZERO_FN Chunks::Range operator[](Index chunk) const {
    const Chunks::Range range = chunks[chunk];
    return reverse ? Chunks::Range{chunks.positions - range.end, chunks.positions - range.begin}
                   : range;
  }
};

template <class Launch, class From, class Use>
void run_scan(const Launch& launch, const From& source, Index count, const Use& use,
              const PrefixOptions& options) {
  using V = typename From::Value;
  using Shape = typename Launch::template Shape<V>;
  if (count == 0) return;
  const Chunks chunks = chunks_for<V>(launch, count);
  const ChunksBefore before{chunks, options.reverse};
  auto* const totals = static_cast<V*>(launch.call.lease(before.count() * Index{sizeof(V)}));
  sum_ranges(launch, "sum", false, source, before, reinterpret_cast<typename V::Scalar*>(totals));
  launch("join", false, before.count() > 1 ? 1 : 0,
         SubtreesKernel<Shape, V>{totals, static_cast<int>(before.count())});
  launch("scan", true, chunks.count(),
         ScanKernel<Shape, From, Use>{source, use, chunks, totals,
                                      detail::log2_up(chunks.length / Shape::size), options});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::user
