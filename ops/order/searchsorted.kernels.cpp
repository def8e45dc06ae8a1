#include <ulpzero/ops/order/searchsorted_kernels.hpp>

#include <cstdint>
#include <cstdlib>

#include <ulpzero/backends/compacting.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/integers.hpp>
#include <ulpzero/ops/schedules/search.hpp>
#include <ulpzero/ops/schedules/sort_key.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// An Int holds the offsets within a row. With 32 bits a probe takes about half the instructions.
template <class Bits, class Int>
struct SearchKernel {
  using bounds = shapes::Search;
  using Key = Word<Bits>;
  static constexpr int ways = sizeof(Int) == 4 ? shapes::Search::ways : shapes::Search::wide_ways;
  static constexpr int hop = shapes::interleaved ? lane_count : 1;

  const Bits* sorted;
  const Bits* values;
  IndexArray out;
  Walk<3> walk;
  Index count;
  Int length;
  Int stride;
  SortKey<Key> key;
  bool left;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Index first = (task * team.groups() + group) * lane_count * ways;
      each_lane_in_turn([&](int lane) { search(first + (hop > 1 ? lane : lane * ways)); });
    });
  }

 private:
  ULPZERO_KERNEL void search(Index first) const {
    if (first >= count) return;
    const Bits* rows[ways];
    Index sources[ways];
    Index targets[ways];
    Spot<3> spot{};
    ULPZERO_IN_REGISTERS
    for (int way = 0; way < ways; ++way) {
      // Past the end, the last search is repeated.
      walk.advance(spot, hop, lesser(first + way * hop, count - 1));
      rows[way] = sorted + spot.offset[SearchProblem::in_sorted];
      sources[way] = spot.offset[SearchProblem::in_values];
      targets[way] = spot.offset[SearchProblem::in_out];
    }

    // The keys that count are those up to `highest`. On the left of the least key there are none.
    Key highest[ways];
    bool none[ways];
    ULPZERO_IN_REGISTERS
    for (int way = 0; way < ways; ++way) {
      const Key own = key(Key{values[sources[way]]});
      none[way] = left && own == 0;
      highest[way] = own - Key{left};
    }
    Int found[ways];
    bisect(length, found,
           [&](int way, Int i) { return key(Key{rows[way][i * stride]}) <= highest[way]; });

    ULPZERO_IN_REGISTERS
    for (int way = 0; way < ways; ++way) {
      if (first + way * hop >= count) break;
      out.set(targets[way], none[way] ? 0 : found[way]);
    }
  }
};

template <class Bits, class Int>
void launch_search(const Call& call, const SearchProblem& problem, Index length, Index stride) {
  using Kernel = SearchKernel<Bits, Int>;
  const Index count = problem.loops.iterations();
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const Index tasks = divide_up(count, Index{groups} * lane_count * Kernel::ways);
  const Index probes = lesser<Index>(count, INT32_MAX) * log2_up(length + 1);
  launch(call, {"search", tasks, groups, 0, probes},
         Kernel{.sorted = static_cast<const Bits*>(problem.sorted.data),
                .values = static_cast<const Bits*>(problem.values),
                .out = index_array(problem.out),
                .walk = Walk<3>(problem.loops),
                .count = count,
                .length = static_cast<Int>(length),
                .stride = static_cast<Int>(stride),
                .key = {problem.sorted.dtype, false},
                .left = problem.side == SearchSide::left});
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void SearchKernels<this_side>::search(const Call& call, const SearchProblem& problem) {
  const ConstTensor& sorted = problem.sorted;
  const Index length = sorted.shape[sorted.rank() - 1];
  const Index stride = length > 1 ? sorted.strides[sorted.rank() - 1] : 0;
  const bool narrow = length * greater<Index>(std::abs(stride), 1) < INT32_MAX;
  with_width(sorted.dtype, [&](auto type) {
    using Bits = TypeIn<decltype(type)>;
    (narrow ? launch_search<Bits, int> : launch_search<Bits, Index>)(call, problem, length, stride);
  });
}

}  // namespace ulpzero::detail
