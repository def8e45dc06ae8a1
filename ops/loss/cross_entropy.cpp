#include <ulpzero/ops/loss/cross_entropy.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/loss/boxes.hpp>
#include <ulpzero/ops/loss/kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// The tensors of any of the operators. With no scores, the gradient is that of nll_loss.
struct LossTensors {
  const char* scores_name;
  std::optional<ConstTensor> scores;
  bool logits;
  ConstTensor labels;
  std::optional<ConstTensor> grad = {};
  std::optional<Tensor> loss = {};
  std::optional<Tensor> gradient = {};
};

/// With the class axis moved to the end, so that the leading axes are those of the labels.
template <class Void>
BasicTensor<Void> classes_last(BasicTensor<Void> tensor) {
  for (int axis = 2; axis < tensor.rank(); ++axis) {
    std::swap(tensor.shape[axis - 1], tensor.shape[axis]);
    std::swap(tensor.strides[axis - 1], tensor.strides[axis]);
  }
  return tensor;
}

/// Checks the tensors, and gives one that has the shape of the scores, with its classes last.
ConstTensor check_loss(const Call& call, const LossTensors& given,
                       const CrossEntropyOptions& options) {
  const char* const name = given.scores_name;
  const ConstTensor scores = given.scores ? *given.scores : ConstTensor(*given.gradient);
  check_input(call, name, scores);
  check_floating(call, name, scores);
  if (scores.rank() == 0) call.fail(ErrorKind::value, name, " has rank 0, and so no classes");
  check_reduction(call, options.reduction);
  check_range(call, "label_smoothing", options.label_smoothing, 1);

  const ConstTensor rows = classes_last(scores);
  const Dims row_shape({rows.shape.begin(), rows.shape.end() - 1});
  const Dims loss_shape = options.reduction == LossReduction::none ? row_shape : Dims{};
  check_indices(call, "labels", given.labels);
  check_shape(call, "labels", given.labels, row_shape);

  Arguments arguments(call);
  if (given.scores) arguments.input(name, scores);
  arguments.input("labels", given.labels);
  if (options.weight) {
    arguments.input("weight", *options.weight, scores.dtype, {rows.shape[rows.rank() - 1]});
  }
  if (given.grad) arguments.input("grad", *given.grad, scores.dtype, loss_shape);
  const bool both = given.loss && given.gradient;
  if (given.loss) arguments.output(both ? "loss" : "out", *given.loss, scores.dtype, loss_shape);
  if (given.gradient) {
    arguments.output(both ? "gradient" : "out", *given.gradient, scores.dtype, scores.shape,
                     given.scores ? 1 : 0);
  }
  return rows;
}

/// The launches of a checked call that has rows.
template <class Kernels>
class LossSteps {
 public:
  LossSteps(Call& call, const LossTensors& given, const ConstTensor& scores,
            const CrossEntropyOptions& options)
      : call_(call),
        given_(given),
        scores_(scores),
        options_(options),
        computed_(compute_type(scores.dtype)),
        rows_(given.labels.size()),
        reduces_(given.loss && options.reduction != LossReduction::none) {
    const int last = scores.rank() - 1;
    classes_.dtype = scores.dtype;
    classes_.count = scores.shape[last];
    classes_.stride = scores.strides[last];
    classes_.ignore_index = options.ignore_index;
    classes_.smoothing = options.label_smoothing;
    classes_.smoothed = std::bit_cast<std::uint64_t>(options.label_smoothing) << 1 != 0;
    if (options.weight && classes_.count > 0) {
      classes_.weight = {const_cast<void*>(options.weight->data), scores.dtype};
      classes_.weight_stride = options.weight->strides[0];
    }

    // The losses of narrow rows would be a large part of the input. Each batch is a subtree.
    const Index budget = (512 << 10) + scores.size() / 128 * size_of(scores.dtype);
    batch_ = lesser(power_of_two_down(budget / size_of(computed_)), rows_);
    batches_ = divide_up(rows_, batch_);
  }

  void run() {
    const Index values = reduces_ ? losses_at() + batch_ : batch_totals_at;
    run_in_steps(call_, values * size_of(computed_), [&](Workspace& workspace) {
      workspace_ = &workspace;
      weigh();
      reduces_ ? run_reduced() : run_box(Box(given_.labels.shape, 0, rows_), given_.loss);
    });
  }

 private:
  // Where values are in the operator's own scratch.
  static constexpr Index label_weight_at = 0;
  static constexpr Index class_weight_at = 1;
  static constexpr Index batch_totals_at = 2;
  [[nodiscard]] Index losses_at() const { return round_up(batch_totals_at + batches_, 16); }

  [[nodiscard]] Tensor in_scratch(Index at, const Dims& shape = {}) const {
    const bool exists = !workspace_->measuring() && !call_.planning();
    return {exists ? workspace_->own + at * size_of(computed_) : nullptr, computed_, shape};
  }

  [[nodiscard]] bool weighs_each_class() const { return classes_.smoothed && options_.weight; }

  void sum(const ConstTensor& terms, const Tensor& out, const void* divisor = nullptr) const {
    Kernels::total(call_, make_row_problem({&terms}, nullptr, all_axes, workspace_),
                   {out.data, out.dtype}, divisor, classes_.alarm);
  }

  void weigh() {
    void* const label_weight = in_scratch(label_weight_at).data;
    if (options_.reduction == LossReduction::mean) classes_.label_weight = label_weight;
    if (!workspace_->measuring()) classes_.alarm = call_.arm_alarm();
    Kernels::weigh_labels(call_, make_row_problem({&given_.labels}, nullptr, all_axes, workspace_),
                          classes_, label_weight);
    if (!workspace_->measuring()) call_.mark_alarm();

    if (weighs_each_class() && classes_.count > 0) {
      const Tensor class_weight = in_scratch(class_weight_at);
      sum(*options_.weight, class_weight);
      classes_.class_weight = class_weight.data;
    }
  }

  void run_reduced() const {
    for (Index batch = 0; batch < batches_; ++batch) {
      const Index first = batch * batch_;
      const Index count = lesser(batch_, rows_ - first);
      for (Index done = 0; done < count;) {
        const Box box(given_.labels.shape, first + done, first + count);
        run_box(box, in_scratch(losses_at() + done, box.shape()));
        done += box.size();
      }
      const Tensor losses = in_scratch(losses_at(), {count});
      if (batches_ == 1) return sum(losses, *given_.loss, classes_.label_weight);
      sum(losses, in_scratch(batch_totals_at + batch));
    }
    sum(in_scratch(batch_totals_at, {batches_}), *given_.loss, classes_.label_weight);
  }

  /// `losses` has the shape of the box. So has `grad`, unless the loss is reduced.
  void run_box(const Box& box, const std::optional<Tensor>& losses) const {
    const ConstTensor scores = box.of(scores_);
    std::optional<ConstTensor> grad = given_.grad;
    if (grad && grad->rank() == 0) grad->strides = no_strides(box.shape().size());
    const PerRow per_row(box.shape(), {scores, box.of(given_.labels), losses, grad});

    // With no classes, every row is ignored.
    if (!given_.logits || classes_.count == 0) {
      if (workspace_->measuring()) return;
      if (losses) return Kernels::nll(call_, per_row, classes_);
      run_fill(call_, *given_.gradient, 0, classes_.alarm);
      return Kernels::nll_gradient(call_, per_row, classes_);
    }

    const int last = scores.rank() - 1;
    std::optional<ConstTensor> weight;
    if (weighs_each_class()) {
      weight.emplace(options_.weight->data, scores.dtype, scores.shape, no_strides(scores.rank()));
      weight->strides[last] = classes_.weight_stride;
    }
    std::optional<Tensor> gradient;
    if (given_.gradient) gradient = box.of(classes_last(*given_.gradient));
    Kernels::cross_entropy(
        call_,
        make_row_problem({&scores, or_null(weight)}, or_null(gradient), 1U << last, workspace_),
        per_row, classes_);
  }

  Call& call_;
  const LossTensors& given_;
  const ConstTensor& scores_;
  const CrossEntropyOptions& options_;
  DType computed_;
  Index rows_;
  bool reduces_;
  Index batch_ = 0;
  Index batches_ = 0;
  Classes classes_;
  Workspace* workspace_ = nullptr;
};

void run_loss(const char* op, Executor exec, const LossTensors& given,
              const CrossEntropyOptions& options) {
  Call call(op, exec);
  const ConstTensor scores = check_loss(call, given, options);
  if (given.labels.size() == 0) {
    const bool mean = options.reduction == LossReduction::mean;
    if (given.loss) run_fill(call, *given.loss, mean ? format_of(scores.dtype).nan : 0);
    return;
  }
  on_side<LossKernels>(call, [&](auto kernels) {
    LossSteps<decltype(kernels)>(call, given, scores, options).run();
  });

  if (const std::optional<Index> position = call.wait_for_alarm()) {
    call.fail(ErrorKind::index, "label ", read_index(call, given.labels, *position),
              " at position ", *position, " is not one of ", scores.shape[scores.rank() - 1],
              " classes, nor ignore_index ", options.ignore_index);
  }
}

CrossEntropyOptions unsmoothed(const NllLossOptions& options) {
  return {options.weight, options.ignore_index, options.reduction};
}

}  // namespace

void nll_loss(Executor exec, const ConstTensor& x, const ConstTensor& labels, const Tensor& out,
              const NllLossOptions& options) {
  run_loss("nll_loss", exec, {"x", x, false, labels, {}, out}, unsmoothed(options));
}

void nll_loss_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& labels,
                       const Tensor& out, const NllLossOptions& options) {
  run_loss("nll_loss_gradient", exec, {"out", {}, false, labels, grad, {}, out},
           unsmoothed(options));
}

void cross_entropy(Executor exec, const ConstTensor& logits, const ConstTensor& labels,
                   const Tensor& out, const CrossEntropyOptions& options) {
  run_loss("cross_entropy", exec, {"logits", logits, true, labels, {}, out}, options);
}

void cross_entropy_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& logits,
                            const ConstTensor& labels, const Tensor& out,
                            const CrossEntropyOptions& options) {
  run_loss("cross_entropy_gradient", exec, {"logits", logits, true, labels, grad, {}, out},
           options);
}

void cross_entropy_with_gradient(Executor exec, const ConstTensor& logits,
                                 const ConstTensor& labels, const Tensor& loss,
                                 const Tensor& gradient, const CrossEntropyOptions& options,
                                 const std::optional<ConstTensor>& grad) {
  run_loss("cross_entropy_with_gradient", exec,
           {"logits", logits, true, labels, grad, loss, gradient}, options);
}

}  // namespace ulpzero
