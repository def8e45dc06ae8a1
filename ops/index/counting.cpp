#include <ulpzero/ops/index/counting.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <ulpzero/core/walk.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/index/accumulate.hpp>
#include <ulpzero/ops/index/counting_kernels.hpp>
#include <ulpzero/ops/scalars.hpp>
#include <ulpzero/ops/schedules/compact_flat.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)
using Optional = std::optional<ConstTensor>;

void check_weights_and_out(const Call& call, const ConstTensor& x, const Optional& weights,
                           const Tensor& out) {
  if (weights) {
    check_input(call, "weights", *weights);
    check_floating(call, "weights", *weights);
    check_shape(call, "weights", *weights, x.shape);
  }
  check_one_axis(call, "out", out);
  check_output(call, out, weights ? weights->dtype : DType::int64, out.shape);
  check_apart(call, out, "x", x);
  if (weights) check_apart(call, out, "weights", *weights);
}

EvenBins check_even_bins(const Call& call, double low, double high, Index bins) {
  EvenBins even{low, high, 0, 0};
  bool ordered = false;
  bool distinct = false;
  in_standard_mode([&] {
    if (even.low == even.high) even = {even.low - 0.5, even.high + 0.5, 0, 0};
    even.step = (even.high - even.low) / static_cast<double>(bins);
    even.per_step = 1 / even.step;
    ordered = std::isfinite(even.step) && even.low <= even.high;
    distinct = std::isnormal(even.step) &&
               even.step * 0x1p48 >= std::max(std::abs(even.low), std::abs(even.high));
  });
  if (!ordered) {
    call.fail(ErrorKind::value, "low is ", Scalar(low), " and high is ", Scalar(high),
              " but their difference must be finite and not negative");
  }
  if (!distinct) {
    call.fail(ErrorKind::value, "the range from ", Scalar(low), " to ", Scalar(high),
              " is too narrow for ", bins, " bins");
  }
  return even;
}

/// Queues all of a call's kernels, and sets the alarm and the edges of `binning`.
void fill_bins(Call& call, Binning& binning, const Optional& edges, const Optional& weights,
               const Tensor& out) {
  on_side<CountingKernels>(call, [&](auto kernels) {
    const Index length = binning.x.size();
    Tensor list(nullptr, position_type(binning.bins), binning.x.shape);
    ScratchLayout layout;
    const Index dense = layout.add(edges ? edges->size() * Index{sizeof(double)} : 0);
    const Index listed = layout.add(weights ? length * size_of(list.dtype) : 0);
    const Index rest = layout.add(length == 0 ? 0
                                  : weights   ? bin_sums_scratch(call, {*weights, list, out})
                                              : kernels.scratch_bytes(call, binning));
    std::byte* const scratch = call.lease(layout.bytes());

    if (binning.rule != Binning::Rule::even) binning.alarm = call.arm_alarm();
    if (edges) {
      binning.edges = reinterpret_cast<double*>(scratch + dense);
      kernels.copy_edges(call, *edges, reinterpret_cast<double*>(scratch + dense), binning.alarm);
    }
    if (length == 0) return run_fill(call, out, 0, binning.alarm);
    if (!weights) return kernels.count(call, binning, out, scratch + rest);
    list.data = scratch + listed;
    kernels.list_bins(call, binning, list);
    run_bin_sums(call, {*weights, list, out, binning.alarm}, scratch + rest);
  });
}

/// Waits for the device.
template <class T>
T read_back(const Call& call, const T* from) {
  T value{};
  call.queue().copy(call.op(), &value, from, sizeof(T));
  call.queue().fence(call.op());
  return value;
}

Index element_at(const Call& call, const ConstTensor& x, Index position) {
  if (size_of(x.dtype) > 1) return read_index(call, x, position);
  const Index offset = Walk<1>(in_c_order(x)).at(position).offset[0];
  return read_back(call, static_cast<const std::uint8_t*>(x.data) + offset);
}

}  // namespace

void bincount(Executor exec, const ConstTensor& x, const Tensor& out,
              const BincountOptions& options) {
  Call call("bincount", exec);
  check_tensor(call, "x", x);
  if (is_floating(x.dtype)) {
    call.fail(ErrorKind::type, "x is ", x.dtype, " but must have an integer type or be bool");
  }
  check_weights_and_out(call, x, options.weights, out);
  if (x.size() == 0) return run_fill(call, out, 0);

  Binning binning{x, out.size(), Binning::Rule::index};
  fill_bins(call, binning, {}, options.weights, out);
  if (const std::optional<Index> position = call.wait_for_alarm()) {
    call.fail(ErrorKind::index, "x has ", element_at(call, x, *position), " at position ",
              *position, ", which is outside the ", binning.bins, " bins of out");
  }
}

void histogram(Executor exec, const ConstTensor& x, const Tensor& out,
               const HistogramOptions& options) {
  Call call("histogram", exec);
  check_input(call, "x", x);
  check_weights_and_out(call, x, options.weights, out);
  if (out.size() == 0) call.fail(ErrorKind::value, "out has shape ", out.shape, " and so no bins");
  const Optional& edges = options.edges;
  if (edges ? options.low || options.high : !options.low || !options.high) {
    call.fail(ErrorKind::value, "give either both low and high, or edges");
  }

  Binning binning{x, out.size(), edges ? Binning::Rule::edges : Binning::Rule::even};
  if (edges) {
    check_tensor(call, "edges", *edges);
    check_shape(call, "edges", *edges, {binning.bins + 1});
    check_apart(call, out, "edges", *edges);
  } else {
    binning.even = check_even_bins(call, *options.low, *options.high, binning.bins);
  }
  fill_bins(call, binning, edges, options.weights, out);
  if (const std::optional<Index> i = edges ? call.wait_for_alarm() : std::nullopt) {
    call.fail(ErrorKind::value, "edges has ", Scalar(read_back(call, binning.edges + *i)),
              " at position ", *i, " and then ", Scalar(read_back(call, binning.edges + *i + 1)),
              ", but must not decrease or hold NaN");
  }
}

}  // namespace ulpzero
