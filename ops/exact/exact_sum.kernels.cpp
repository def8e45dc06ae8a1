#include <cstdint>

#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/exact/kernels.hpp>
#include <ulpzero/ops/exact/terms.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Each group sums a chunk of a row in scratch, and adds that to the row's accumulator. Those
/// additions are of integers, so their order does not matter.
template <class T, bool products>
struct AccumulateKernel {
  using bounds = shapes::Exact<products>;

  ExactTerms<T, products> terms;
  ExactRows rows;
  Divider by_rows;
  Index length;
  Index chunk;  ///< Elements: a multiple of a tile.

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Divider::Result piece = by_rows.divide(task * team.groups() + group);
      const Index begin = piece.quotient * chunk;
      if (begin >= length) return;
      ExactAccumulator& sum = reinterpret_cast<ExactAccumulator*>(team.scratch)[group];
      for_words([&](int i) { sum.word[i] = 0; });

      const Spot<exact_inputs> row = terms.walk.outer_at(rows.first + piece.remainder);
      const Index end = lesser(begin + chunk, length);
      for (Index first = begin; first < end; first += terms.size) {
        const auto count = static_cast<int>(lesser<Index>(end - first, terms.size));
        terms.add(sum, {row, first, terms.walk.at(first), count});
      }

      auto* const total = reinterpret_cast<std::uint64_t*>(rows.sums[piece.remainder].word);
      for_words([&](int i) {
        if (const std::int64_t word = sum.carried(i); word != 0) {
          add_to(total + i, static_cast<std::uint64_t>(word));
        }
      });
    });
  }

 private:
  template <class F>
  ULPZERO_KERNEL static void for_words(const F& f) {
    sync_lanes();
    each_lane_in_turn([&](int lane) {
      for (int i = lane; i < ExactAccumulator::words; i += lane_count) f(i);
    });
    sync_lanes();
  }
};

template <class T, bool products>
void run_accumulate(const Call& call, const ExactProblem& problem, const ExactRows& rows) {
  using Kernel = AccumulateKernel<T, products>;
  constexpr Index tile = ExactTerms<T, products>::size;
  constexpr int sum_bytes = sizeof(ExactAccumulator);
  const Index length = problem.reduced.iterations();
  const Index elements = length * rows.count;

  const Index pieces = call.runs_alone(elements) ? 1 : call.busy_groups() * call.tuning().waves;
  Index chunk = divide_up(length, divide_up(pieces, rows.count));
  if (rows.count > 1) chunk = lesser(chunk, Kernel::bounds::turn * tile);
  // Each chunk adds 1 to the load of its row's accumulator.
  chunk = round_up(greater(chunk, divide_up(length, ExactAccumulator::max_load - 1)), tile);

  Kernel kernel{{Walk<exact_inputs>(problem.reduced, problem.kept), {}, {}},
                rows,
                Divider(rows.count),
                length,
                chunk};
  for (int operand = 0; operand < exact_inputs; ++operand) {
    kernel.terms.in[operand] = problem.in[operand];
    kernel.terms.has[operand] = problem.has[operand];
  }
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const Index tasks = divide_up(divide_up(length, chunk) * rows.count, groups);
  launch(call,
         {"accumulate", tasks, groups, groups * sum_bytes, greater(elements, rows.count * tile)},
         kernel);
}

struct RoundKernel {
  using bounds = shapes::Exact<false>;

  Walk<1> places;
  ExactRows rows;
  void* out;
  int width;
  int fraction;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      each_lane_in_turn([&](int lane) {
        const Index row = (task * team.groups() + group) * lane_count + lane;
        if (row >= rows.count) return;
        const std::uint64_t bits = rows.sums[row].round_to_bits(width, fraction);
        const Index at = places.at(rows.first + row).offset[0];
        if (width == 16) static_cast<std::uint16_t*>(out)[at] = static_cast<std::uint16_t>(bits);
        if (width == 32) static_cast<std::uint32_t*>(out)[at] = static_cast<std::uint32_t>(bits);
        if (width == 64) static_cast<std::uint64_t*>(out)[at] = bits;
      });
    });
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ExactKernels<this_side>::accumulate(const Call& call, const ExactProblem& problem,
                                         const ExactRows& rows) {
  with_floating(problem.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    if (problem.has[exact_weights] || problem.has[exact_b]) {
      return run_accumulate<T, true>(call, problem, rows);
    }
    run_accumulate<T, false>(call, problem, rows);
  });
}

template <>
void ExactKernels<this_side>::round(const Call& call, const ExactRows& rows, const Loops& places,
                                    void* out, DType dtype) {
  const int groups = call.usual_groups(kernel_groups<RoundKernel>(call));
  const Index tasks = divide_up(rows.count, Index{groups} * lane_count);
  with_floating(dtype, [&](auto type) {
    using F = Fields<TypeIn<decltype(type)>>;
    launch(call, {"round", tasks, groups, 0, rows.count * ExactAccumulator::words},
           RoundKernel{Walk<1>(places), rows, out, F::width, F::fraction_bits});
  });
}

}  // namespace ulpzero::detail
