// What `contract` asks of each form of the schedule, and what it offers them. A form is
//
//   template <Side> struct Form {
//     static bool suits(const Call&, const Contraction&);
//     static Index scratch_bytes(const Call&, const Contraction&);
//     static void run(const Call&, const Contraction&, std::byte* scratch);
//   };
//
// A form's problem has at least one output and one term. Its loops are merged, and all but k's are
// in the order of the output's strides. A loop of the batch moves both operands, unless m or n had
// no room for it. An axis of the image that needs no checks is ImageAxis{} and never moves; if
// neither needs any, there is no image.
//
// If a form wants more scratch than `contraction_scratch`, it is given the outputs in parts.
#pragma once

#include <cstddef>

#include <ulpzero/ops/schedules/contraction.hpp>

namespace ulpzero::detail {

inline constexpr Index contraction_scratch = Index{192} << 20;

inline Index count_outputs(const Contraction& problem) {
  return problem.batch.iterations() * problem.m.iterations() * problem.n.iterations();
}

inline Index count_chunks(const Contraction& problem) {
  if (!problem.cuts.empty()) return std::ssize(problem.cuts) - 1;
  return divide_up(problem.k.iterations(), contraction_chunk);
}

/// The bytes of the type that sums are computed in.
inline int total_bytes(const Contraction& problem) {
  return problem.dtype == DType::float64 ? 8 : 4;
}

/// The same sums, with a and m in the places of b and n. There must be no image.
Contraction swapped(const Contraction& problem);

/// The problem with one loop of a nest replaced by another, which starts at iteration `first` of
/// it.
Contraction part_of(Contraction problem, Loops Contraction::* nest, int place, Index first,
                    const Loop& instead);

/// Whether an axis of the image, whose coordinate is this operand, has step 1 and small
/// coordinates.
bool is_plain(const Contraction& problem, const ImageAxis& axis, int operand);

/// Moves the stride of an axis whose step is 1 into b's strides. Returns the offset that b then
/// lacks.
Index count_in_b(Contraction& problem, ImageAxis& axis, int operand);

// A form that shares k among teams cuts it into runs of 2^i chunks, of which the last may be short.
// It leaves the total of each, in the compute type and without the bias, at
//
//   totals[((run * batches + batch) * m's iterations + m) * n's iterations + n]

/// The problem whose output is the totals of one run.
Contraction into_totals(Contraction problem, void* totals);

/// One launch joins at least this many runs into one.
inline constexpr int least_joined = 16;

/// The scratch for the totals of so many runs, and for joining them.
inline Index totals_bytes(const Contraction& problem, Index runs) {
  Index rows = runs;
  while (runs > least_joined) rows += runs = divide_up(runs, least_joined);
  return round_up(rows * count_outputs(problem) * total_bytes(problem), 64);
}

template <Side>
struct JoinKernels {
  /// Joins the runs by the sum tree, adds the bias and stores the output. If there is an `into`, it
  /// gets the totals instead, as those of one longer run.
  static void join(const Call& call, const Contraction& problem, std::byte* totals, Index runs,
                   std::byte* into = nullptr);
};

}  // namespace ulpzero::detail
