// What a user of Kokkos would write for the CPU: a parallel loop over rows, with plain loops
// inside. Sums are double, since a long float32 sum in one running total is too inexact.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "problem.hpp"

namespace {

using Index = std::int64_t;
using Range = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<Index>>;

bool is_one_row(const Problem& p) { return p.outer * p.inner == 1; }

/// Calls body(row, x, y), where x and y lead to the row's elements in the input and the output.
template <class Body>
void for_rows(const Problem& p, const Body& body) {
  const auto loop = [&](auto stride) {
    Kokkos::parallel_for("rows", Range(0, p.outer * p.inner), [=](Index row) {
      const Index first = row / stride * stride * p.length + row % stride;
      const auto x = [=](Index i) { return p.x[first + i * stride]; };
      const auto y = [=](Index i) -> float& {
        return static_cast<float*>(p.out)[first + i * stride];
      };
      body(row, x, y);
    });
  };
  // As with a View's layout, the compiler knows when rows are contiguous.
  if (p.inner == 1) return loop(std::integral_constant<Index, 1>());
  loop(p.inner);
}

template <class Term>
double total(Index count, const Term& term) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += term(i);
  return sum;
}

template <class Row>
std::pair<double, double> mean_and_variance(Index count, const Row& x) {
  const double mean = total(count, x) / static_cast<double>(count);
  const auto square = [&](Index i) { return (x(i) - mean) * (x(i) - mean); };
  return {mean, total(count, square) / static_cast<double>(count)};
}

template <class Function>
void map(const Problem& p, const Function& function) {
  auto* const out = static_cast<float*>(p.out);
  Kokkos::parallel_for("map", Range(0, p.outer * p.length * p.inner),
                       [=](Index i) { out[i] = function(i); });
}

}  // namespace

/// The first call, which also starts Kokkos.
PEER_FUNCTION int version() {
  if (!Kokkos::is_initialized()) Kokkos::initialize();
  return KOKKOS_VERSION;
}

PEER_FUNCTION void peer_sum(const Problem& p) {
  auto* const out = static_cast<float*>(p.out);
  if (!is_one_row(p)) {
    return for_rows(
        p, [=](Index row, auto x, auto) { out[row] = static_cast<float>(total(p.length, x)); });
  }
  double all = 0;
  Kokkos::parallel_reduce(
      "sum", Range(0, p.length), [=](Index i, double& sum) { sum += p.x[i]; }, all);
  *out = static_cast<float>(all);
}

PEER_FUNCTION void peer_var(const Problem& p) {
  for_rows(p, [=](Index row, auto x, auto) {
    static_cast<float*>(p.out)[row] = static_cast<float>(mean_and_variance(p.length, x).second);
  });
}

PEER_FUNCTION void peer_argmax(const Problem& p) {
  using Largest = Kokkos::MaxLoc<float, Index, Kokkos::HostSpace>;
  auto* const out = static_cast<Index*>(p.out);
  const auto consider = [](Largest::value_type& best, float value, Index i) {
    if (value <= best.val) return;
    best.val = value;
    best.loc = i;
  };
  if (!is_one_row(p)) {
    return for_rows(p, [=](Index row, auto x, auto) {
      Largest::value_type best{x(0), 0};
      for (Index i = 1; i < p.length; ++i) consider(best, x(i), i);
      out[row] = best.loc;
    });
  }
  Largest::value_type found{};
  Kokkos::parallel_reduce(
      "argmax", Range(0, p.length),
      [=](Index i, Largest::value_type& best) { consider(best, p.x[i], i); }, Largest(found));
  *out = found.loc;
}

PEER_FUNCTION void peer_softmax(const Problem& p) {
  for_rows(p, [=](Index, auto x, auto y) {
    float largest = x(0);
    for (Index i = 1; i < p.length; ++i) largest = std::max(largest, x(i));
    const auto term = [&](Index i) { return y(i) = std::exp(x(i) - largest); };
    const auto scale = static_cast<float>(1 / total(p.length, term));
    for (Index i = 0; i < p.length; ++i) y(i) *= scale;
  });
}

PEER_FUNCTION void peer_cumulative_sum(const Problem& p) {
  if (!is_one_row(p)) {
    return for_rows(p, [=](Index, auto x, auto y) {
      double sum = 0;
      for (Index i = 0; i < p.length; ++i) y(i) = static_cast<float>(sum += x(i));
    });
  }
  Kokkos::parallel_scan("scan", Range(0, p.length), [=](Index i, double& sum, bool last_pass) {
    sum += p.x[i];
    if (last_pass) static_cast<float*>(p.out)[i] = static_cast<float>(sum);
  });
}

PEER_FUNCTION void peer_layer_norm(const Problem& p) {
  const auto* const weight = static_cast<const float*>(p.second);
  const auto* const bias = static_cast<const float*>(p.third);
  for_rows(p, [=](Index, auto x, auto y) {
    const auto [mean, variance] = mean_and_variance(p.length, x);
    const auto shift = static_cast<float>(mean);
    const auto scale = static_cast<float>(1 / std::sqrt(variance + 1e-5));
    for (Index i = 0; i < p.length; ++i) y(i) = (x(i) - shift) * scale * weight[i] + bias[i];
  });
}

PEER_FUNCTION void peer_take_gradient(const Problem& p) {
  auto* const out = static_cast<float*>(p.out);
  const auto* const indices = static_cast<const Index*>(p.second);
  Kokkos::parallel_for("zero", Range(0, p.outer * p.count * p.inner), [=](Index i) { out[i] = 0; });
  Kokkos::parallel_for("add", Range(0, p.outer * p.length), [=](Index row) {
    float* const to = out + (row / p.length * p.count + indices[row % p.length]) * p.inner;
    for (Index i = 0; i < p.inner; ++i) Kokkos::atomic_add(to + i, p.x[row * p.inner + i]);
  });
}

PEER_FUNCTION void peer_add(const Problem& p) {
  map(p, [x = p.x, y = static_cast<const float*>(p.second)](Index i) { return x[i] + y[i]; });
}

PEER_FUNCTION void peer_tanh(const Problem& p) {
  map(p, [x = p.x](Index i) { return std::tanh(x[i]); });
}
