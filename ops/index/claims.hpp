// A scatter, or a fold by minimum or maximum, with no sort, for a device of many lanes. Each
// element *claims* its destination with a key, by an integer atomic that leaves the greatest in any
// order. Those whose claim stands then write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/index/indices.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/map_near.hpp>
#include <ulpzero/ops/schedules/segment_extremes.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

// A rule has an unsigned `Key`, `key(source offset, position in the line)`, and
// `put(source offset, output offset, key)`. Elements with equal keys must put the same bits.

template <class T>
struct LastWins {
  using Key = std::uint32_t;

  const T* source;
  T* out;

  ULPZERO_KERNEL static Key key(Index /*from*/, Index position) {
    return static_cast<Key>(position);
  }
  ULPZERO_KERNEL void put(Index from, Index to, Key /*key*/) const { out[to] = source[from]; }
};

template <class Bits>
struct ExtremeWins {
  using Program = SegmentExtremes<Bits>;
  using Signed = typename Program::Key;
  using Key = Word<Bits>;
  static constexpr Key sign = ~(~Key{0} >> 1);

  Program program;
  const Bits* source;
  Bits* out;
  bool onto_old;

  [[nodiscard]] ULPZERO_KERNEL Key key(Index from, Index /*position*/) const {
    return static_cast<Key>(program.term(Key{source[from]})) ^ sign;
  }
  /// The old value may already be the result, which joins to itself.
  ULPZERO_KERNEL void put(Index /*from*/, Index to, Key key) const {
    auto total = static_cast<Signed>(key ^ sign);
    if (onto_old) total = larger(total, program.term(Key{out[to]}));
    out[to] = static_cast<Bits>(program.result(total, 0));
  }
};

/// Beside a Selection's operands: the first claim of the line, and the position in it.
enum ClaimOperand : int { in_claims = 3, in_claimed_line = 4, claim_operands };

/// Both passes. They go from the end of each line, so that few claims on a crowded destination
/// are greater than what they find there.
template <class Rule, bool puts>
struct ClaimPass {
  using Key = typename Rule::Key;

  Rule rule;
  Indices indices;
  Index last[claim_operands];  ///< The offsets of the end of a line.
  Index stride;
  Index claim_stride;
  Key* claims;
  Alarm alarm;

  struct Fetched {
    Index index;  ///< Negative if it is bad.
    Key own;
    Key standing;
  };

  ULPZERO_KERNEL Fetched fetch(Index /*iteration*/, const Index* at) const {
    const std::uint64_t given = indices[last[in_indices] + at[in_indices]];
    const bool valid = puts || indices.valid(given);
    const Index index = valid ? static_cast<Index>(given) : 0;
    const Key* const claim = claims + at[in_claims] + index * claim_stride;
    return {valid ? index : -1,
            rule.key(last[in_taken] + at[in_taken], last[in_claimed_line] + at[in_claimed_line]),
            puts ? *claim : peek(claim)};
  }

  ULPZERO_KERNEL void commit(Index iteration, const Index* at, const Fetched& found) const {
    if constexpr (puts) {
      if (found.own != found.standing) return;
      rule.put(last[in_taken] + at[in_taken], at[in_table] + found.index * stride, found.own);
    } else if (found.index < 0) {
      raise(alarm, iteration);
    } else if (found.own > found.standing) {
      lift_to(claims + at[in_claims] + found.index * claim_stride, found.own);
    }
  }
};

class Claims {
 public:
  /// Absent for rows of several elements, and where few of the destinations can be named.
  static std::optional<Claims> plan(const Selection& selection) {
    const std::optional<TableLines> lines = lines_of(selection);
    if (!shapes::interleaved || !lines || selection.columns.size() > 0) return std::nullopt;
    Claims claims(selection, *lines);
    const Index allowed = greater(8 * selection.positions.iterations(), Index{1} << 19);
    if (claims.count_ > allowed || lines->along.extent > Index{UINT32_MAX}) return std::nullopt;
    return claims;
  }

  template <class Key>
  [[nodiscard]] Index scratch_bytes() const {
    return count_ * Index{sizeof(Key)};
  }

  /// Bad indices raise the alarm, which this marks.
  template <class Rule>
  void run(Call& call, const Rule& rule, std::byte* scratch, Alarm alarm) const {
    using Key = typename Rule::Key;
    run_fill(call, Tensor(scratch, DType::int32, {scratch_bytes<Key>() / 4}), 0);
    const auto pass = [&]<bool puts>(std::bool_constant<puts>, const char* phase, Alarm unless) {
      ClaimPass<Rule, puts> body{
          rule, indices_, {}, stride_, claim_stride_, reinterpret_cast<Key*>(scratch), alarm};
      for (int n = 0; n < claim_operands; ++n)
        body.last[n] = (along_.extent - 1) * along_.stride[n];
      run_near_map<claim_operands>(call, phase, loops_, body, unless);
    };
    if constexpr (shapes::interleaved) {
      pass(std::false_type(), "claim", {});
      call.mark_alarm();
      pass(std::true_type(), "put", alarm);
    }
  }

 private:
  Claims(const Selection& selection, const TableLines& lines)
      : indices_(indices_of(selection)),
        stride_(selection.stride),
        count_(lines.across.iterations() * selection.length),
        along_(lines.along) {
    // The claims lie in the order of the table's memory. Its indexed axis is the loop that is
    // marked.
    Loops table = lines.across;
    table.push({selection.length, {0, selection.stride, 0, 0, 1}});
    table.sort_by_stride(in_table);
    table.number(in_claims);
    for (const Loop& loop : table) {
      if (loop.stride[in_claimed_line] == 0) {
        loops_.push(loop);
      } else {
        claim_stride_ = loop.stride[in_claims];
      }
    }
    along_.stride[in_claimed_line] = 1;
    Loop backward = along_;
    for (Index& stride : backward.stride) stride = -stride;
    loops_.push(backward);
    loops_.sort_by_stride(in_indices);
    loops_.merge();
  }

  Indices indices_;
  Index stride_;
  Index count_;
  Index claim_stride_ = 0;
  Loop along_;
  Loops loops_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
