// Brings the contributions to each destination together, still in the order of their positions.
// Every operator that writes through indices starts here, and so does an IndexPlan.
#pragma once

#include <cstddef>

#include <ulpzero/ops/index/selection.hpp>
#include <ulpzero/ops/index/tally.hpp>
#include <ulpzero/ops/schedules/radix_sort.hpp>
#include <ulpzero/ops/schedules/segments.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Numbers an operand's rows by their offset, in units of the greatest common stride. Then a row is
/// found from its number by one multiplication, however many loops lead to it.
struct RowNumbers {
  /// Over `loops` and one `more`, whose stride gives the unit its sign.
  RowNumbers(const Loops& loops, int operand, const Loop& more = {});

  [[nodiscard]] Index in_units(Index stride) const { return unit == 0 ? 0 : stride / unit; }
  /// Turns an operand's strides into units.
  void recount(Loops& loops, int operand) const;
  [[nodiscard]] Index origin() const { return lowest * unit; }

  Index unit = 0;
  Index lowest = 0;  ///< The offset of row 0, in units.
  Index count = 1;
};

/// A segment for each destination, whose key is the number of its row in the table. The row of
/// entry i starts at in[in_origin + in_stride * (sources ? sources[i] : i)].
struct Groups {
  Segments segments;
  Integers sources;
  const void* in = nullptr;
  Index in_origin = 0;
  Index in_stride = 0;
};

class Grouping {
 public:
  struct Options {
    /// Whether the rows are single elements that may travel with their indices, which saves
    /// gathering them afterwards.
    bool carries = false;
    /// Whether an index outside the axis is left out of every segment, and raises no alarm.
    bool drops = false;
  };

  Grouping(const Call& call, const Selection& selection, const Options& options);

  /// Of the destinations.
  [[nodiscard]] const RowNumbers& targets() const { return targets_; }
  /// What `run` will give, but for its pointers.
  [[nodiscard]] const Groups& outline() const { return outline_; }
  [[nodiscard]] Index scratch_bytes() const { return layout_.bytes(); }

  /// The result is in `scratch`. Unless it drops them, bad indices raise `alarm`, which is marked
  /// before the sort is queued.
  Groups run(Call& call, const void* source, std::byte* scratch, Alarm alarm) const;

 private:
  template <class Bits>
  Groups group(Call& call, const Bits* source, std::byte* scratch, Alarm alarm) const;

  Selection selection_;  ///< In units, but for the strides of elements that are carried.
  RowNumbers rows_;
  RowNumbers targets_;
  bool carries_ = false;
  bool drops_;
  Groups outline_;
  Tally tally_;  ///< If it has shares, it takes the place of the sort.
  SortProblem sort_{};

  ScratchLayout layout_;
  Index keys_[2] = {};
  Index values_[2] = {};
  Index counts_ = 0;
  Index starts_ = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
