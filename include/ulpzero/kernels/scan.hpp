// transform_scan: teams sum aligned chunks, one makes a Fenwick tree of the totals, and then each
// chunk is scanned from its place in that.
#pragma once

#include <ulpzero/kernels/reduce.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::user {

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
    tile.scan(team, range.begin, range.end, chunks.positions, options, fill, emit);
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
