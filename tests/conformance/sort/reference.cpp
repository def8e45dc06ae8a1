// The sorts, from their declarations in ops/order/sort.hpp.
// With libstdc++ 12, Clang warns of a deprecated call inside std::stable_sort.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <numeric>

#include <ulpzero/tests/conformance/sort/sort.hpp>

namespace ulpzero::conformance {
namespace {

/// The indices of a row's elements, in sorted order.
template <class C>
std::vector<std::int64_t> order_of(const Tensor& rows, std::int64_t row, std::int64_t length,
                                   bool descending) {
  std::vector<C> x(static_cast<std::size_t>(length));
  load_row(rows, row, x);
  const auto below = [&](std::int64_t i, std::int64_t j) {
    const C a = x[static_cast<std::size_t>(i)];
    const C b = x[static_cast<std::size_t>(j)];
    return a < b || (std::isnan(b) && !std::isnan(a));
  };
  std::vector<std::int64_t> order(x.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::int64_t i, std::int64_t j) {
    return descending ? below(j, i) : below(i, j);
  });
  return order;
}

}  // namespace

void sort_reference(const Tensor& keys, const Tensor* values, int axis, bool descending,
                    Answer* sorted_keys, Answer* sorted_values) {
  if (keys.size() == 0) return;
  const std::int64_t length = keys.shape[axis];
  const Tensor rows = rows_of(keys, {axis});
  const Elements key(rows);
  const Elements value(values != nullptr ? rows_of(*values, {axis}) : rows);
  for (Answer* const answer : {sorted_keys, sorted_values}) {
    if (answer != nullptr) answer->arrange({axis});
  }
  share_rows(keys.size() / length, length, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t row = first; row < last; ++row) {
      const std::int64_t start = row * length;
      std::int64_t position = start;
      for (const std::int64_t i :
           (is_floating(keys.dtype) ? order_of<double> : order_of<std::int64_t>)(rows, row, length,
                                                                                 descending)) {
        if (sorted_keys != nullptr) sorted_keys->set_bits(position, key.load(start + i));
        if (sorted_values != nullptr) {
          sorted_values->set_bits(position,
                                  values != nullptr ? value.load(start + i) : static_cast<Bits>(i));
        }
        ++position;
      }
    }
  });
}

}  // namespace ulpzero::conformance
