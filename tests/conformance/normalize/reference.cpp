// Each operator on one row, from its declaration in ops/normalize/softmax.hpp.
#include <ulpzero/tests/conformance/reference.hpp>

#include <map>

#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/conformance/normalize/normalize.hpp>

namespace ulpzero::conformance {
namespace {

template <class C>
struct Row {
  std::span<const C> x;  ///< The input, or the incoming gradient.
  std::span<const C> y;
  Answer* answer;
  std::int64_t start;

  void set(std::size_t i, const Result<C>& result) const {
    answer->set(start + static_cast<std::int64_t>(i), result);
  }
};

template <class C, bool logarithmic>
void softmax(const Row<C>& row) {
  const std::size_t n = row.x.size();
  const C m = extreme(row.x, +1);
  const C total = tree(n, [&](auto i) { return math::exp(row.x[i] - m); });
  const C log_total = math::log(total);
  const Wide<C> wide_log =
      std::log(WideSum<C>(n, [&](auto i) { return std::exp(Wide<C>{row.x[i]} - m); }).total);
  for (std::size_t i = 0; i < n; ++i) {
    const C d = row.x[i] - m;
    const Wide<C> precise = Wide<C>{row.x[i]} - m - wide_log;
    if constexpr (logarithmic) {
      row.set(i, {d - log_total, precise,
                  error_of<C>(1, 2 * std::abs(Wide<C>{d}) + 5 * levels(n) + 4)});
    } else {
      const Wide<C> p = std::exp(precise);
      row.set(i,
              {math::exp(d) * (1 / total), p, error_of<C>(std::abs(d) + 2 * levels(n) + 8, p, 2)});
    }
  }
}

template <class C>
void softmax_gradient(const Row<C>& row) {
  const std::size_t n = row.x.size();
  const C total = tree(n, [&](auto i) { return row.x[i] * row.y[i]; });
  const WideSum<C> wide(n, [&](auto i) { return Wide<C>{row.x[i]} * row.y[i]; });
  for (std::size_t i = 0; i < n; ++i) {
    const C grad = row.x[i];
    const C y = row.y[i];
    const Wide<C> error =
        error_of<C>(levels(n) + 5, std::abs(grad) + wide.magnitude, static_cast<Wide<C>>(n));
    row.set(i, {y * (grad - total), y * (grad - wide.total),
                std::abs(y) * error + error_of<C>(0, 0, 1)});
  }
}

template <class C>
void log_softmax_gradient(const Row<C>& row) {
  const Result<C> total = sum_of(row.x);
  for (std::size_t i = 0; i < row.x.size(); ++i) {
    const C grad = row.x[i];
    const Wide<C> p = std::exp(Wide<C>{row.y[i]});
    const Wide<C> size = std::abs(total.precise) + total.error;
    row.set(i, {grad - math::exp(row.y[i]) * total.value, grad - p * total.precise,
                p * total.error + size * error_of<C>(2, p, 1) +
                    error_of<C>(3, std::abs(grad) + p * size, 1)});
  }
}

template <class C>
void normalize_rows(const std::string& op, const Tensors& inputs, const Dims& axes,
                    Answer& answer) {
  const auto normalize_row = std::map<std::string, void (*)(const Row<C>&)>{
      {"softmax", softmax<C, false>},
      {"log_softmax", softmax<C, true>},
      {"softmax_gradient", softmax_gradient<C>},
      {"log_softmax_gradient",
       log_softmax_gradient<C>}}.at(op);
  const Tensor first = rows_of(inputs.front(), axes);
  const Tensor second = rows_of(inputs.back(), axes);
  const std::int64_t length = row_length(inputs.front().shape, axes);
  answer.arrange(axes);
  share_rows(length == 0 ? 0 : first.size() / length, length, [&](auto begin, auto end) {
    std::vector<C> x(static_cast<std::size_t>(length));
    std::vector<C> y(inputs.size() > 1 ? x.size() : 0);
    for (std::int64_t row = begin; row < end; ++row) {
      load_row(first, row, x);
      load_row(second, row, y);
      normalize_row({x, y, &answer, row * length});
    }
  });
}

}  // namespace

void normalize_reference(const std::string& op, const Tensors& inputs, const Dims& axes,
                         Answer& answer) {
  const bool in_double = inputs.front().dtype == DType::float64;
  (in_double ? normalize_rows<double> : normalize_rows<float>)(op, inputs, axes, answer);
}

}  // namespace ulpzero::conformance
