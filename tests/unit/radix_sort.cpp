#include <ulpzero/ops/schedules/radix_sort.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

using detail::Index;

/// The positions of `keys` in sorted order, as the schedule finds them.
template <class Key>
std::vector<Key> sorted_positions(Executor exec, const std::vector<Key>& keys, int key_bits) {
  const auto count = static_cast<Index>(keys.size());
  const Index bytes = count * Index{sizeof(Key)};
  std::vector<Key> positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);

  std::vector<std::shared_ptr<void>> arrays;
  detail::SortProblem problem{count, key_bits, sizeof(Key) == 8};
  for (int i = 0; i < 2; ++i) {
    problem.keys[i] = arrays.emplace_back(allocate(exec, bytes)).get();
    problem.values[i] = arrays.emplace_back(allocate(exec, bytes)).get();
  }
  copy_bytes(exec, problem.keys[0], keys.data(), bytes);
  copy_bytes(exec, problem.values[0], positions.data(), bytes);

  detail::Call call("sort", exec);
  detail::on_side<detail::SortKernels>(call, [&](auto kernels) {
    problem.scratch = call.lease(kernels.scratch_bytes(call, problem));
    copy_bytes(exec, positions.data(), problem.values[kernels.sort(call, problem)], bytes);
  });
  fence(exec);
  return positions;
}

TEST_CASE_TEMPLATE("the radix sort is stable for keys of every width", Key, std::uint32_t,
                   std::uint64_t) {
  constexpr int width = 8 * sizeof(Key);
  std::mt19937_64 random(7);
  for (const std::size_t count : {1, 2, 1023, 4097, 40001}) {
    for (const int key_bits : {1, 8, 9, width - 3, width}) {
      CAPTURE(count);
      CAPTURE(key_bits);
      std::vector<Key> keys(count);
      for (Key& key : keys) key = static_cast<Key>(random() >> (64 - key_bits));
      // Ties among the largest key, which is also what fills up a short tile.
      for (std::size_t i = 0; i < count; i += 5) keys[i] = ~Key{0} >> (width - key_bits);

      std::vector<Key> expected(count);
      std::iota(expected.begin(), expected.end(), 0);
      std::sort(expected.begin(), expected.end(),
                [&](Key a, Key b) { return std::pair(keys[a], a) < std::pair(keys[b], b); });
      for (const Executor exec : executors())
        CHECK(sorted_positions(exec, keys, key_bits) == expected);
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
