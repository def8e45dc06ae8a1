// The totals of many destinations, whose terms arrive mixed together but each in its order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <ulpzero/backends/indexing.hpp>
#include <ulpzero/ops/schedules/folds.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Where a sheet's arrays lie in its thread's scratch.
struct SheetLayout {
  Index pitch;  ///< An odd number of cache lines, with room for a register past the end.
  Index counts;
  Index terms;
  Index tops;
  Index subtrees;
  Index bytes;

  SheetLayout(Index destinations, Index entries, Index total_bytes, bool ordered)
      : pitch(round_up(destinations + lane_count, 32) + 16) {
    constexpr Index slots = shapes::Sheets::slots;
    ScratchLayout layout;
    counts = layout.add(pitch * 4);
    terms = layout.add(pitch * (ordered ? slots : 1) * total_bytes);
    tops = layout.add(ordered ? pitch * 4 : 0);
    subtrees = layout.add(ordered ? entries / slots * 2 * total_bytes : 0);
    bytes = layout.bytes();
  }
};

/// Where the fold rounds, a destination's terms wait in its slots. When those are full they are
/// folded, and join its stack of whole subtrees as in a binary counter.
template <class Fold>
class Sheet {
 public:
  using Total = typename Fold::Total;
  using Count = std::uint32_t;
  /// For the arrays of a block, which may end up to a register late and are read a register more.
  static constexpr int room = shapes::Sheets::block + 2 * lane_count;

  ULPZERO_FN Sheet(const SheetLayout& layout, std::byte* scratch, Index destinations)
      : pitch_(layout.pitch),
        far_(destinations > shapes::Sheets::cached),
        counts_(reinterpret_cast<Count*>(scratch + layout.counts)),
        terms_(reinterpret_cast<Total*>(scratch + layout.terms)),
        tops_(reinterpret_cast<Count*>(scratch + layout.tops)),
        subtrees_(reinterpret_cast<Subtree*>(scratch + layout.subtrees)) {
    std::fill_n(counts_, destinations + lane_count, 0);
    if constexpr (!Fold::ordered) std::fill_n(terms_, destinations + lane_count, Fold::identity);
  }

  /// At most a block. Each step is taken for all of them, so that addresses are known early.
  ULPZERO_FN void add(const Count* __restrict keys, const Total* __restrict terms, int size) {
    if (far_) each_of(size, [&](int i) { prefetch(counts_, keys[i], 1); });
    if constexpr (Fold::ordered) {
      Count ranks[room];
      Count places[room];
      each_of(size, [&](int i) { ranks[i] = counts_[keys[i]]++; });
      store_lanes(ranks + size, Lanes<Count>(0));
      Lanes<Count> highest(0);
      for (int i = 0; i < size; i += lane_count) {
        const Lanes<Count> own = load_lanes(ranks + i) & (slots - 1);
        highest = larger(highest, own);
        store_lanes(places + i, own * static_cast<Count>(pitch_) + load_lanes(keys + i));
      }
      if (far_) each_of(size, [&](int i) { prefetch(terms_, places[i], 1); });
      if (!any(highest == slots - 1))
        return each_of(size, [&](int i) { terms_[places[i]] = terms[i]; });
      const auto last = static_cast<Count>((slots - 1) * pitch_);
      for (int i = 0; i < size; ++i) {
        terms_[places[i]] = terms[i];
        if (places[i] >= last) [[unlikely]]
          carry(keys[i], ranks[i] / slots);
      }
    } else {
      each_of(size, [&](int i) {
        counts_[keys[i]] = 1;
        terms_[keys[i]] = Fold::join(terms_[keys[i]], terms[i]);
      });
    }
  }

  /// Of a register's worth of destinations. Unless the fold rounds, they stop at 1.
  [[nodiscard]] ULPZERO_FN Lanes<int> counts(Index key) const {
    return reinterpret<int>(load_lanes(counts_ + key));
  }

  /// The same destinations' totals. `counts` may be 0 in lanes that are not wanted.
  [[nodiscard]] ULPZERO_FN Lanes<Total> totals(Index key, const Lanes<int>& counts) const {
    if constexpr (Fold::ordered) {
      const Lanes<int> waiting = counts & int{slots - 1};
      const auto half = [&](int first) {
        Lanes<Total> terms[slots / 2];
        ULPZERO_UNROLL
        for (int i = first; i < first + int{slots} / 2; ++i) {
          terms[i - first] = select(waiting > i, load_values(terms_ + i * pitch_ + key),
                                    Lanes<Total>(Fold::identity));
        }
        return tree<Fold, slots / 2>(terms);
      };
      if (!any(counts > int{slots / 2})) return half(0);
      const Lanes<Total> latest = Fold::join(half(0), half(slots / 2));
      return any(counts >= int{slots}) ? with_subtrees(key, counts, latest) : latest;
    } else {
      return load_values(terms_ + key);
    }
  }

 private:
  static constexpr Count slots = shapes::Sheets::slots;

  struct Subtree {
    Total total;
    Count below;
  };

  template <class F>
  ULPZERO_FN static void each_of(int size, const F& f) {
    constexpr int batch = shapes::Indexing::batch;
    int i = 0;
    for (; i + batch <= size; i += batch) {
      ULPZERO_UNROLL
      for (int k = 0; k < batch; ++k) f(i + k);
    }
    ULPZERO_KEEP_LOOP
    for (; i < size; ++i) f(i);
  }

  ULPZERO_FN void carry(Count key, Count earlier) {
    Total terms[slots];
    ULPZERO_UNROLL
    for (Count i = 0; i < slots; ++i) terms[i] = terms_[i * pitch_ + key];
    Subtree top{tree<Fold, slots>(terms), earlier > 0 ? tops_[key] : 0};
    for (; earlier % 2 == 1; earlier /= 2) {
      const Subtree& partner = subtrees_[top.below];
      top = {Fold::join(partner.total, top.total), partner.below};
    }
    subtrees_[tops_[key] = used_++] = top;
  }

  [[nodiscard]] ULPZERO_FN Lanes<Total> with_subtrees(Index key, const Lanes<int>& counts,
                                                      const Lanes<Total>& latest) const {
    Total totals[lane_count];
    int all[lane_count];
    store_values(totals, latest);
    store_values(all, counts);
    ULPZERO_KEEP_LOOP
    for (int lane = 0; lane < lane_count; ++lane) {
      const Count* next = tops_ + key + lane;
      for (Count left = all[lane] / slots; left != 0; left &= left - 1) {
        totals[lane] = Fold::join(subtrees_[*next].total, totals[lane]);
        next = &subtrees_[*next].below;
      }
    }
    return load_values(totals);
  }

  Index pitch_;
  bool far_;
  Count* counts_;
  Total* terms_;
  Count* tops_;
  Subtree* subtrees_;
  Count used_ = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
