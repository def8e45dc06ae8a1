#pragma once

#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// k pi/2 + r + r z q, for k of 0, 1 or 2: how every function here ends.
template <class V>
ULPZERO_FN V quarter_turns_plus(const V& k, const V& r, const V& z, const V& q) {
  using T = ScalarOf<V>;
  // `high` is so far below pi/2 that the first sum is exact wherever the result is below 1.
  constexpr T high = 1.5625;
  constexpr auto low = static_cast<T>(0x1.0fdaa22168c23p-7);
  return fma(k, V(high), r) + fma(r * z, q, k * low);
}

/// r + r z q is acos|x| where `outer`, and asin|x| elsewhere. It is NaN for |x| > 1.
template <class V>
struct ArcsineParts {
  using T = ScalarOf<V>;

  decltype(V{} > T{}) outer;
  V r;
  V z;
  V q;

  ULPZERO_FN explicit ArcsineParts(const V& x) : outer(abs(x) > T{0.5}) {
    // acos(a) = 2 asin(sqrt((1 - a) / 2)). The root of a negative number is slow on a GPU.
    const V gap = fma(abs(x), V(T{-2}), V(T{2}));
    r = select(outer, sqrt(abs(gap)), abs(x));
    z = select(outer, select(gap < T{0}, V(Ieee<T>::nan), gap * T{0.25}), x * x);
    if constexpr (sizeof(T) == 4) {
      q = horner(z, 0x1.5959aap-5F, 0x1.8c415ap-6F, 0x1.747b72p-5F, 0x1.330206p-4F, 0x1.5555c8p-3F);
    } else {
      q = horner(z, 0x1.056d6c8139f23p-5, -0x1.09d32833a0d88p-6, 0x1.3ff4a990b2876p-6,
                 0x1.abcf5cd7c44fp-8, 0x1.8ec2fca604435p-7, 0x1.c6fdc1aaa5333p-7,
                 0x1.1c6be1a687738p-6, 0x1.6e89f440197a7p-6, 0x1.f1c72c38fb342p-6,
                 0x1.6db6db427a4f8p-5, 0x1.333333336e80fp-4, 0x1.555555555539p-3);
    }
  }
};

/// Within 2 ULP. NaN for |x| > 1.
template <class V>
ULPZERO_FN V asin(const V& x) {
  using T = ScalarOf<V>;
  const ArcsineParts<V> parts(x);
  const V k = select(parts.outer, V(T{1}), V(T{0}));
  return copysign(quarter_turns_plus(k, select(parts.outer, -parts.r, parts.r), parts.z, parts.q),
                  x);
}

/// Within 2 ULP. NaN for |x| > 1.
template <class V>
ULPZERO_FN V acos(const V& x) {
  using T = ScalarOf<V>;
  const ArcsineParts<V> parts(x);
  const V k = select(parts.outer, select(x < T{0}, V(T{2}), V(T{0})), V(T{1}));
  const V r = select(parts.outer, copysign(parts.r, x), -x);
  return quarter_turns_plus(k, r, parts.z, parts.q);
}

/// k pi/2 + atan(r), for |r| <= 1.
template <class V>
ULPZERO_FN V quarter_turns_plus_atan(const V& k, const V& r) {
  const V z = r * r;
  if constexpr (sizeof(ScalarOf<V>) == 4) {
    return quarter_turns_plus(
        k, r, z,
        horner(z, -0x1.b2f2fep-10F, 0x1.52dd2ep-7F, -0x1.ee3a84p-6F, 0x1.d2f34p-5F, -0x1.5611b8p-4F,
               0x1.bfed86p-4F, -0x1.2412ccp-3F, 0x1.9990c2p-3F, -0x1.55553ap-2F));
  } else {
    return quarter_turns_plus(
        k, r, z,
        horner(z, 0x1.bbed9f7b04237p-17, -0x1.3f364d4b9695cp-13, 0x1.b3facbcd7bb8ap-11,
               -0x1.7a399ad4364a2p-9, 0x1.d7b927bbdceedp-8, -0x1.c78fcd542af16p-7,
               0x1.683cc98472e13p-6, -0x1.e9fa0da6643e9p-6, 0x1.2c2e5ccfd4e26p-5,
               -0x1.59a3ff2ac6667p-5, 0x1.82dad79d1736p-5, -0x1.ae5e72c0e6984p-5,
               0x1.e1bba66c1a4b8p-5, -0x1.110e5126fd02dp-4, 0x1.3b13669a2a047p-4,
               -0x1.745d11ae74c7ap-4, 0x1.c71c717fcf76dp-4, -0x1.249249237f57dp-3,
               0x1.99999999955b4p-3, -0x1.5555555555526p-2));
  }
}

/// Within 2 ULP.
template <class V>
ULPZERO_FN V atan(const V& x) {
  using T = ScalarOf<V>;
  const auto steep = abs(x) > T{1};
  const V inverse = T{1} / at_least(abs(x), T{1});
  const V k = select(steep, V(T{1}), V(T{0}));
  return copysign(quarter_turns_plus_atan(k, select(steep, -inverse, abs(x))), x);
}

/// The angle of the point (x, y), within 2 ULP. Zeros and infinities are as in C's Annex F.
template <class V>
ULPZERO_FN V atan2(const V& y, const V& x) {
  using T = ScalarOf<V>;
  const auto steep = abs(y) > abs(x);
  const V quotient = select(steep, abs(x), abs(y)) / select(steep, abs(y), abs(x));
  // Two zeros or two infinities have no quotient.
  const V ratio = select(abs(x) == abs(y), select(x == T{0}, V(T{0}), V(T{1})), quotient);
  const V k = select(steep, V(T{1}), select(is_negative(x), V(T{2}), V(T{0})));
  const V r = copysign(ratio, x);
  return copysign(quarter_turns_plus_atan(k, select(steep, -r, r)), y);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
