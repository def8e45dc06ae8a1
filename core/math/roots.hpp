// The relatives of sqrt.
#pragma once

#include <ulpzero/core/math/scalar.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// 1 / sqrt(x), rounded twice, so within 1.5 ULP. rsqrt(-0) is -inf.
template <class V>
ULPZERO_FN V rsqrt(const V& x) {
  return ScalarOf<V>{1} / sqrt(x);
}

/// sqrt(x^2 + y^2), within 1.5 ULP over all of float and double. An infinity wins over a NaN.
template <class V>
ULPZERO_FN V hypot(const V& x, const V& y) {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  using Bits = typename Format::Bits;
  const auto ascending = abs(x) < abs(y);
  const V larger = abs(select(ascending, y, x));
  const V smaller = abs(select(ascending, x, y));

  // A power of two near the larger, such that it and its reciprocal are normal.
  constexpr T lowest = std::numeric_limits<T>::min();
  const auto unit =
      reinterpret<Bits>(at_most(at_least(larger, lowest), 1 / lowest)) & Format::exponent;
  const V scale = reinterpret<T>(2 * bit_cast<Bits>(T{1}) - unit);
  const V a = larger * scale;
  const V b = smaller * scale;
  const V result = sqrt(fma(a, a, b * b)) * reinterpret<T>(unit);
  return select(larger == Format::infinity || smaller == Format::infinity, V(Format::infinity),
                result);
}

/// Within 0.6 ULP over all of float and double, so exact for a cube.
template <class V>
ULPZERO_FN V cbrt(const V& x) {
  using T = ScalarOf<V>;
  using Bits = typename Ieee<T>::Bits;
  // The last step needs a - root^3 to be normal.
  const auto small = abs(x) < T{0x1p-60};
  const V a = abs(x) * select(small, V(T{0x1p120}), V(T{1}));

  // A number's bits are nearly its logarithm, so r starts within 3.6% of 1 / cbrt(a).
  constexpr int half_width = 4 * sizeof(T);
  constexpr Bits third = (Bits{1} << half_width) / 3;
  constexpr auto mirror = static_cast<Bits>(sizeof(T) == 4 ? 0x54A23000 : 0x553EF100ULL << 32);
  V r = reinterpret<T>(mirror - (reinterpret<Bits>(a) >> half_width) * third);
  for (int step = 0; step < (sizeof(T) == 4 ? 1 : 2); ++step) {
    const V e = fma(-(a * r), r * r, V(T{1}));
    r = fma(r * e, horner(e, T{14} / 81, T{2} / 9, T{1} / 3), r);  // The series of 1 / cbrt(1 - e).
  }

  const V r_squared = r * r;
  const V root = a * r_squared;
  const Twofold<V> square = exact_product(root, root);
  const V rest = fma(-square.low, root, fma(-square.high, root, a));
  const V result = fma(rest, r_squared * (T{1} / 3), root) * select(small, V(T{0x1p-40}), V(T{1}));
  return select(x + x == x, x, copysign(result, x));  // Zeros and infinities are their own roots.
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
