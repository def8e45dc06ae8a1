// Quotients and roots by Newton's method, for arguments of ordinary size. A GPU's own division and
// square root are longer, since they test for the others, and give no low part.
#pragma once

#include <ulpzero/core/math/scalar.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Improves r, which is near 1 / d. Each step squares its relative error.
template <int steps, class V>
ULPZERO_FN V refine_reciprocal(const V& d, const V& r) {
  if constexpr (steps == 0) {
    return r;
  } else {
    return refine_reciprocal<steps - 1>(d, fma(fma(-d, r, V(ScalarOf<V>{1})), r, r));
  }
}

/// 1 / d to 17 bits in float and 34 in double, so that one correction makes a quotient whole. Both
/// d and 1 / d are well inside the normal range.
template <class V>
ULPZERO_FN V rough_reciprocal(const V& d) {
  using T = ScalarOf<V>;
  using Bits = typename Ieee<T>::Bits;
  // A number's bits are nearly its logarithm, so this is within 5.1%.
  constexpr auto mirror = static_cast<Bits>(sizeof(T) == 4 ? 0x7EF311C7 : 0x7FDE6238ULL << 32);
  constexpr int steps = sizeof(T) == 4 ? 2 : 3;
  return refine_reciprocal<steps>(d, reinterpret<T>(mirror - reinterpret<Bits>(d)));
}

/// n / d within 0.501 ULP, for a finite n and a positive d. A zero keeps its sign.
template <class V>
ULPZERO_FN V quotient(const V& n, const V& d) {
  const V r = rough_reciprocal(d);
  const V q = n * r;
  // Not -fma(...): GCC folds that into one instruction, which gives a zero the other sign.
  return fma(fma(q, d, -n), -r, q);
}

/// n / d to 33 bits in float and 68 in double.
template <class V>
ULPZERO_FN Twofold<V> twofold_quotient(const V& n, const Twofold<V>& d) {
  const V r = rough_reciprocal(d.high);
  const V q = n * r;
  const V rest = fma(-q, d.low, fma(-q, d.high, n));
  const V high = fma(rest, r, q);
  return {high, fma(rest, r, q - high)};
}

/// The square root of x, normal or 0, to nearly twice the precision. The low part may be 2 ULP.
template <class V>
ULPZERO_FN Twofold<V> twofold_sqrt(const Twofold<V>& x) {
  using T = ScalarOf<V>;
  using Bits = typename Ieee<T>::Bits;
  // Within 3.5% of 1 / sqrt(x).
  constexpr auto mirror = static_cast<Bits>(sizeof(T) == 4 ? 0x5F376430 : 0x5FE6EC86ULL << 32);
  V r = reinterpret<T>(mirror - (reinterpret<Bits>(x.high) >> 1));
  const V half = x.high * T{0.5};
  for (int step = 0; step < (sizeof(T) == 4 ? 3 : 4); ++step) {
    r = fma(fma(-(half * r), r, V(T{0.5})), r, r);
  }
  const V root = x.high * r;
  return {root, (fma(-root, root, x.high) + x.low) * (r * T{0.5})};
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
