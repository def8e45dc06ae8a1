#include <ulpzero/ops/order/searchsorted_kernels.hpp>

#include <ulpzero/backends/compacting.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/search.hpp>
#include <ulpzero/ops/schedules/sort_key.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class Bits>
struct SearchKernel {
  using bounds = shapes::Search;
  using Key = Word<Bits>;
  static constexpr int ways = shapes::Search::ways;
  static constexpr int hop = shapes::interleaved ? lane_count : 1;

  const Bits* sorted;
  const Bits* values;
  void* out;
  Walk<3> walk;
  Index count;
  Index length;
  Index stride;
  SortKey<Key> key;
  bool left;
  bool wide;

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
    Index found[ways];
    bisect(length, found,
           [&](int way, Index i) { return key(Key{rows[way][i * stride]}) <= highest[way]; });

    ULPZERO_IN_REGISTERS
    for (int way = 0; way < ways; ++way) {
      if (first + way * hop >= count) break;
      const Index result = none[way] ? 0 : found[way];
      if (wide) {
        static_cast<std::int64_t*>(out)[targets[way]] = result;
      } else {
        static_cast<std::int32_t*>(out)[targets[way]] = static_cast<std::int32_t>(result);
      }
    }
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void SearchKernels<this_side>::search(const Call& call, const SearchProblem& problem) {
  const ConstTensor& sorted = problem.sorted;
  const Index length = sorted.shape[sorted.rank() - 1];
  const Index count = problem.loops.iterations();
  with_width(sorted.dtype, [&](auto type) {
    using Bits = TypeIn<decltype(type)>;
    using Kernel = SearchKernel<Bits>;
    const int groups = call.usual_groups(kernel_groups<Kernel>(call));
    const Index tasks = divide_up(count, Index{groups} * lane_count * Kernel::ways);
    const Index probes = lesser<Index>(count, INT32_MAX) * log2_up(length + 1);
    launch(call, {"search", tasks, groups, 0, probes},
           Kernel{.sorted = static_cast<const Bits*>(sorted.data),
                  .values = static_cast<const Bits*>(problem.values),
                  .out = problem.out.data,
                  .walk = Walk<3>(problem.loops),
                  .count = count,
                  .length = length,
                  .stride = sorted.strides[sorted.rank() - 1],
                  .key = {sorted.dtype, false},
                  .left = problem.side == SearchSide::left,
                  .wide = problem.out.dtype == DType::int64});
  });
}

}  // namespace ulpzero::detail
