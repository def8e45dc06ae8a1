// The relatives of log.
#pragma once

#include <ulpzero/core/math/extended.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// log(1 + f) - f + small, for the f of LogParts.
template <class V>
ULPZERO_FN V log1p_remainder(const V& f, const V& small) {
  V p;
  if constexpr (sizeof(ScalarOf<V>) == 4) {
    p = horner(f, -0x1.38478ep-4F, 0x1.08612ap-3F, -0x1.0f3fcp-3F, 0x1.226df6p-3F, -0x1.5425c2p-3F,
               0x1.99a41ap-3F, -0x1.000432p-2F, 0x1.55555p-2F, -0x1.fffff8p-2F);
  } else {
    p = horner(f, -0x1.92eb689f824b7p-6, 0x1.d6ab515858165p-5, -0x1.01952eb257dp-4,
               0x1.ba809a72d85bcp-5, -0x1.b3ad7f005c534p-5, 0x1.dcaf68e38c18p-5,
               -0x1.00e04e837b06bp-4, 0x1.116ace64d0804p-4, -0x1.2487b11cbedd4p-4,
               0x1.3b0d43548e11dp-4, -0x1.55558d85d73a2p-4, 0x1.745d5ceb680bdp-4,
               -0x1.999999e1ba1b3p-4, 0x1.c71c7004cc9a2p-4, -0x1.fffffff735363p-4,
               0x1.24924927cd54p-3, -0x1.5555555566c61p-3, 0x1.9999999993b04p-3,
               -0x1.ffffffffffebcp-3, 0x1.5555555555574p-2, -0x1p-1);
  }
  return fma(f * f, p, small);
}

/// 1 + x = 2^k (1 + f), as in LogParts, for a finite x above -1. f comes from x, since
/// 1 + x has lost its low bits.
template <class V>
struct Log1pParts {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  using Bits = typename Format::Bits;

  V k;
  V f;
  V four_scales;  ///< 2^(2 - k), since 2^-k may not be normal.

  ULPZERO_FN explicit Log1pParts(const V& x) {
    const Bits one = bit_cast<Bits>(T{1});
    const auto bits =
        reinterpret<Bits>(x + T{1}) + (one - bit_cast<Bits>(static_cast<T>(sqrt_half)));
    k = shifted_exponent<T>(bits) - (Format::rounder + Format::bias);
    const auto step = one - (bits & Format::exponent);
    four_scales = reinterpret<T>(step + bit_cast<Bits>(T{4}));
    f = reinterpret<T>(reinterpret<Bits>(x) + step) + fma(four_scales, V(T{0.25}), V(T{-1}));
  }

  [[nodiscard]] ULPZERO_FN V log() const { return sum(k * Log2<T>::low); }

  /// log(1 + x + low), where low is a few ULP of 1 + x at most.
  [[nodiscard]] ULPZERO_FN V log(const V& low) const {
    const V quarter_slope = horner(f, T{0.25}, T{-0.25}, T{0.25});  // Near 1 / (4 + 4 f).
    return sum(fma(low * four_scales, quarter_slope, k * Log2<T>::low));
  }

 private:
  [[nodiscard]] ULPZERO_FN V sum(const V& small) const {
    return fma(k, V(Log2<T>::high), f + log1p_remainder(f, small));
  }
};

/// log(1 + x), within 2 ULP over all of float and double.
template <class V>
ULPZERO_FN V log1p(const V& x) {
  return with_log_limits(x + ScalarOf<V>{1}, copysign(Log1pParts<V>(x).log(), x));
}

/// log(1 + f) factor + small, for the f of LogParts.
template <class V, class T = ScalarOf<V>>
ULPZERO_FN V scaled_log1p(const V& f, const Twofold<T>& factor, const V& small) {
  const V high(factor.high);
  return fma(f, high, fma(log1p_remainder(f, V(-T{0})), high, fma(f, V(factor.low), small)));
}

/// Within 1.5 ULP over all of float and double, and exact for a power of 2.
template <class V>
ULPZERO_FN V log2(const V& x) {
  using T = ScalarOf<V>;
  constexpr Twofold<T> log2_e = {Log2<T>::inverse,
                                 sizeof(T) == 4 ? 0x1.4ae0cp-26 : 0x1.777d0ffda0d24p-56};
  const auto [k, f] = LogParts<V>(x);
  return with_log_limits(x, k + scaled_log1p(f, log2_e, V(-T{0})));
}

/// Within 1.5 ULP over all of float and double, and exact for a power of 10.
template <class V>
ULPZERO_FN V log10(const V& x) {
  using T = ScalarOf<V>;
  constexpr bool single = sizeof(T) == 4;
  constexpr Twofold<T> log10_e = {static_cast<T>(0x1.bcb7b1526e50ep-2),
                                  single ? -0x1.5b235ep-27 : 0x1.95355baaafad3p-57};
  constexpr Twofold<T> log10_2 = {static_cast<T>(0x1.34413509f79ffp-2),
                                  single ? -0x1.ec10cp-27 : -0x1.9dc1da994fd21p-59};
  const auto [k, f] = LogParts<V>(x);
  return with_log_limits(x, fma(k, V(log10_2.high), scaled_log1p(f, log10_e, k * log10_2.low)));
}

/// log(exp(x) + exp(y)), as max(x, y) + t with t = log1p(exp(-|x - y|)). Within 3 ULP of the
/// result or of t, whichever is larger: a negative max(x, y) may cancel t.
template <class V>
ULPZERO_FN V logaddexp(const V& x, const V& y) {
  const auto ascending = x < y;
  const V larger = select(ascending, y, x);
  const V smaller = select(ascending, x, y);
  const Twofold<V> difference = exact_sum(smaller, -larger);
  // x + y is right both for a NaN and for equal infinities.
  return select(is_nan(difference.high), x + y, larger + Log1pParts<V>(exp(difference)).log());
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
