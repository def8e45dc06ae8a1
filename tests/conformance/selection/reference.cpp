// From the declarations in ops/order/top_k.hpp and ops/random/sampling.hpp.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <numeric>

#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/conformance/selection/selection.hpp>

namespace ulpzero::conformance {
namespace {

/// The positions of the first k of a stable sort.
template <class Number>
std::vector<std::size_t> first_sorted(const std::vector<Number>& row, std::int64_t k,
                                      bool descending) {
  const auto below = [](Number a, Number b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
  std::vector<std::size_t> order(row.size());
  std::iota(order.begin(), order.end(), 0);
  std::partial_sort(order.begin(), order.begin() + k, order.end(),
                    [&](std::size_t i, std::size_t j) {
                      if (below(row[i], row[j])) return !descending;
                      return below(row[j], row[i]) ? descending : i < j;
                    });
  order.resize(static_cast<std::size_t>(k));
  return order;
}

template <class Number>
void pick(const Tensor& rows, std::int64_t k, bool largest, Answer& values, Answer& indices) {
  const std::int64_t length = rows.shape[rows.rank() - 1];
  const Elements bits(rows);
  share_rows(rows.size() / length, length, [&](std::int64_t first, std::int64_t last) {
    std::vector<Number> row(static_cast<std::size_t>(length));
    for (std::int64_t r = first; r < last; ++r) {
      load_row(rows, r, row);
      std::int64_t place = r * k;
      for (const std::size_t i : first_sorted(row, k, largest)) {
        values.set_bits(place, bits.load(r * length + static_cast<std::int64_t>(i)));
        indices.set_bits(place++, i);
      }
    }
  });
}

/// Level 0 is the weights, padded with zeros, and each further one has the sums of pairs.
std::vector<std::vector<double>> sum_tree(std::vector<double> weights) {
  weights.resize(std::bit_ceil(weights.size()));
  std::vector<std::vector<double>> sums{weights};
  while (sums.back().size() > 1) {
    std::vector<double> above(sums.back().size() / 2);
    for (std::size_t i = 0; i < above.size(); ++i) {
      above[i] = sums.back()[2 * i] + sums.back()[2 * i + 1];
    }
    sums.push_back(above);
  }
  return sums;
}

std::size_t class_of(const std::vector<std::vector<double>>& sums, std::uint64_t draw) {
  // A small total is brought up to about 1, which is exact, so that nothing underflows.
  const int lift = std::max(-std::ilogb(sums.back()[0]), 0);
  double r = static_cast<double>(draw >> 11) * 0x1p-53 * std::ldexp(sums.back()[0], lift);
  std::size_t node = 0;
  for (auto level = sums.rbegin() + 1; level != sums.rend(); ++level) {
    node *= 2;
    const double left = std::ldexp((*level)[node], lift);
    if (r >= left && (*level)[node + 1] > 0) {
      r -= left;
      ++node;
    }
  }
  return node;
}

}  // namespace

void top_k_reference(const Tensor& x, int axis, bool largest, Answer& values, Answer& indices) {
  if (x.size() == 0) return;
  const std::int64_t k = values.buffer().tensor().shape[axis];
  values.arrange({axis});
  indices.arrange({axis});
  (is_floating(x.dtype) ? pick<double> : pick<std::int64_t>)(rows_of(x, {axis}), k, largest, values,
                                                             indices);
}

std::uint64_t draw_at(std::uint64_t n) {
  const auto half = [](std::uint64_t x, int i) { return static_cast<std::uint32_t>(x >> 32 * i); };
  const auto [seed, stream, offset] = usual_draw;
  const Counter words = philox({half(n / 2, 0), half(n / 2, 1), half(stream, 0), half(stream, 1)},
                               {half(seed, 0), half(seed, 1)});
  return words.at(n % 2 * 2) | std::uint64_t{words.at(n % 2 * 2 + 1)} << 32;
}

void permutation_reference(std::uint64_t offset, int axis, Answer& answer) {
  const Tensor& out = answer.buffer().tensor();
  const std::int64_t length = out.shape[axis];
  const std::int64_t step = c_strides(out.shape)[axis];
  for (std::int64_t first = 0; first < out.size(); ++first) {
    if (first / step % length != 0) continue;
    std::vector<std::pair<std::uint64_t, std::int64_t>> row;
    row.reserve(static_cast<std::size_t>(length));
    for (std::int64_t i = 0; i < length; ++i) {
      row.emplace_back(draw_at(offset + static_cast<std::uint64_t>(first + i * step)), i);
    }
    std::sort(row.begin(), row.end());
    std::int64_t position = first;
    for (const auto& [draw, i] : row) {
      answer.set_bits(position, static_cast<Bits>(i));
      position += step;
    }
  }
}

void categorical_reference(std::uint64_t offset, const Tensor& weights, Answer& answer) {
  const Tensor& out = answer.buffer().tensor();
  if (out.size() == 0) return;
  const std::int64_t classes = weights.shape[weights.rank() - 1];
  const std::int64_t draws = out.shape[out.rank() - 1];
  share_rows(out.size() / draws, classes + draws, [&](std::int64_t first, std::int64_t last) {
    std::vector<double> row(static_cast<std::size_t>(classes));
    for (std::int64_t r = first; r < last; ++r) {
      load_row(weights, r, row);
      const auto sums = sum_tree(row);
      for (std::int64_t i = r * draws; i < (r + 1) * draws; ++i) {
        answer.set_bits(i, class_of(sums, draw_at(offset + static_cast<std::uint64_t>(i))));
      }
    }
  });
}

}  // namespace ulpzero::conformance
