#include <ulpzero/ops/reduce/reduce.hpp>

#include <cstdint>
#include <optional>
#include <tuple>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/reduce/arguments.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// The bits that an empty row gives; absent if that is an error.
using EmptyResult = std::optional<std::uint64_t>;

/// The steps that all reductions share.
class Reduction {
 public:
  Reduction(const char* op, Executor exec, const ConstTensor& x, const char* name = "x")
      : call_(op, exec), x_(x), name_(name) {
    check_input(call_, name, x);
  }

  Reduction& floating() {
    check_floating(call_, name_, x_);
    return *this;
  }

  /// Adds the second input of `vecdot`, and broadcasts the two.
  Reduction& paired_with(const ConstTensor& b, const Axes& axes) {
    std::tie(x_, b_) = check_pair(call_, x_, b, axes);
    return *this;
  }

  [[nodiscard]] const Call& call() const { return call_; }

  /// Checks the rest, then calls `launch(kernels, call, rows)` if there is anything to fold.
  template <class Options, class Launch>
  void run(const Tensor& out, DType out_type, const Options& options, EmptyResult empty,
           const Launch& launch) {
    if (const auto rows = prepare(out, out_type, options.axis, options.keepdims, empty)) {
      on_side<ReduceKernels>(call_, [&](auto kernels) { launch(kernels, call_, *rows); });
    }
  }

 private:
  std::optional<RowProblem> prepare(const Tensor& out, DType out_type, const Axes& axes,
                                    bool keepdims, EmptyResult empty);

  Call call_;
  ConstTensor x_;
  const char* name_;
  std::optional<ConstTensor> b_;
};

std::optional<RowProblem> Reduction::prepare(const Tensor& out, DType out_type, const Axes& axes,
                                             bool keepdims, EmptyResult empty) {
  const unsigned reduced = check_axes(call_, axes, name_, x_.shape);
  const auto is_reduced = [&](int axis) { return ((reduced >> axis) & 1U) != 0; };
  for (int axis = 0; axis < x_.rank(); ++axis) {
    if (is_reduced(axis) && x_.shape[axis] == 0 && !empty) {
      call_.fail(ErrorKind::value, "axis ", axis, " of ", name_, ", which has shape ", x_.shape,
                 ", is empty, so there is no result");
    }
  }
  check_output(call_, out, out_type, shape_after(x_.shape, reduced, keepdims));
  check_apart(call_, out, name_, x_);
  if (b_) check_apart(call_, out, "b", *b_);

  if (x_.size() == 0) {
    run_fill(call_, out, empty.value_or(0));
    return std::nullopt;
  }
  Tensor spread(out.data, out.dtype, x_.shape, {});
  for (int axis = 0, next = 0; axis < x_.rank(); ++axis) {
    spread.strides.push_back(is_reduced(axis) ? 0 : out.strides[next]);
    if (!is_reduced(axis) || keepdims) ++next;
  }
  return b_ ? make_row_problem({&x_, &*b_}, &spread, reduced)
            : make_row_problem({&x_}, &spread, reduced);
}

void variance(const char* op, Executor exec, const ConstTensor& x, const Tensor& out,
              const VarianceOptions& options, bool root) {
  Reduction reduction(op, exec, x);
  check_correction(reduction.call(), options.correction);
  reduction.floating().run(out, x.dtype, options, format_of(x.dtype).nan,
                           [&](auto kernels, Call& call, const RowProblem& rows) {
                             kernels.variance(call, rows, options.correction, root);
                           });
}

void extreme(const char* op, Executor exec, const ConstTensor& x, const Tensor& out,
             const ReduceOptions& options, Extreme which) {
  Reduction(op, exec, x).run(out, x.dtype, options, std::nullopt, [&](auto kernels, auto&... rows) {
    kernels.extreme(rows..., which);
  });
}

void arg_extreme(const char* op, Executor exec, const ConstTensor& x, const Tensor& out,
                 const ReduceOptions& options, Extreme which) {
  Reduction(op, exec, x)
      .run(out, DType::int64, options, std::nullopt,
           [&](auto kernels, auto&... rows) { kernels.arg_extreme(rows..., which); });
}

void any_or_all(const char* op, Executor exec, const ConstTensor& x, const Tensor& out,
                const ReduceOptions& options, bool all) {
  Reduction(op, exec, x)
      .run(out, DType::boolean, options, all ? 1 : 0,
           [&](auto kernels, auto&... rows) { kernels.any_or_all(rows..., all); });
}

}  // namespace

void sum(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  Reduction("sum", exec, x)
      .run(out, sum_type(x.dtype), options, 0,
           [](auto kernels, auto&... rows) { kernels.sum(rows..., false); });
}

void prod(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  Reduction("prod", exec, x)
      .run(out, sum_type(x.dtype), options, format_of(x.dtype).one,
           [](auto kernels, auto&... rows) { kernels.prod(rows...); });
}

void mean(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  Reduction("mean", exec, x)
      .floating()
      .run(out, x.dtype, options, format_of(x.dtype).nan,
           [](auto kernels, auto&... rows) { kernels.sum(rows..., true); });
}

void vecdot(Executor exec, const ConstTensor& a, const ConstTensor& b, const Tensor& out,
            const VecdotOptions& options) {
  Reduction("vecdot", exec, a, "a")
      .paired_with(b, options.axis)
      .run(out, sum_type(a.dtype), options, 0,
           [](auto kernels, auto&... rows) { kernels.vecdot(rows...); });
}

void var(Executor exec, const ConstTensor& x, const Tensor& out, const VarianceOptions& options) {
  variance("var", exec, x, out, options, false);
}

void std(Executor exec, const ConstTensor& x, const Tensor& out, const VarianceOptions& options) {
  variance("std", exec, x, out, options, true);
}

void vector_norm(Executor exec, const ConstTensor& x, const Tensor& out,
                 const NormOptions& options) {
  Reduction reduction("vector_norm", exec, x);
  const NormOrder order = check_order(reduction.call(), options.ord);
  reduction.floating().run(out, x.dtype, options, order.negative ? format_of(x.dtype).infinity : 0,
                           [&](auto kernels, auto&... rows) {
                             if (order.extreme) return kernels.extreme(rows..., *order.extreme);
                             if (order.plain) return kernels.plain_norm(rows..., *order.plain);
                             kernels.power_norm(rows..., options.ord);
                           });
}

void logsumexp(Executor exec, const ConstTensor& x, const Tensor& out,
               const ReduceOptions& options) {
  const Format format = format_of(x.dtype);
  Reduction("logsumexp", exec, x)
      .floating()
      .run(out, x.dtype, options, format.sign | format.infinity,
           [](auto kernels, auto&... rows) { kernels.logsumexp(rows...); });
}

void min(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  extreme("min", exec, x, out, options, Extreme::min);
}

void max(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  extreme("max", exec, x, out, options, Extreme::max);
}

void argmin(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  arg_extreme("argmin", exec, x, out, options, Extreme::min);
}

void argmax(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  arg_extreme("argmax", exec, x, out, options, Extreme::max);
}

void any(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  any_or_all("any", exec, x, out, options, false);
}

void all(Executor exec, const ConstTensor& x, const Tensor& out, const ReduceOptions& options) {
  any_or_all("all", exec, x, out, options, true);
}

void count_nonzero(Executor exec, const ConstTensor& x, const Tensor& out,
                   const ReduceOptions& options) {
  Reduction("count_nonzero", exec, x)
      .run(out, DType::int64, options, 0,
           [](auto kernels, auto&... rows) { kernels.count_nonzero(rows...); });
}

}  // namespace ulpzero
