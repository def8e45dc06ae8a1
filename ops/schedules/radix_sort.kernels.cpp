#include <ulpzero/ops/schedules/radix_sort.hpp>

#include <cstdint>

#include <ulpzero/ops/schedules/radix_sorter.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// One row of unsigned keys, back and forth between two dense arrays.
template <class T>
struct DenseRoute {
  using Key = T;
  using Value = T;
  using Place = T;
  static constexpr bool batched = false;

  struct Order {
    ULPZERO_KERNEL T operator()(T key) const { return key; }
    ULPZERO_KERNEL static T last() { return ~T{0}; }
  };

  struct Ends {
    const T* keys_in;
    const T* values_in;
    T* keys_out;
    T* values_out;

    ULPZERO_KERNEL static bool has_values() { return true; }
    ULPZERO_KERNEL void read_keys(const auto& f) const { f(keys_in); }
    ULPZERO_KERNEL void read_values(const auto& f) const { f(values_in); }
    ULPZERO_KERNEL void write_keys(const auto& f) const { f(keys_out); }
    ULPZERO_KERNEL void write_values(const auto& f) const { f(values_out); }
  };

  T* keys[2];
  T* values[2];
  Order order = {};

  ULPZERO_KERNEL static bool stopped() { return false; }
  [[nodiscard]] ULPZERO_KERNEL Ends ends(int pass, Index /*row*/, Index /*slot*/) const {
    return pass % 2 == 0 ? Ends{keys[0], values[0], keys[1], values[1]}
                         : Ends{keys[1], values[1], keys[0], values[0]};
  }
};

template <class T>
RadixSorter<DenseRoute<T>> sorter(const Call& call, const SortProblem& problem) {
  return {call, 1, problem.count, 2 * int{sizeof(T)}};
}

template <class T>
int sort_dense(const Call& call, const SortProblem& problem) {
  const auto passes = static_cast<int>(divide_up(problem.key_bits, digit_bits));
  if (passes == 0 || problem.count <= 1) return 0;
  const DenseRoute<T> route{
      {static_cast<T*>(problem.keys[0]), static_cast<T*>(problem.keys[1])},
      {static_cast<T*>(problem.values[0]), static_cast<T*>(problem.values[1])}};
  // Equal digits for all passes: fewer bits make longer runs to write.
  const auto bits = static_cast<int>(divide_up(problem.key_bits, passes));
  sorter<T>(call, problem).sort(route, passes, bits, problem.scratch);
  return passes % 2;
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

template <>
Index SortKernels<kernel::this_side>::scratch_bytes(const Call& call, const SortProblem& problem) {
  return problem.wide ? kernel::sorter<std::uint64_t>(call, problem).scratch_bytes()
                      : kernel::sorter<std::uint32_t>(call, problem).scratch_bytes();
}

template <>
int SortKernels<kernel::this_side>::sort(const Call& call, const SortProblem& problem) {
  return problem.wide ? kernel::sort_dense<std::uint64_t>(call, problem)
                      : kernel::sort_dense<std::uint32_t>(call, problem);
}

}  // namespace ulpzero::detail
