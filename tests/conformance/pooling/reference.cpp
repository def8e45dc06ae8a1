// Pooling, from its declarations. The gradients scatter here, where the library gathers.
#include <algorithm>

#include <ulpzero/tests/conformance/pooling/pooling.hpp>

namespace ulpzero::conformance {
namespace {

template <class C>
Result<C> mean_of(std::span<const C> terms, std::int64_t count) {
  const Result<C> sum = sum_of(terms);
  const auto n = static_cast<Wide<C>>(count);
  return {sum.value / static_cast<C>(count), sum.precise / n,
          sum.error / n + error_of<C>(2, std::abs(sum.precise / n), 1)};
}

template <class C>
class Reference {
 public:
  Reference(const Call& call, const Windows& windows, const Tensors& inputs,
            std::vector<Answer>& answers)
      : y_(call, windows, true),
        x_(call, windows, false),
        maximum_(call.op.starts_with("max_")),
        gradient_(call.op.ends_with("_gradient")),
        type_(call.dtype),
        inputs_(inputs),
        answers_(answers) {
    for (std::int64_t p = 0; p < y_.count; ++p) rows_.push_back(y_.places(p));
    for (std::int64_t q = 0; q < x_.count; ++q) columns_.push_back(x_.places(q));
  }

  void run() {
    const std::int64_t written = answers_[0].buffer().tensor().size();
    if (written == 0) return;
    share_rows(written / (gradient_ ? area() : windows()), area(), [&](auto first, auto last) {
      gradient_ ? backward(first, last) : forward(first, last);
    });
  }

 private:
  [[nodiscard]] std::int64_t area() const { return y_.image * x_.image; }
  [[nodiscard]] std::int64_t windows() const { return y_.count * x_.count; }
  [[nodiscard]] std::int64_t counted(std::int64_t window) const {
    return y_.counted(window / x_.count) * x_.counted(window % x_.count);
  }

  /// Calls f(row * W + column) for each element of a window.
  template <class F>
  void for_elements(std::int64_t window, const F& f) const {
    for (const std::int64_t row : rows_[static_cast<std::size_t>(window / x_.count)]) {
      for (const std::int64_t column : columns_[static_cast<std::size_t>(window % x_.count)])
        f(static_cast<std::size_t>(row * x_.image + column));
    }
  }

  void forward(std::int64_t first, std::int64_t last) {
    std::vector<C> image(static_cast<std::size_t>(area()));
    std::vector<C> terms;
    for (std::int64_t plane = first; plane < last; ++plane) {
      load_row(inputs_[0], plane, image);
      for (std::int64_t window = 0; window < windows(); ++window) {
        const std::int64_t position = plane * windows() + window;
        terms.clear();
        for_elements(window, [&](std::size_t i) { terms.push_back(image[i]); });
        if (!maximum_) {
          answers_[0].set(position, mean_of<C>(terms, counted(window)));
          continue;
        }
        terms.push_back(-std::numeric_limits<C>::infinity());
        answers_[0].set_bits(position, encode(type_, extreme<C>(terms, +1)));
        if (answers_.size() > 1) answers_[1].set_bits(position, argmax(image, window));
      }
    }
  }

  [[nodiscard]] Bits argmax(const std::vector<C>& image, std::int64_t window) const {
    constexpr Bits none = ~Bits{0};
    Bits best = none;
    for_elements(window, [&](std::size_t i) {
      if (best == none || image[i] > image[best] ||
          (std::isnan(image[i]) && !std::isnan(image[best]))) {
        best = i;
      }
    });
    return best;
  }

  void backward(std::int64_t first, std::int64_t last) {
    std::vector<C> grad(static_cast<std::size_t>(windows()));
    std::vector<std::int64_t> indices(grad.size());
    std::vector<std::vector<C>> terms(static_cast<std::size_t>(area()));
    for (std::int64_t plane = first; plane < last; ++plane) {
      load_row(inputs_[0], plane, grad);
      if (maximum_) load_row(inputs_[1], plane, indices);
      for (std::int64_t window = 0; window < windows(); ++window) {
        const auto at = static_cast<std::size_t>(window);
        const C share = maximum_ ? 0 : grad[at] / static_cast<C>(counted(window));
        for_elements(window, [&](std::size_t i) {
          const bool named = maximum_ && indices[at] == static_cast<std::int64_t>(i);
          terms[i].push_back(named ? grad[at] : share);
        });
      }
      std::int64_t position = plane * area();
      for (std::vector<C>& own : terms) {
        answers_[0].set(position++, sum_of<C>(own));
        own.clear();
      }
    }
  }

  WindowAxis y_;
  WindowAxis x_;
  bool maximum_;
  bool gradient_;
  DType type_;
  const Tensors& inputs_;
  std::vector<Answer>& answers_;
  std::vector<std::vector<std::int64_t>> rows_;
  std::vector<std::vector<std::int64_t>> columns_;
};

}  // namespace

WindowAxis::WindowAxis(const Call& call, const Windows& windows, bool rows)
    : adaptive(call.op.starts_with("adaptive_")),
      count_include_pad(windows.count_include_pad),
      image(call.shape[call.shape.size() - (rows ? 2 : 1)]) {
  const auto own = [rows](Size2d both) { return rows ? both.height : both.width; };
  size = count = own(windows.size);
  stride = own(windows.stride.value_or(windows.size));
  padding = own(windows.padding);
  dilation = call.op.starts_with("max_") ? own(windows.dilation) : 1;
  if (adaptive) return;
  const std::int64_t room =
      image + 2 * padding - dilation * (size - 1) - 1 + (windows.ceil_mode ? stride - 1 : 0);
  count = room < 0 || stride < 1 ? 0 : room / stride + 1;
  if (windows.ceil_mode && (count - 1) * stride >= image + padding) --count;
}

std::vector<std::int64_t> WindowAxis::places(std::int64_t window) const {
  std::vector<std::int64_t> list;
  if (adaptive) {
    for (std::int64_t i = window * image / count; i * count < (window + 1) * image; ++i)
      list.push_back(i);
    return list;
  }
  for (std::int64_t tap = 0; tap < size; ++tap) {
    const std::int64_t place = window * stride - padding + tap * dilation;
    if (place >= 0 && place < image) list.push_back(place);
  }
  return list;
}

std::int64_t WindowAxis::counted(std::int64_t window) const {
  if (adaptive) return ((window + 1) * image + count - 1) / count - window * image / count;
  const std::int64_t margin = count_include_pad ? padding : 0;
  const std::int64_t start = window * stride - padding;
  return std::min(start + size, image + margin) - std::max(start, -margin);
}

void pooling_reference(const Call& call, const Windows& windows, const Tensors& inputs,
                       std::vector<Answer>& answers) {
  if (call.dtype == DType::float64) return Reference<double>(call, windows, inputs, answers).run();
  Reference<float>(call, windows, inputs, answers).run();
}

}  // namespace ulpzero::conformance
