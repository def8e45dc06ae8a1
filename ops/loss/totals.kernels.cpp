// The sums that a loss against labels takes over its rows.
#include <cstdint>

#include <ulpzero/ops/loss/kernels.hpp>
#include <ulpzero/ops/schedules/elementwise.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// The sum of a single row.
template <class In, class C>
struct Summed : RowProgram<In, C, Add<C>> {
  static constexpr bool row_hooks = true;
  static constexpr bool tuned = false;
  using Item = Lanes<C>;

  Floats<C> out;
  const C* divisor;

  ULPZERO_KERNEL static Item term(Pass<0> /*pass*/, const Item& item, const Item* /*stats*/) {
    return item;
  }
  ULPZERO_KERNEL void end(const RowSet& rows, const Item* stats) const {
    rows.write([&](Index /*row*/, int lane) {
      const C sum = lane_of(stats[0], lane);
      out.store(0, divisor != nullptr ? sum / *divisor : sum);
    });
  }
};

template <class T>
struct SumOfTerms : Summed<T, Compute<T>> {
  Alarm unless;

  [[nodiscard]] ULPZERO_KERNEL bool cancelled() const { return is_raised(unless); }
};

template <class Label, class C>
struct WeighLabels : Summed<Label, C> {
  Classes classes;

  template <class Place>
  ULPZERO_KERNEL Lanes<C> read(const Lanes<Word<Label>>* words, const Place& place) const {
    Lanes<std::uint64_t> label = decode<Label>(words[0]);
    const auto known = label < static_cast<std::uint64_t>(classes.count);
    const auto heeded = label != static_cast<std::uint64_t>(classes.ignore_index);
    Lanes<int> within = place.within();
    lanewise(
        heeded && !known && place.covered(), [&](int at) { raise(classes.alarm, place.tile + at); },
        within);

    const auto counts = known && heeded;
    Lanes<C> weight = select(counts, Lanes<C>(1), Lanes<C>(0));
    if (classes.weight.data == nullptr) return weight;
    lanewise(
        counts,
        [&](C& own, std::uint64_t of) {
          own = Floats<C>{classes.weight}.load(static_cast<Index>(of) * classes.weight_stride);
        },
        weight, label);
    return weight;
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void LossKernels<this_side>::weigh_labels(Call& call, const RowProblem& labels,
                                          const Classes& classes, void* total) {
  with_floating_strip(classes.dtype, [&](auto type) {
    using C = TypeIn<decltype(type)>;
    const Floats<C> out{{total, dtype_of<C>}};
    if (labels.dtype == DType::int64) {
      return run_rows(call, labels, WeighLabels<std::int64_t, C>{{{}, out, nullptr}, classes});
    }
    run_rows(call, labels, WeighLabels<std::int32_t, C>{{{}, out, nullptr}, classes});
  });
}

template <>
void LossKernels<this_side>::total(Call& call, const RowProblem& terms, RowTensor out,
                                   const void* divisor, Alarm unless) {
  const auto sum = [&](auto type) {
    using T = TypeIn<decltype(type)>;
    run_rows(call, terms,
             SumOfTerms<T>{{{}, {out}, static_cast<const Compute<T>*>(divisor)}, unless});
  };
  // The losses of a 16-bit type are floats, whether or not the build has float32.
  if (size_of(terms.dtype) > 2) return with_floating_strip(terms.dtype, sum);
  call_if_among<Float16, DType::float16>(terms.dtype, sum);
  call_if_among<BFloat16, DType::bfloat16>(terms.dtype, sum);
}

}  // namespace ulpzero::detail
