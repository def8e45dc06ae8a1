#include <ulpzero/ops/exact/exact_sum.hpp>

#include <algorithm>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/exact/accumulate.hpp>
#include <ulpzero/ops/exact/kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

constexpr Index sum_bytes = sizeof(ExactAccumulator);

/// How many rows have accumulators at one time: 1% of the input's bytes, and at least 1 MiB.
Index batch_for(Index elements, DType dtype) {
  return std::clamp<Index>(elements / 100 * size_of(dtype), 1 << 20, 1 << 26) / sum_bytes;
}

/// One call, from the checks of its inputs on.
class ExactCall {
 public:
  ExactCall(const char* op, Executor exec, const char* name, const ConstTensor& a,
            const std::optional<ConstTensor>& b, const ExactSumOptions& options)
      : call_(op, exec), arguments_(call_), shape_(a.shape), keepdims_(options.keepdims) {
    check_input(call_, name, a);
    check_floating(call_, name, a);
    problem_.dtype = a.dtype;
    reduced_ = check_axes(call_, options.axis, name, shape_);

    Loop loops[max_rank];
    add(exact_a, name, a, a.dtype, loops);
    if (options.weights) add(exact_weights, "weights", *options.weights, a.dtype, loops);
    if (b) add(exact_b, "b", *b, a.dtype, loops);
    if (options.mask) add(exact_mask, "mask", *options.mask, DType::boolean, loops);
    for (int axis = 0; axis < a.rank(); ++axis) {
      loops[axis].extent = shape_[axis];
      (is_reduced(axis) ? problem_.reduced : problem_.kept).push(loops[axis]);
      if (!is_reduced(axis) || keepdims_) out_shape_.push_back(is_reduced(axis) ? 1 : shape_[axis]);
    }
    if (a.size() == 0) return;
    problem_.reduced.sort_by_stride(exact_a);
    problem_.reduced.merge();
    problem_.kept.merge();
  }

  void round_into(const Tensor& out) {
    arguments_.output("out", out, problem_.dtype, out_shape_);
    if (problem_.reduced.iterations() == 0 || out.size() == 0) return run_fill(call_, out, 0);
    Loops places;
    for (int axis = 0; axis < out.rank(); ++axis) {
      places.push({out.shape[axis], {out.strides[axis]}});
    }
    const Index count = out.size();
    const Index batch = batch_for(count * problem_.reduced.iterations(), problem_.dtype);
    auto* const sums =
        reinterpret_cast<ExactAccumulator*>(call_.lease(lesser(count, batch) * sum_bytes));
    for (Index first = 0; first < count; first += batch) {
      const ExactRows rows{first, lesser(count - first, batch), sums};
      accumulate(rows);
      on_side<ExactKernels>(
          call_, [&](auto kernels) { kernels.round(call_, rows, places, out.data, out.dtype); });
    }
  }

  void accumulate_into(const Tensor& out) {
    Dims shape = out_shape_;
    if (shape.size() == max_rank) {
      call_.fail(ErrorKind::value, "the sums have shape ", shape,
                 ", which leaves no axis for their words");
    }
    shape.push_back(ExactAccumulator::words);
    arguments_.output("out", out, DType::int64, shape);
    if (out.size() == 0) return;
    const Dims dense = c_strides(shape);
    for (int axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] == 1 || out.strides[axis] == dense[axis]) continue;
      call_.fail(ErrorKind::value, "out has strides ", out.strides, " but must have ", dense);
    }
    accumulate({0, out.size() / ExactAccumulator::words, static_cast<ExactAccumulator*>(out.data)});
  }

 private:
  [[nodiscard]] bool is_reduced(int axis) const { return ((reduced_ >> axis) & 1U) != 0; }

  /// Checks an input, and enters its strides in `loops`, which has a loop for each axis.
  void add(ExactOperand operand, const char* name, const ConstTensor& input, DType dtype,
           Loop* loops) {
    check_tensor(call_, name, input);
    check_type(call_, name, input, dtype);
    arguments_.input(name, input);
    for (int own = 0, axis = shape_.size() - input.rank(); own < input.rank(); ++own, ++axis) {
      if (axis < 0 || (input.shape[own] != 1 && input.shape[own] != shape_[axis])) {
        call_.fail(ErrorKind::value, name, " has shape ", input.shape,
                   ", which does not broadcast to ", shape_);
      }
      loops[axis].stride[operand] = input.shape[own] == 1 ? 0 : input.strides[own];
    }
    problem_.in[operand] = input.data;
    problem_.has[operand] = true;
  }

  void accumulate(const ExactRows& rows) {
    run_fill(call_, Tensor(rows.sums, DType::int64, {rows.count * ExactAccumulator::words}), 0);
    if (problem_.reduced.iterations() == 0) return;
    on_side<ExactKernels>(call_, [&](auto kernels) { kernels.accumulate(call_, problem_, rows); });
  }

  Call call_;
  Arguments arguments_;
  ExactProblem problem_;
  Dims shape_;
  Dims out_shape_;
  unsigned reduced_ = 0;
  bool keepdims_;
};

}  // namespace

void exact_sum(Executor exec, const ConstTensor& x, const Tensor& out,
               const ExactSumOptions& options) {
  ExactCall("exact_sum", exec, "x", x, {}, options).round_into(out);
}

void exact_dot(Executor exec, const ConstTensor& a, const ConstTensor& b, const Tensor& out,
               const ExactSumOptions& options) {
  ExactCall("exact_dot", exec, "a", a, b, options).round_into(out);
}

void exact_accumulate(Executor exec, const ConstTensor& a, const std::optional<ConstTensor>& b,
                      const Tensor& out, const ExactSumOptions& options) {
  ExactCall("exact_accumulate", exec, "a", a, b, options).accumulate_into(out);
}

}  // namespace ulpzero
