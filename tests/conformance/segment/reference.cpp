// Each operator over one segment of one column, from its declaration in ops/segment/.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <numeric>

#include <ulpzero/tests/conformance/roles.hpp>
#include <ulpzero/tests/conformance/segment/segment.hpp>

namespace ulpzero::conformance {
namespace {

using Integer = std::int64_t;

template <class C>
Result<C> reduce(const std::string& op, DType /*type*/, std::span<const C> x) {
  if (op == "segment_sum") return sum_of(x);
  if (op == "segment_mean") {
    const Result<C> sum = sum_of(x);
    const auto n = static_cast<Wide<C>>(x.size());
    return {sum.value / static_cast<C>(x.size()), sum.precise / n,
            sum.error / n + error_of<C>(3, (std::abs(sum.precise) + sum.error) / n, 1)};
  }
  const int direction = op == "segment_max" ? +1 : -1;
  const C best = x.empty() ? static_cast<C>(-direction) * std::numeric_limits<C>::infinity()
                           : extreme(x, direction);
  return {best, best, 0};
}

Bits reduce(const std::string& op, DType type, std::span<const Integer> x) {
  if (op == "segment_sum") {
    return std::accumulate(x.begin(), x.end(), Bits{0},
                           [](Bits sum, Integer term) { return sum + static_cast<Bits>(term); });
  }
  const bool max = op == "segment_max";
  if (!x.empty()) return static_cast<Bits>(max ? std::ranges::max(x) : std::ranges::min(x));
  return saturate(type, (max ? -1 : +1) * std::numeric_limits<double>::infinity());
}

/// The sums of x[0..n) for n from 0 up. Each is the tree: its largest aligned block, plus the tree
/// over the rest.
template <class C>
std::vector<Result<C>> running_sums(std::span<const C> x) {
  std::vector<Result<C>> sums{{0, 0, 0}};
  std::vector<C> blocks;  // One for each set bit of n, largest first.
  Wide<C> magnitude = 0;
  for (std::size_t n = 1; n <= x.size(); ++n) {
    C block = x[n - 1];
    for (int merges = std::countr_zero(n); merges > 0; --merges, blocks.pop_back())
      block = blocks.back() + block;
    blocks.push_back(block);
    magnitude += std::abs(x[n - 1]);
    sums.push_back({std::accumulate(blocks.rbegin() + 1, blocks.rend(), block),
                    sums.back().precise + x[n - 1], error_of<C>(levels(n) + 1, magnitude)});
  }
  return sums;
}

std::vector<Bits> running_sums(std::span<const Integer> x) {
  std::vector<Bits> sums{0};
  for (const Integer term : x) sums.push_back(sums.back() + static_cast<Bits>(term));
  return sums;
}

void put(Answer& answer, std::int64_t position, Bits bits) { answer.set_bits(position, bits); }

template <class C>
void put(Answer& answer, std::int64_t position, const Result<C>& result) {
  answer.set(position, result);
}

template <class C>
void by_segment(const std::string& op, const Tensor& x, const Tensor& given,
                const SegmentScanOptions& options, Answer& answer) {
  const Dims axes{options.axis < 0 ? options.axis + x.rank() : options.axis};
  const Tensor rows = rows_of(x, axes);
  const std::vector<Integer> offsets = load_all<Integer>(given, given.size());
  const Tensor& out = answer.buffer().tensor();
  const std::int64_t results = row_length(out.shape, axes);
  const bool scans = op == "segment_cumulative_sum";
  if (scans) fill(Executor::host(), out, constant(untouched));
  answer.arrange(axes);
  std::vector<C> column(static_cast<std::size_t>(row_length(x.shape, axes)));
  for (std::int64_t row = 0; row * results < out.size(); ++row) {
    load_row(rows, row, column);
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
      const std::span<C> segment(column.begin() + offsets[s], column.begin() + offsets[s + 1]);
      const std::span<const C> terms = segment;
      if (!scans) {
        put(answer, row * results + static_cast<Integer>(s), reduce(op, x.dtype, terms));
        continue;
      }
      if (options.reverse) std::reverse(segment.begin(), segment.end());
      const auto sums = running_sums(terms);
      for (Integer i = 0; i < std::ssize(segment); ++i) {
        put(answer, row * results + (options.reverse ? offsets[s + 1] - 1 - i : offsets[s] + i),
            sums[static_cast<std::size_t>(options.exclusive ? i : i + 1)]);
      }
    }
  }
}

template <class C>
void by_row(const Tensors& in, Answer& answer) {
  const std::vector<Integer> offsets = load_all<Integer>(in[0], in[0].size());
  const Elements columns(in[1]);
  const Elements values(in[2]);
  const Elements x(in[3]);
  const DType type = in[2].dtype;
  const std::int64_t width = in[3].rank() == 1 ? 1 : in[3].shape[1];
  share_rows(std::ssize(offsets) - 1, width, [&](std::int64_t first, std::int64_t last) {
    std::vector<C> products;
    for (std::int64_t position = first * width; position < last * width; ++position) {
      const auto row = static_cast<std::size_t>(position / width);
      products.clear();
      for (Integer i = offsets[row]; i < offsets[row + 1]; ++i) {
        const auto column = decode<Integer>(in[1].dtype, columns.load(i));
        products.push_back(decode<C>(type, values.load(i)) *
                           decode<C>(type, x.load(column * width + position % width)));
      }
      answer.set(position, sum_of<C>(products));
    }
  });
}

}  // namespace

void segment_reference(const std::string& op, const Tensor& x, const Tensor& offsets,
                       const SegmentScanOptions& options, Answer& answer) {
  if (!is_floating(x.dtype)) return by_segment<Integer>(op, x, offsets, options, answer);
  (x.dtype == DType::float64 ? by_segment<double> : by_segment<float>)(op, x, offsets, options,
                                                                       answer);
}

void sparse_reference(const Tensors& in, Answer& answer) {
  (in[2].dtype == DType::float64 ? by_row<double> : by_row<float>)(in, answer);
}

}  // namespace ulpzero::conformance
