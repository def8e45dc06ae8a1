// The losses, from their declarations in ops/loss.
#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>

namespace ulpzero::conformance {
namespace {

template <class C>
Result<C> exactly(C value) {
  return {value, value, 0};
}

template <class C>
Result<C> quotient(const Result<C>& a, const Result<C>& b) {
  const Wide<C> precise = a.precise / b.precise;
  return {a.value / b.value, precise,
          2 * (a.error + std::abs(precise) * b.error) / std::abs(b.precise) +
              error_of<C>(1, std::abs(precise), 1)};
}

template <class C>
class Reference {
 public:
  Reference(const LossSetup& setup, const Tensors& inputs, std::vector<Answer>& answers)
      : s_(setup),
        inputs_(inputs),
        loss_(s_.outputs.find(answers, "loss")),
        gradient_(s_.outputs.find(answers, "gradient")),
        rows_((input("target") ? *input("target") : *input("labels")).size()),
        grad_(load_all<C>(input("grad"), reduced() ? 1 : rows_, 1)),
        losses_(loss_ != nullptr ? static_cast<std::size_t>(rows_) : 0) {}

  void run() {
    input("target") ? squared_errors() : against_labels();
    if (loss_ == nullptr) return;
    const std::size_t n = losses_.size();
    if (!reduced()) {
      for (std::size_t i = 0; i < n; ++i) loss_->set(static_cast<std::int64_t>(i), losses_[i]);
      return;
    }
    const WideSum<C> wide(n, [&](auto i) { return losses_[i].precise; });
    const Result<C> sum{tree(n, [&](auto i) { return losses_[i].value; }), wide.total,
                        WideSum<C>(n, [&](auto i) { return losses_[i].error; }).total +
                            error_of<C>(levels(n) + 1, wide.magnitude)};
    loss_->set(0, over_divisor(sum));
  }

 private:
  using Row = std::vector<C>;

  [[nodiscard]] std::optional<Tensor> input(const char* name) const {
    return s_.inputs.find(inputs_, name);
  }
  [[nodiscard]] bool reduced() const { return s_.reduction != LossReduction::none; }
  [[nodiscard]] Result<C> over_divisor(const Result<C>& x) const {
    return s_.reduction == LossReduction::mean ? quotient(x, divisor_) : x;
  }
  [[nodiscard]] Result<C> upstream(std::size_t row) const {
    return over_divisor(exactly(grad_[reduced() ? 0 : row]));
  }

  void squared_errors() {
    const Row x = load_all<C>(input("x"), rows_);
    const Row target = load_all<C>(input("target"), rows_);
    const auto n = static_cast<Wide<C>>(rows_);
    divisor_ = {static_cast<C>(rows_), n, error_of<C>(1, n)};
    for (std::size_t i = 0; i < x.size(); ++i) {
      const C d = x[i] - target[i];
      const Wide<C> wide = Wide<C>{x[i]} - target[i];
      if (loss_ != nullptr) losses_[i] = {d * d, wide * wide, error_of<C>(4, wide * wide, 1)};
      if (gradient_ == nullptr) continue;
      const Result<C> u = upstream(i);
      const Wide<C> precise = 2 * wide * u.precise;
      gradient_->set(static_cast<std::int64_t>(i),
                     Result<C>{d * (u.value + u.value), precise,
                               3 * std::abs(wide) * u.error + error_of<C>(3, std::abs(precise), 1) +
                                   error_of<C>(0, std::abs(wide))});
    }
  }

  void against_labels() {
    const Dims class_axis{s_.shape.size() > 1 ? 1 : 0};
    classes_ = row_length(s_.shape, class_axis);
    weight_ = load_all<C>(input("weight"), classes_, 1);
    all_weights_ = input("weight") ? sum_of<C>(weight_) : exactly(static_cast<C>(classes_));
    const auto labels = load_all<std::int64_t>(input("labels"), rows_);
    Row weights;
    for (const std::int64_t y : labels) {
      weights.push_back(y == s_.ignore_index ? 0 : weight_[static_cast<std::size_t>(y)]);
    }
    divisor_ = sum_of<C>(weights);

    if (gradient_ != nullptr) gradient_->arrange(class_axis);
    const std::optional<Tensor> scores = input("x");
    share_rows(rows_, classes_, [&](auto begin, auto end) {
      Row x(static_cast<std::size_t>(classes_));
      const Tensor rows = scores ? rows_of(*scores, class_axis) : Tensor();
      for (auto row = static_cast<std::size_t>(begin); row < static_cast<std::size_t>(end); ++row) {
        const auto y = static_cast<std::size_t>(labels[row]);
        if (scores) load_row(rows, static_cast<std::int64_t>(row), x);
        if (labels[row] == s_.ignore_index) {
          set_loss(row, exactly<C>(0));
          for (std::size_t c = 0; c < x.size(); ++c) set_gradient(row, c, exactly<C>(0));
        } else {
          s_.op.starts_with("nll_") ? nll(row, x, y) : cross_entropy(row, x, y);
        }
      }
    });
  }

  void set_loss(std::size_t row, const Result<C>& loss) {
    if (loss_ != nullptr) losses_[row] = loss;
  }
  void set_gradient(std::size_t row, std::size_t c, const Result<C>& value) const {
    if (gradient_ == nullptr) return;
    gradient_->set(static_cast<std::int64_t>(row) * classes_ + static_cast<std::int64_t>(c), value);
  }

  void nll(std::size_t row, const Row& x, std::size_t y) {
    const C w = weight_[y];
    const Wide<C> loss = -Wide<C>{w} * x[y];
    set_loss(row, {w * (0 - x[y]), loss, error_of<C>(1, std::abs(loss), 1)});
    const Result<C> u = upstream(row);
    const Result<C> at_label{0 - w * u.value, -w * u.precise,
                             w * u.error + error_of<C>(2, std::abs(w * u.precise), 1)};
    for (std::size_t c = 0; c < x.size(); ++c) {
      set_gradient(row, c, c == y ? at_label : exactly<C>(0));
    }
  }

  /// In higher precision the loss is the sum of -t log p, for a distribution t of targets.
  void cross_entropy(std::size_t row, const Row& x, std::size_t y) {
    const std::size_t n = x.size();
    const bool smoothed = s_.smoothing != 0;
    const C m = extreme<C>(x, +1) + 0;
    const C total = tree(n, [&](auto c) { return math::exp(x[c] - m); });
    const C l = math::log(total);
    const C a = static_cast<C>(1 - s_.smoothing) * weight_[y];
    const auto b = static_cast<C>(s_.smoothing / static_cast<double>(n));
    C loss = a * (l - (x[y] - m));
    if (smoothed) {
      loss +=
          b * (all_weights_.value * l - tree(n, [&](auto c) { return weight_[c] * (x[c] - m); }));
    }

    const Wide<C> wide_log =
        std::log(WideSum<C>(n, [&](auto c) { return std::exp(Wide<C>{x[c]} - m); }).total);
    const auto log_p = [&](std::size_t c) { return Wide<C>{x[c]} - m - wide_log; };
    const auto target = [&](std::size_t c) {
      const Wide<C> share = s_.smoothing;
      return weight_[c] * (share / static_cast<Wide<C>>(n) + (c == y ? 1 - share : 0));
    };
    const Wide<C> mass = WideSum<C>(n, target).total;
    const Wide<C> precise = smoothed
                                ? -WideSum<C>(n, [&](auto c) { return target(c) * log_p(c); }).total
                                : -mass * log_p(y);
    const Wide<C> spread =
        smoothed ? WideSum<C>(n, log_p).magnitude * all_weights_.precise : -log_p(y);
    set_loss(row,
             {loss, precise,
              error_of<C>(2 * levels(n) + 10, precise + 4 * mass, 2) + error_of<C>(0, spread)});
    if (gradient_ == nullptr) return;

    const Result<C> u = upstream(row);
    C scale = u.value * (a + (smoothed ? b * all_weights_.value : 0)) / total;
    if (std::isinf(scale)) scale = std::numeric_limits<C>::quiet_NaN();
    for (std::size_t c = 0; c < n; ++c) {
      const C t = (smoothed ? b * weight_[c] : 0) + (c == y ? a : 0);
      const Wide<C> p = std::exp(log_p(c));
      const Wide<C> size = p * mass + target(c);
      const Wide<C> roundings = (p == 0 ? 0 : -log_p(c)) + 3 * levels(n) + 14;
      set_gradient(row, c,
                   {std::fma(math::exp(x[c] - m), scale, 0 - u.value * t),
                    u.precise * (p * mass - target(c)),
                    size * u.error + error_of<C>(roundings, std::abs(u.precise) * size,
                                                 3 + std::abs(u.precise) * mass)});
    }
  }

  const LossSetup& s_;
  const Tensors& inputs_;
  Answer* loss_;
  Answer* gradient_;
  std::int64_t rows_;
  Row grad_;
  std::vector<Result<C>> losses_;
  Result<C> divisor_{};
  std::int64_t classes_ = 0;
  Row weight_;
  Result<C> all_weights_{};
};

}  // namespace

void loss_reference(const LossSetup& setup, const Tensors& inputs, std::vector<Answer>& answers) {
  if (answers[0].buffer().tensor().dtype == DType::float64) {
    return Reference<double>(setup, inputs, answers).run();
  }
  Reference<float>(setup, inputs, answers).run();
}

}  // namespace ulpzero::conformance
