#include <ulpzero/tests/conformance/linalg/dots.hpp>

#include <algorithm>
#include <array>

namespace ulpzero::conformance {
namespace {

constexpr std::size_t chunk = 1024;

/// Columns are taken so many at a time, so that the compiler can run their chains side by side.
constexpr std::int64_t strip_width = 64;

template <class C>
using Totals = std::array<C, strip_width>;

/// The dots of a row with each column of a strip, which is dense and has a row for each term.
template <class C>
Totals<C> dots_with(std::span<const C> row, const C* strip, std::size_t width) {
  const auto chain = [&](std::size_t number) {
    Totals<C> totals{};
    for (std::size_t k = number * chunk; k < std::min(row.size(), (number + 1) * chunk); ++k) {
      for (std::size_t j = 0; j < width; ++j)
        totals[j] = std::fma(row[k], strip[k * width + j], totals[j]);
    }
    return totals;
  };
  const auto add = [&](Totals<C> left, const Totals<C>& right) {
    for (std::size_t j = 0; j < width; ++j) left[j] += right[j];
    return left;
  };
  return row.empty() ? Totals<C>{} : tree(0, (row.size() + chunk - 1) / chunk, chain, add);
}

template <class C>
Result<C> with_bound(C value, std::span<const C> row, const C* column, std::size_t width, C bias) {
  const std::size_t n = row.size();
  const WideSum<C> wide(n, [&](std::size_t k) { return Wide<C>{row[k]} * column[k * width]; });
  const double roundings =
      static_cast<double>(std::min(n, chunk)) + levels((n + chunk - 1) / chunk) + 2;
  return {value, wide.total + bias,
          error_of<C>(roundings, wide.magnitude + std::abs(bias), static_cast<Wide<C>>(n))};
}

/// A dense block of a matrix.
template <class C>
void load(DType type, const Dots::At<Bits>& at, std::int64_t batch, std::int64_t rows,
          std::int64_t first_column, std::int64_t columns, C* block) {
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < columns; ++j)
      *block++ = decode<C>(type, at(batch, i, first_column + j));
  }
}

template <class C>
void by_strip(const Dots& d, Answer& answer) {
  const DType type = answer.buffer().tensor().dtype;
  const auto terms = static_cast<std::size_t>(d.terms);
  const std::int64_t bound_period = (d.batches * d.rows * d.columns * d.terms >> 24) | 1;
  const std::int64_t strips = (d.columns + strip_width - 1) / strip_width;
  const std::int64_t work = d.rows * d.terms;
  std::vector<C> a(static_cast<std::size_t>(d.batches * work));
  for (std::int64_t batch = 0; batch < d.batches; ++batch)
    load(type, d.a, batch, d.rows, 0, d.terms, a.data() + batch * work);

  share_rows(d.batches * strips, work, [&](std::int64_t first_task, std::int64_t last_task) {
    std::vector<C> strip(terms * static_cast<std::size_t>(std::min(d.columns, strip_width)));
    for (std::int64_t task = first_task; task < last_task; ++task) {
      const std::int64_t batch = task / strips;
      const std::int64_t first = task % strips * strip_width;
      const std::int64_t columns = std::min(strip_width, d.columns - first);
      const auto width = static_cast<std::size_t>(columns);
      load(type, d.b, batch, d.terms, first, columns, strip.data());
      for (std::int64_t i = 0; i < d.rows; ++i) {
        const std::span<const C> row(a.data() + batch * work + i * d.terms, terms);
        const Totals<C> totals = dots_with(row, strip.data(), width);
        for (std::int64_t j = 0; j < columns; ++j) {
          const C bias = d.bias ? decode<C>(type, d.bias(batch, i, first + j)) : -C{0};
          const C value = totals[static_cast<std::size_t>(j)] + bias;
          const std::int64_t position = d.position(batch, i, first + j);
          if (terms > 0 && position % bound_period == 0) {
            answer.set(position, with_bound(value, row, strip.data() + j, width, bias));
          } else {
            answer.set_bits(position, encode(type, value));
          }
        }
      }
    }
  });
}

}  // namespace

void dots_reference(const Dots& dots, Answer& answer) {
  const Tensor& out = answer.buffer().tensor();
  if (out.size() == 0) return;
  (out.dtype == DType::float64 ? by_strip<double> : by_strip<float>)(dots, answer);
}

}  // namespace ulpzero::conformance
