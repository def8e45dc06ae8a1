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
struct PutInOrder {
  static constexpr int batch = shapes::Indexing::batch;
  static constexpr int span = shapes::Indexing::span;

  const T* source;
  T* out;
  Indices indices;
  Index stride;
  Walk<4> shares;
  Loop along;
  Loop across;

  ULPZERO_KERNEL void operator()(Index share) const {
    const Spot<4> spot = shares.at(share);
    const Index width = span == 1 ? 1 : lesser<Index>(across.extent - spot.offset[in_span], span);
    if (width == 1) {
      for (Index first = 0; first < along.extent; first += batch) put(spot.offset, first, 0);
    } else {
      for (Index first = 0; first < along.extent; first += batch) {
        for (Index line = 0; line < width; ++line) put(spot.offset, first, line);
      }
    }
  }

 private:
  /// Past the end of a line its last position is put again, which needs no branch.
  ULPZERO_KERNEL void put(const Index* origin, Index first, Index line) const {
    std::uint64_t targets[batch];
    T values[batch];
    ULPZERO_UNROLL
    for (int i = 0; i < batch; ++i) {
      const Index position = i == 0 ? first : lesser(first + i, along.extent - 1);
      const auto at = [&](int operand) {
        return origin[operand] + position * along.stride[operand] + line * across.stride[operand];
      };
      targets[i] = indices[at(in_indices)];
      values[i] = source[at(in_taken)];
    }
    T* const table = out + (origin[in_table] + line * across.stride[in_table]);
    ULPZERO_UNROLL
    for (int i = 0; i < batch; ++i) table[static_cast<Index>(targets[i]) * stride] = values[i];
  }
};

/// Cuts a selection of `line_up_along` into shares. Here each column counts as a line.
class InOrder {
 public:
  explicit InOrder(const Selection& selection) : selection_(selection), shares_(selection.columns) {
    for (const Loop& loop : selection.positions) {
      if (loop.stride[in_table] == 0) {
        along_ = loop;
      } else {
        shares_.push(loop);
      }
    }
    shares_.sort_by_stride(in_table);
    shares_.merge();
    if (along_.extent > 1 &&
        std::abs(shares_.innermost().stride[in_table]) > std::abs(selection.stride)) {
      return;
    }
    // Neighbouring lines share cache lines.
    across_ = shares_.pop();
    Loop spans = across_;
    spans.stride[in_span] = 1;
    for (Index& stride : spans.stride) stride *= lesser<Index>(Sizes::span, across_.extent);
    spans.extent = divide_up(across_.extent, Sizes::span);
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
    run_shares(
        call, "put", shares_.iterations(),
        selection_.positions.iterations() * selection_.columns.iterations(),
        PutInOrder<T>{static_cast<const T*>(source), static_cast<T*>(out), indices_of(selection_),
                      selection_.stride, Walk<4>(shares_), along_, across_},
        unless);
  }

 private:
  using Sizes = shapes::Indexing;

  const Selection& selection_;
  Loops shares_;
  Loop along_;
  Loop across_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
