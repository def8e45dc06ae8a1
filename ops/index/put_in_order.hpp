// A scatter with no sort. No two lines of the table share a destination, so if one lane writes all
// of a line, in order of position, the last position wins.
#pragma once

#include <cstdlib>

#include <ulpzero/ops/index/indices.hpp>
#include <ulpzero/ops/index/shares.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Beside a Selection's operands: the number of the first of a share's neighbouring lines.
inline constexpr int in_span = 3;

template <class T>
struct Put {
  const T* source;
  T* out;
  Indices indices;
  Index first_index;
  Index stride;

  ULPZERO_KERNEL Pair<std::uint64_t, T> fetch(Index /*iteration*/, const Index* offset) const {
    return {indices[first_index + offset[in_indices]], source[offset[in_taken]]};
  }
  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* offset,
                             const Pair<std::uint64_t, T>& fetched) const {
    out[offset[in_table] + static_cast<Index>(fetched.first) * stride] = fetched.second;
  }

  /// Along one line.
  ULPZERO_KERNEL void run(Index /*iteration*/, const Index* offset, const Index* step,
                          Index count) const {
    T* const line = out + offset[in_table];
    const T* const from = source + offset[in_taken];
    const Index from_step = step[in_taken];
    indices.for_run(first_index + offset[in_indices], step[in_indices], count,
                    [&](Index i, Index index) { line[index * stride] = from[i * from_step]; });
  }
};

template <class T>
struct PutInOrder {
  Put<T> put;
  Walk<4> walk;  ///< Along the lines and across them, with the shares as its outer nest.
  Index along;
  Index across;

  ULPZERO_KERNEL void operator()(Index share) const {
    const Spot<4> spot = walk.outer_at(share);
    const Put<T> own{put.source + spot.offset[in_taken], put.out + spot.offset[in_table],
                     put.indices, spot.offset[in_indices], put.stride};
    // A span that covers all that lies across is a single stretch of the walk.
    constexpr Index span = shapes::Indexing::span;
    const bool whole = span == 1 || across <= span;
    const Index size = whole ? along * across : lesser(across - spot.offset[in_span], span);
    for (Index position = 0; position < (whole ? 1 : along); ++position) {
      const Index first = position * across + spot.offset[in_span];
      map_in_order<shapes::Indexing::puts>(walk, first, first + size, own);
    }
  }
};

/// Cuts a selection of `line_up_along` into shares.
class InOrder {
 public:
  explicit InOrder(const Selection& selection) : selection_(selection) {
    const TableLines lines = lines_of(selection).value_or(TableLines{});
    along_ = lines.along;
    shares_ = lines.across;
    shares_.sort_by_stride(in_table);
    shares_.merge();
    const bool neighbours = along_.extent == 1 || std::abs(shares_.innermost().stride[in_table]) <
                                                      std::abs(selection.stride);
    if (Sizes::span == 1 || !neighbours) return;
    across_ = shares_.pop();
    Loop spans{divide_up(across_.extent, Sizes::span)};
    spans.stride[in_span] = Sizes::span;
    shares_.push(spans);
  }

  [[nodiscard]] bool suits(const Call& call) const {
    const Index row_bytes = selection_.columns.iterations() * size_of(selection_.dtype);
    if (row_bytes >= Sizes::wide_row) return false;
    return along_.extent <= Sizes::short_line ||
           shares_.iterations() * Sizes::idle_lanes >= busy_shares(call);
  }

  template <class T>
  void put(const Call& call, const void* source, void* out, Alarm unless) const {
    const Put<T> put{static_cast<const T*>(source), static_cast<T*>(out), indices_of(selection_), 0,
                     selection_.stride};
    if constexpr (!shapes::interleaved) {
      if (across_.extent == 1 && along_.extent > 1) {
        Loops loops = shares_;
        loops.push(along_);
        return run_map_in_shares<3>(call, "put", loops, round_up(Sizes::share, along_.extent), put,
                                    unless);
      }
    }
    Loops inner;
    inner.push(along_);
    inner.push(across_);
    run_shares(call, "put", shares_.iterations(),
               selection_.positions.iterations() * selection_.columns.iterations(),
               PutInOrder<T>{put, Walk<4>(inner, shares_), along_.extent, across_.extent}, unless);
  }

 private:
  using Sizes = shapes::Indexing;

  const Selection& selection_;
  Loops shares_;
  Loop along_;
  Loop across_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
