#pragma once

#include <ulpzero/core/math/newton.hpp>
#include <ulpzero/core/math/quadrant.hpp>
#include <ulpzero/core/math/scalar.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

template <class V>
struct SineCosine {
  V sine;
  V cosine;
};

/// Of the rest of a quadrant. Each is a leading term and a correction, not yet rounded to one.
template <class V>
ULPZERO_FN SineCosine<Twofold<V>> sin_cos_of_rest(const Twofold<V>& r) {
  using T = ScalarOf<V>;
  const V z = r.high * r.high;
  V odd;
  V even;
  if constexpr (sizeof(T) == 4) {
    odd = horner(z, -0x1.99224cp-13F, 0x1.1106d2p-7F, -0x1.555544p-3F);
    even = horner(z, 0x1.99e23p-16F, -0x1.6c0c1cp-10F, 0x1.55554ap-5F);
  } else {
    odd = horner(z, 0x1.5d8e10c359cd6p-33, -0x1.ae5e5402e9221p-26, 0x1.71de355e8d57ap-19,
                 -0x1.a01a019bf1b83p-13, 0x1.111111110f75bp-7, -0x1.5555555555548p-3);
    even = horner(z, -0x1.8fa65b61811e2p-37, 0x1.1ee9db8f43f5p-29, -0x1.27e4f7f14c569p-22,
                  0x1.a01a019c8ee9ap-16, -0x1.6c16c16c15014p-10, 0x1.555555555554bp-5);
  }
  const V half = r.high * T{-0.5};
  const V parabola = fma(half, r.high, V(T{1}));
  const V lost = fma(half, r.high, T{1} - parabola);
  return {{r.high, fma(r.high * z, odd, r.low * parabola)},
          {parabola, fma(z * z, even, fma(-r.high, r.low, lost))}};
}

/// -x where this bit of `word` is set, and x elsewhere.
template <int bit, class V, class Word>
ULPZERO_FN V negate_if_bit(const V& x, const Word& word) {
  using T = ScalarOf<V>;
  const auto sign = (word << (8 * int{sizeof(T)} - 1 - bit)) & Ieee<T>::sign;
  return reinterpret<T>(reinterpret<typename Ieee<T>::Bits>(x) ^ sign);
}

/// -value where x has its sign bit set: from f(|x|) to f(x) for an odd f.
template <class V>
ULPZERO_FN V extend_oddly(const V& value, const V& x) {
  using T = ScalarOf<V>;
  return negate_if_bit<8 * sizeof(T) - 1>(value, reinterpret<typename Ieee<T>::Bits>(x));
}

template <class V>
ULPZERO_FN V sin_of_quadrant(const Quadrant<V>& angle) {
  const auto [sine, cosine] = sin_cos_of_rest(angle.rest);
  const V value = select((angle.number & 1U) == 0U, sine.high + sine.low, cosine.high + cosine.low);
  return negate_if_bit<1>(value, angle.number);
}

/// Within 1 ULP for every finite x. An infinity gives NaN.
template <class V>
ULPZERO_FN V sin(const V& x) {
  return extend_oddly(sin_of_quadrant(quadrant(abs(x))), x);
}

/// Within 1 ULP for every finite x. An infinity gives NaN.
template <class V>
ULPZERO_FN V cos(const V& x) {
  const Quadrant<V> angle = quadrant(abs(x));
  return sin_of_quadrant<V>({angle.rest, angle.number + 1U});
}

/// Within 2 ULP for every finite x. An infinity gives NaN.
template <class V>
ULPZERO_FN V tan(const V& x) {
  const Quadrant<V> angle = quadrant(abs(x));
  const auto [sine, cosine] = sin_cos_of_rest(angle.rest);
  const auto even = (angle.number & 1U) == 0U;
  const V above = select(even, sine.high, cosine.high);
  const V above_low = select(even, sine.low, cosine.low);
  const Twofold<V> below =
      ordered_sum(select(even, cosine.high, -sine.high), select(even, cosine.low, -sine.low));
  const V inverse = rough_reciprocal(below.high);
  const V guess = (above + above_low) * inverse;
  const V residual = fma(-guess, below.low, fma(-guess, below.high, above) + above_low);
  return extend_oddly(fma(residual, inverse, guess), x);
}

/// sin(2 pi t) and cos(2 pi t) for t in [-1/2, 1/2], each within 2 ULP. A zero sine has the sign
/// of t, and a zero cosine is +0.
template <class V>
ULPZERO_FN SineCosine<V> sin_cos_of_turns(const V& t) {
  using T = ScalarOf<V>;
  // The distance from the nearest quarter turn, which is exact.
  const V to_quarter = T{0.25} - abs(t);
  const auto steep = abs(to_quarter) < T{0.125};
  const V r = abs(select(steep, to_quarter, select(to_quarter < T{0}, T{0.5} - abs(t), t)));
  const V z = r * r;
  V odd;
  V cosine;
  if constexpr (sizeof(T) == 4) {
    odd = horner(z, -0x1.2d9e5ap6F, 0x1.465edcp6F, -0x1.4abbbap5F, -0x1.9e5ee4p-23F);
    cosine = horner(z, 0x1.d684aap5F, -0x1.55b7cep6F, 0x1.03c1b8p6F, -0x1.3bd3ccp4F, 1.0F);
  } else {
    odd = horner(z, 0x1.e3f04d51164a6p1, -0x1.e300684df2cadp3, 0x1.50782fcfe9cddp5,
                 -0x1.32d2cce2dbc1cp6, 0x1.466bc67758771p6, -0x1.4abbce625be41p5,
                 0x1.0361ce7829d28p-52);
    cosine = horner(z, -0x1.b1673f098b65ep0, 0x1.f9c89cce8dc1fp2, -0x1.a6d1e7297d35fp4,
                    0x1.e1f5067b90e22p5, -0x1.55d3c7e3c325cp6, 0x1.03c1f081b5a67p6,
                    -0x1.3bd3cc9be45dep4, 1.0);
  }
  const V sine = fma(r, V(4 * HalfPi<T>::high), r * odd);
  return {copysign(select(steep, cosine, sine), t),
          copysign(select(steep, sine, cosine), to_quarter)};
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
