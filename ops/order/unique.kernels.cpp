#include <ulpzero/ops/order/unique_kernels.hpp>

#include <ulpzero/ops/schedules/compact.hpp>
#include <ulpzero/ops/schedules/compact_flat.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/integers.hpp>
#include <ulpzero/ops/schedules/map.hpp>
#include <ulpzero/ops/schedules/sort_key.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class Bits>
struct StartsRun {
  using Key = Word<Bits>;
  static constexpr int bytes = 2 * sizeof(Key);

  const Bits* sorted;
  SortKey<Key> key;
  Key highest_joined;  ///< Elements with a greater key stay apart.

  ULPZERO_KERNEL bool operator()(Index i) const {
    const Key own = key(Key{sorted[i]});
    const bool differs = own != key(Key{sorted[i - 1]});
    return differs || own > highest_joined || i == 0;
  }
};

/// An int64 output of one axis, which may be absent.
struct Column {
  Column() = default;
  explicit Column(const std::optional<Tensor>& tensor)
      : data(tensor ? static_cast<Index*>(tensor->data) : nullptr),
        stride(tensor ? tensor->strides[0] : 0) {}

  Index* data;
  Index stride;
};

template <class Bits>
struct WriteRun {
  struct Head {
    Index start;
    Index position;
    Bits bits;
  };

  const Bits* sorted;
  Integers positions;
  Bits* values;
  Index stride;
  Column indices;
  Integers starts;

  [[nodiscard]] ULPZERO_KERNEL Head fetch(Index start) const {
    return {start, indices.data != nullptr ? positions[start] : 0, sorted[start]};
  }
  ULPZERO_KERNEL void commit(Index run, const Head& head) const {
    values[run * stride] = head.bits;
    if (indices.data != nullptr) indices.data[run * indices.stride] = head.position;
    if (starts.data != nullptr) starts.set(run, head.start);
  }
};

struct WriteCount {
  Integers starts;
  Index runs;
  Index length;
  Column counts;

  ULPZERO_KERNEL Index fetch(Index run, const Index* /*offset*/) const {
    const Index next = starts[lesser(run + 1, runs - 1)];
    return (run + 1 < runs ? next : length) - starts[run];
  }
  ULPZERO_KERNEL void commit(Index run, const Index* /*offset*/, Index count) const {
    counts.data[run * counts.stride] = count;
  }
};

struct WriteInverse {
  Marked heads;
  Integers positions;
  Index* inverse;
  Walk<1> walk;

  ULPZERO_KERNEL Pair<Index, Index> fetch(Index i, const Index* /*offset*/) const {
    return {positions[i], heads.up_to(i) - 1};
  }
  ULPZERO_KERNEL void commit(Index /*i*/, const Index* /*offset*/,
                             const Pair<Index, Index>& found) const {
    inverse[walk.at(found.first).offset[0]] = found.second;
  }
};

class Runs {
 public:
  Runs(const Call& call, const RunsProblem& problem)
      : call_(call), problem_(problem), length_(problem.sorted.size()), heads_(call, length_) {
    layout_.add(heads_.scratch_bytes());
    const Index most = problem.options.counts ? lesser(length_, problem.values.size()) : 0;
    starts_ = layout_.add(integers(nullptr).bytes(most));
  }

  [[nodiscard]] Index scratch_bytes() const { return layout_.bytes(); }

  Index find(std::byte* scratch) {
    const UniqueOptions& options = problem_.options;
    const Integers starts = integers(options.counts ? scratch + starts_ : nullptr);
    const Integers positions = integers(problem_.positions ? problem_.positions->data : nullptr);
    const Tensor& values = problem_.values;
    Index count = 0;
    with_width(values.dtype, [&](auto type) {
      using Bits = TypeIn<decltype(type)>;
      const auto* const sorted = static_cast<const Bits*>(problem_.sorted.data);
      // Every NaN has the key of all ones.
      const bool apart = is_floating(values.dtype) && !options.equal_nan;
      const auto highest_joined = static_cast<Bits>(apart ? -2 : -1);
      count = heads_.mark(in_c_order(problem_.sorted),
                          StartsRun<Bits>{sorted, {values.dtype, false}, highest_joined}, scratch,
                          "values", values.size());
      heads_.write(WriteRun<Bits>{sorted, positions, static_cast<Bits*>(values.data),
                                  values.strides[0], Column(options.indices), starts});
    });
    if (options.counts) {
      run_map<1>(call_, "counts", count_to(count),
                 WriteCount{starts, count, length_, Column(options.counts)});
    }
    if (const std::optional<Tensor>& inverse = options.inverse) {
      run_map<1>(call_, "inverse", count_to(length_),
                 WriteInverse{heads_.marked(), positions, static_cast<Index*>(inverse->data),
                              Walk<1>(in_c_order(*inverse))});
    }
    return count;
  }

 private:
  [[nodiscard]] Integers integers(void* data) const {
    return {data, position_type(length_) == DType::int64};
  }

  const Call& call_;
  const RunsProblem& problem_;
  Index length_;
  Compaction heads_;
  ScratchLayout layout_;
  Index starts_;
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

template <>
Index UniqueKernels<kernel::this_side>::scratch_bytes(const Call& call,
                                                      const RunsProblem& problem) {
  return kernel::Runs(call, problem).scratch_bytes();
}

template <>
Index UniqueKernels<kernel::this_side>::find_runs(const Call& call, const RunsProblem& problem,
                                                  std::byte* scratch) {
  return kernel::Runs(call, problem).find(scratch);
}

}  // namespace ulpzero::detail
