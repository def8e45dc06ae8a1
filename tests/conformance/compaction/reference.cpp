// From the declarations in ops/order/{searchsorted,unique}.hpp and
// ops/index/{compress,counting}.hpp.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <map>
#include <numeric>

#include <ulpzero/tests/conformance/compaction/compaction.hpp>
#include <ulpzero/tests/conformance/roles.hpp>

namespace ulpzero::conformance {
namespace {

/// Holds every value of every type.
using Exact = long double;

bool goes_before(Exact a, Exact b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

/// The positions of x, stably sorted by its values.
std::vector<std::int64_t> order_of(const std::vector<Exact>& x) {
  std::vector<std::int64_t> order(x.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::int64_t i, std::int64_t j) {
    return goes_before(x[i], x[j]) || (i < j && !goes_before(x[j], x[i]));
  });
  return order;
}

template <class Counts>
std::int64_t search_unsorted(const std::vector<Exact>& row, const Counts& counts) {
  std::int64_t k = 0;
  for (std::int64_t s = std::ssize(row) + 1; s > 1;) {
    const std::int64_t h = s / 2 - s / 128;
    s -= h;
    if (counts(row[k + h - 1])) k += h;
  }
  return k;
}

template <class C>
void sum_in_bins(const std::vector<std::int64_t>& bins, const Tensor& weights, Answer& out) {
  const std::vector<C> terms = load_all<C>(weights, weights.size());
  std::map<std::int64_t, std::vector<C>> members;
  for (std::size_t i = 0; i < bins.size(); ++i) members[bins[i]].push_back(terms[i]);
  members.erase(-1);
  for (const auto& [bin, own] : members) out.set(bin, sum_of<C>(own));
}

/// A bin of -1 is none.
void fill_bins(const std::vector<std::int64_t>& bins, const Tensor* weights, Answer& out) {
  const Tensor& totals = out.buffer().tensor();
  fill(Executor::host(), totals, constant(0));
  if (weights != nullptr) {
    return (totals.dtype == DType::float64 ? sum_in_bins<double>
                                           : sum_in_bins<float>)(bins, *weights, out);
  }
  const Elements counts(totals);
  for (const std::int64_t bin : bins) {
    if (bin >= 0) counts.store(bin, counts.load(bin) + 1);
  }
}

}  // namespace

void sort_rows(const Tensor& rows) {
  const std::int64_t length = rows.shape[rows.rank() - 1];
  const Elements elements(rows);
  std::vector<Exact> row(length);
  for (std::int64_t first = 0; first < rows.size(); first += length) {
    load_row(rows, first / length, row);
    std::vector<Bits> sorted;
    for (const std::int64_t i : order_of(row)) sorted.push_back(elements.load(first + i));
    for (std::int64_t i = 0; i < length; ++i) elements.store(first + i, sorted[i]);
  }
}

void searchsorted_reference(const Tensor& sorted, const Tensor& values, SearchSide side,
                            Answer& out) {
  const std::int64_t per_row = sorted.rank() == 1 ? values.size() : values.shape[values.rank() - 1];
  const Elements elements(values);
  std::vector<Exact> row(sorted.shape[sorted.rank() - 1]);
  bool in_order = true;
  for (std::int64_t i = 0; i < values.size(); ++i) {
    if (i % per_row == 0) {
      load_row(sorted, i / per_row, row);
      in_order = std::is_sorted(row.begin(), row.end(), goes_before);
    }
    const auto value = decode<Exact>(values.dtype, elements.load(i));
    const auto counts = [&](Exact element) {
      return side == SearchSide::left ? goes_before(element, value) : !goes_before(value, element);
    };
    out.set_bits(i, in_order ? std::partition_point(row.begin(), row.end(), counts) - row.begin()
                             : search_unsorted(row, counts));
  }
}

std::int64_t compress_reference(const Tensor& mask, const Tensor& x, std::optional<int> axis,
                                Answer& out) {
  // With no axis, all of x is one row.
  if (axis) out.arrange({*axis});
  const Elements from(axis ? rows_of(x, {*axis}) : x);
  const Elements keep(mask);
  const std::int64_t length = axis ? x.shape[*axis] : x.size();
  const std::int64_t capacity = out.buffer().tensor().shape[axis.value_or(0)];
  std::int64_t count = 0;
  for (std::int64_t i = 0; i < mask.size(); ++i) {
    if (keep.load(i) == 0) continue;
    for (std::int64_t row = 0; row < x.size() / length; ++row) {
      out.set_bits(row * capacity + count, from.load(row * length + i));
    }
    ++count;
  }
  return count;
}

std::int64_t nonzero_reference(const Tensor& x, Answer& out) {
  const Elements elements(x);
  std::int64_t count = 0;
  for (std::int64_t i = 0; i < x.size(); ++i) {
    if (decode<double>(x.dtype, elements.load(i)) == 0) continue;
    const Dims index = index_of(i, x.shape);
    for (int axis = 0; axis < x.rank(); ++axis) out.set_bits(count * x.rank() + axis, index[axis]);
    ++count;
  }
  return count;
}

std::int64_t unique_reference(const Tensor& x, const Wanted& wanted, std::vector<Answer>& out) {
  const std::vector<Exact> values = load_all<Exact>(x, x.size());
  std::vector<std::int64_t> counts;
  std::vector<std::int64_t> inverse(values.size());
  std::vector<std::int64_t> indices;
  for (const std::int64_t i : order_of(values)) {
    if (indices.empty() || goes_before(values[indices.back()], values[i]) ||
        (std::isnan(values[i]) && !wanted.equal_nan)) {
      out[0].set_bits(std::ssize(indices), Elements(x).load(i));
      indices.push_back(i);
      counts.push_back(0);
    }
    ++counts.back();
    inverse[i] = std::ssize(indices) - 1;
  }
  auto next = out.begin();
  const auto give = [&](const std::vector<std::int64_t>& list) {
    ++next;
    for (std::int64_t i = 0; i < std::ssize(list); ++i) next->set_bits(i, list[i]);
  };
  if (wanted.counts) give(counts);
  if (wanted.inverse) give(inverse);
  if (wanted.indices) give(indices);
  return std::ssize(indices);
}

void bincount_reference(const Tensor& x, const Tensor* weights, Answer& out) {
  fill_bins(load_all<std::int64_t>(x, x.size()), weights, out);
}

void histogram_reference(const Tensor& x, const std::vector<double>& edges, const Tensor* weights,
                         Answer& out) {
  std::vector<std::int64_t> bins;
  for (const double value : load_all<double>(x, x.size())) {
    const auto above = std::upper_bound(edges.begin(), edges.end() - 1, value);
    bins.push_back(value <= edges.back() ? above - edges.begin() - 1 : -1);
  }
  fill_bins(bins, weights, out);
}

std::vector<double> even_edges(double low, double high, std::int64_t bins) {
  const double widening = low == high ? 0.5 : 0;
  low -= widening;
  high += widening;
  const double step = (high - low) / static_cast<double>(bins);
  std::vector<double> edges(bins + 1, high);
  for (std::int64_t k = 0; k < bins; ++k) edges[k] = static_cast<double>(k) * step + low;
  return edges;
}

}  // namespace ulpzero::conformance
