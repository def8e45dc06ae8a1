#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/segment_scan.hpp>
#include <ulpzero/ops/segment/offsets.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// One iteration takes a run of offsets, which a CPU then checks without branches.
template <class I>
struct CheckOffsets {
  static constexpr Index run = shapes::offset_run;

  const I* offsets;
  Index stride;
  Index count;  ///< Of segments.
  Index entries;
  Integers copy;
  bool mirrored;
  Alarm alarm;

  ULPZERO_KERNEL bool fetch(Index iteration, const Index* /*offset*/) const {
    const Index first = iteration * run;
    int faults = bad(first, offsets[greater<Index>(first - 1, 0) * stride]);
    for (Index i = first + 1; i < end(first); ++i) faults |= bad(i, offsets[(i - 1) * stride]);
    return faults != 0;
  }

  ULPZERO_KERNEL void commit(Index iteration, const Index* /*offset*/, bool faulty) const {
    Index i = iteration * run;
    if (faulty) {
      while (bad(i, offsets[greater<Index>(i - 1, 0) * stride]) == 0) ++i;
      return raise(alarm, i);
    }
    if (copy.data == nullptr) return;
    for (const Index last = end(i); i < last; ++i) {
      const Index offset = offsets[i * stride];
      copy.set(mirrored ? count - i : i, mirrored ? entries - offset : offset);
    }
  }

 private:
  [[nodiscard]] ULPZERO_KERNEL Index end(Index first) const {
    return first + lesser(Index{run}, count + 1 - first);
  }
  [[nodiscard]] ULPZERO_KERNEL int bad(Index i, I before) const {
    const I offset = offsets[i * stride];
    constexpr Index highest = sizeof(I) == 4 ? INT32_MAX : INT64_MAX;
    return int{offset < 0} | int{offset < before} |
           int{offset > static_cast<I>(lesser(entries, highest))};
  }
};

}  // namespace

void Offsets::check(const Call& call, const Alarm& alarm, void* memory) const {
  const Integers copy = copied_ ? segments(memory).starts : Integers{};
  const auto run = [&]<class I>(const I* offsets) {
    run_map<1>(call, "check", count_to(divide_up(count_ + 1, CheckOffsets<I>::run)),
               CheckOffsets<I>{offsets, given_.stride, count_, entries_, copy, mirrored_, alarm});
  };
  const IndexArray& given = given_.elements;
  if (given.wide) return run(static_cast<const std::int64_t*>(given.data));
  run(static_cast<const std::int32_t*>(given.data));
}

namespace {

/// Leases the copy of the offsets and `bytes` more, and has the offsets checked. Returns those
/// bytes, for a problem that is then ready to run.
std::byte* lease_and_check(Call& call, const Offsets& offsets, Index bytes,
                           SegmentFoldProblem& problem) {
  ScratchLayout layout;
  const Index copy = layout.add(offsets.bytes());
  const Index rest = layout.add(bytes);
  std::byte* const scratch = call.lease(layout.bytes());
  problem.segments = offsets.segments(scratch + copy);
  problem.unless = call.arm_alarm();
  offsets.check(call, problem.unless, scratch + copy);
  call.mark_alarm();
  return scratch + rest;
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void SegmentKernels<this_side>::check_only(Call& call, const ConstTensor& offsets, Index entries) {
  Offsets(offsets, entries).check(call, call.arm_alarm(), nullptr);
  call.mark_alarm();
}

template <>
void SegmentKernels<this_side>::reduce(Call& call, const ConstTensor& offsets, Index entries,
                                       const SegmentOperands& operands, Folding what) {
  const Offsets given(offsets, entries);
  SegmentFoldProblem problem = sums_over(given.segments(), operands);
  problem.folding = what;
  problem.widens = what == Folding::sum && !is_floating(operands.dtype);
  std::byte* const scratch =
      lease_and_check(call, given, segment_fold_scratch(call, problem), problem);
  fold_segments(call, problem, scratch);
}

template <>
void SegmentKernels<this_side>::scan(Call& call, const ConstTensor& offsets, Index entries,
                                     const SegmentOperands& operands, bool exclusive,
                                     bool reverse) {
  const Offsets given(offsets, entries,
                      reverse ? Offsets::Copy::mirrored : Offsets::Copy::if_strided);
  SegmentFoldProblem problem = sums_over(given.segments(), operands);
  with_type(operands.dtype, [&](auto type) {
    const SegmentScan<TypeIn<decltype(type)>> scan(call, problem, exclusive);
    scan.run(lease_and_check(call, given, scan.scratch_bytes(), problem));
  });
}

}  // namespace ulpzero::detail
