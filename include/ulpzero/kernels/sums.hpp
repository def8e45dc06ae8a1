// What a user's lambda may return, and the sum tree over a few such values in one thread.
#pragma once

#include <Kokkos_Core.hpp>

#include <concepts>
#include <cstddef>

#include <ulpzero/backends/user_teams.hpp>
#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::user {

/// Sums that are taken side by side.
template <class T, int n>
struct Sums {
  static_assert(std::same_as<T, float> || std::same_as<T, double>,
                "A term is a float, a double, or a Kokkos::Array of either.");
  static_assert(n >= 1 && n * sizeof(T) <= 128, "Terms take up to 128 bytes: 16 doubles.");
  using Scalar = T;
  static constexpr int count = n;

  T part[n];

  /// -0 changes no sum, and so stands for an absent term.
  ULPZERO_FN static Sums all(T value) {
    Sums sums;
    for (T& each : sums.part) each = value;
    return sums;
  }
  ULPZERO_FN static Sums none() { return all(-T{0}); }

  ULPZERO_FN friend Sums operator+(Sums a, const Sums& b) {
    for (int i = 0; i < n; ++i) a.part[i] += b.part[i];
    return a;
  }
};

template <class T>
ULPZERO_FN T canonical(T x) {
  constexpr auto nan = math::Ieee<T>::canonical_nan;
  return math::is_nan(x) ? math::bit_cast<T>(nan) : x;
}

/// Between the type that a lambda returns and Sums. A result has the canonical NaN.
template <class Term>
struct Terms {
  using Value = Sums<Term, 1>;
  static constexpr bool several = false;

  ULPZERO_FN static Value value(Term term) { return {{term}}; }
  ULPZERO_FN static Term result(const Value& sums) { return canonical(sums.part[0]); }
};

template <class T, std::size_t n>
struct Terms<Kokkos::Array<T, n>> {
  using Value = Sums<T, static_cast<int>(n)>;
  static constexpr bool several = true;

  ULPZERO_FN static Value value(const Kokkos::Array<T, n>& term) {
    Value sums;
    for (std::size_t i = 0; i < n; ++i) sums.part[i] = term[i];
    return sums;
  }
  ULPZERO_FN static Kokkos::Array<T, n> result(const Value& sums) {
    Kokkos::Array<T, n> term;
    for (std::size_t i = 0; i < n; ++i) term[i] = canonical(sums.part[i]);
    return term;
  }
};

template <class T, int n>
struct Terms<Sums<T, n>> {
  using Value = Sums<T, n>;
  ULPZERO_FN static Value value(const Value& total) { return total; }
};

/// The tree over `n` values, a power of two.
template <int n, class V>
ULPZERO_FN V tree(const V* values) {
  if constexpr (n == 1) {
    return values[0];
  } else {
    return tree<n / 2>(values) + tree<n / 2>(values + n / 2);
  }
}

/// The same, leaving at each place the largest subtree that ends there.
template <int n, class V>
ULPZERO_FN V keep_subtrees(V* values) {
  if constexpr (n > 1) {
    const V left = keep_subtrees<n / 2>(values);
    values[n - 1] = left + keep_subtrees<n / 2>(values + n / 2);
  }
  return values[n - 1];
}

template <int n, class V>
ULPZERO_FN void prepend(V sibling, V* values) {
  ULPZERO_USER_UNROLL
  for (int i = 0; i < n; ++i) values[i] = sibling + values[i];
}

/// The same, leaving each prefix. An exclusive one starts from -0 in place of its last term.
template <int n, class V>
ULPZERO_FN V keep_prefixes(V* values, bool exclusive) {
  if constexpr (n == 1) {
    const V term = values[0];
    if (exclusive) values[0] = V::none();
    return term;
  } else {
    const V left = keep_prefixes<n / 2>(values, exclusive);
    const V right = keep_prefixes<n / 2>(values + n / 2, exclusive);
    prepend<n / 2>(left, values + n / 2);
    return left + right;
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::user
