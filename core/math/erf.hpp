// The error function and its relatives.
#pragma once

#include <cstdint>

#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/extended.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/logarithms.hpp>
#include <ulpzero/core/math/newton.hpp>
#include <ulpzero/core/math/scalar.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Within 2 ULP.
template <class V>
ULPZERO_FN V erf(const V& x) {
  using T = ScalarOf<V>;
  const V a = at_most(abs(x), T{sizeof(T) == 4 ? 4 : 6});  // From here on the result is 1.
  V inner;                                                 // erf(a) / a - 1, up to 1.
  V outer;                                                 // log(erfc(a)) + a^2, beyond.
  if constexpr (sizeof(T) == 4) {
    inner = horner(a * a, 0x1.4916f2p-14F, -0x1.a3d7ecp-11F, 0x1.54017p-8F, -0x1.b7f88cp-6F,
                   0x1.ce2cf2p-4F, -0x1.81273ep-2F, 0x1.06eba8p-3F);
    outer = horner(a - T{1}, 0x1.8cad2cp-13F, -0x1.e29acep-10F, 0x1.44d52ep-7F, -0x1.541872p-5F,
                   0x1.414d82p-3F, -0x1.4726bap-1F, -0x1.b2ff7ep-1F);
  } else {
    inner = horner(a * a, -0x1.ab131f91817eep-31, 0x1.d6e2f9f8bdf6ep-27, -0x1.5bfe55419d3a6p-23,
                   0x1.b97e3ecf69099p-20, -0x1.f4ca1fc418c84p-17, 0x1.f9a2b74c9b05ap-14,
                   -0x1.c02db01446f82p-11, 0x1.565bccf7e07e1p-8, -0x1.b82ce311edfcdp-6,
                   0x1.ce2f21a0408cfp-4, -0x1.812746b0379b2p-2, 0x1.06eba8214db68p-3);
    outer = horner(a - T{1}, -0x1.5f23b478a1571p-38, 0x1.0c6707507cc9dp-33, -0x1.71f3edceba47cp-30,
                   0x1.2a11d729b08b4p-27, -0x1.240521fbc8023p-25, 0x1.0031f7bc17d4cp-24,
                   0x1.b0f1f6e65deb7p-23, -0x1.1d86fc6f5114dp-19, 0x1.445ad86ea8933p-17,
                   -0x1.c84295766202p-16, 0x1.b924d2c213cb1p-16, 0x1.f1b0bdc502f8dp-13,
                   -0x1.033f5c0d5ce3ep-9, 0x1.48c9d3969c2ep-7, -0x1.5477f09a584dap-5,
                   0x1.4150fb9756782p-3, -0x1.4726c001b08abp-1, -0x1.b2ff7e4f54542p-1);
  }
  const V complement = exp_nonpositive(fma(-a, a, outer));
  return copysign(select(a < T{1}, fma(a, inner, a), T{1} - complement), x);
}

/// What the tails below are made of, for a >= 0: exp(-a^2 / divisor), the weight
/// w = knee / (knee + a), and a polynomial in v = 1/2 - w, which changes little as a grows.
template <class V, int divisor, int knee>
class GaussianTail {
  using T = ScalarOf<V>;
  static constexpr int headroom = 60;

 public:
  /// Here the power of two in exp is 0, so larger arguments cost a CPU no subnormal product.
  static constexpr auto reach = static_cast<T>(sizeof(T) == 4 ? (divisor == 1 ? 11.385 : 16.1)
                                                              : (divisor == 1 ? 27.398 : 38.747));

  ULPZERO_FN explicit GaussianTail(const V& a) : a_(a) {
    const V step(T{1} / knee);
    const V sum = fma(a, step, V(T{1}));
    w_ = rough_reciprocal(sum);  // Enough, since its error is carried along.
    w_error_ = fma(-w_, fma(a, step, T{1} - sum), fma(-w_, sum, V(T{1})));
  }

  [[nodiscard]] ULPZERO_FN V v() const { return fma(-w_, w_error_, T{0.5} - w_); }

  /// exp(-a^2 / divisor) p factor. Only the last product can be subnormal.
  [[nodiscard]] ULPZERO_FN V times(const V& p, const V& factor) const {
    return product(exponent(), p, factor);
  }

  /// The same, times w. The error of w joins the exponent, since exp(e) is 1 + e for so small an e.
  [[nodiscard]] ULPZERO_FN V weighted(const V& p, const V& factor) const {
    const Twofold<V> x = exponent();
    return product({x.high, x.low + w_error_}, p * w_, factor);
  }

 private:
  [[nodiscard]] ULPZERO_FN Twofold<V> exponent() const {
    return exact_product(a_ * (T{-1} / divisor), a_);
  }

  static ULPZERO_FN V product(const Twofold<V>& x, const V& p, const V& factor) {
    const ExpTerms<V, Ieee<T>::bias + headroom> terms(x);
    const V lowered = p * (T{1} / static_cast<T>(std::uint64_t{1} << headroom));
    return fma(lowered, terms.head + terms.tail(), lowered) *
           (factor * power_of_two(terms.shifted));
  }

  V a_;
  V w_;
  V w_error_;  ///< The exact weight is w_ (1 + w_error_).
};

/// 1 - erf(x), within 4 ULP.
template <class V>
ULPZERO_FN V erfc(const V& x) {
  using T = ScalarOf<V>;
  using Tail = GaussianTail<V, 1, sizeof(T) == 4 ? 2 : 4>;
  const Tail tail(abs(at_least(at_most(x, Tail::reach), T{-6})));  // From -6 down the result is 2.
  V p;
  if constexpr (sizeof(T) == 4) {
    p = horner(tail.v(), 0x1.12e31p-5F, 0x1.791d24p-7F, -0x1.31eb3ap-4F, -0x1.b21694p-5F,
               0x1.907e78p-4F, 0x1.a83d52p-4F, -0x1.604f6ap-3F, -0x1.2a86d2p-3F, 0x1.1e2dc2p-1F,
               -0x1.5fd388p-1F, 0x1.058672p-1F);
  } else {
    p = horner(
        tail.v(), 0x1.b0bbcb974032p-11, -0x1.1c71dba0a7e39p-11, -0x1.0651e51d62d16p-8,
        0x1.31a3c1b9c5d96p-11, 0x1.0be6443f6bddap-7, -0x1.5859adc85607cp-9, -0x1.c70803362a7aap-7,
        0x1.7f33f2f384eb7p-7, 0x1.3b1e8ecf4d3dap-6, -0x1.3c7536bf52e3p-5, -0x1.e7fcbd45c060fp-9,
        0x1.72cde0ba1dd7ep-4, -0x1.dd28397b296f4p-4, -0x1.269b5711f182ep-5, 0x1.908f4700d40c5p-2,
        -0x1.b00c052a2c632p-1, 0x1.38dbd2c922d0fp+0, -0x1.645fd8a4bfbf6p+0, 0x1.52cac2370f113p+0,
        -0x1.14eacb1ad02dap+0, 0x1.8be202d26c742p-1, -0x1.f3fe31ecb49cp-2, 0x1.18932bf08e154p-2);
  }
  const V small = tail.weighted(p, V(T{1}));
  return select(x < T{0}, T{2} - small, small);
}

/// The tail of the standard normal distribution.
template <class V>
using NormalTail = GaussianTail<V, 2, 4>;

/// |x|, held where the tail no longer reaches gelu or its slope.
template <class V>
ULPZERO_FN V gelu_magnitude(const V& x) {
  return abs(at_least(at_most(x, ScalarOf<V>{9}), -NormalTail<V>::reach));
}

/// x Phi(x), where Phi is the standard normal distribution function, within 5 ULP. gelu(-inf) is
/// -0.
template <class V>
ULPZERO_FN V gelu(const V& x) {
  using T = ScalarOf<V>;
  const V a = gelu_magnitude(x);
  const NormalTail<V> tail(a);
  V p;
  if constexpr (sizeof(T) == 4) {
    p = horner(tail.v(), -0x1.07c8acp-6F, 0x1.907dcap-7F, 0x1.9ba8bap-5F, -0x1.cd8f06p-5F,
               -0x1.ed536ep-5F, 0x1.eed90ap-3F, -0x1.7dffbp-2F, 0x1.8c6d8cp-2F, -0x1.373e3ap-2F,
               0x1.82b4bcp-3F);
  } else {
    p = horner(
        tail.v(), -0x1.4751bee3e1708p-10, -0x1.41d50dd100b4p-13, 0x1.f7eea04974bf6p-9,
        0x1.119e12ebd46b1p-9, -0x1.4c8307db7110bp-8, -0x1.4fe45e90b368ap-8, 0x1.1bff71a53de5ap-8,
        0x1.12455cf0cce73p-7, -0x1.4fd40e62e18p-9, -0x1.8d4850c1f916ep-7, 0x1.7fefd8dc0420cp-11,
        0x1.26d060689323p-6, -0x1.0012ef5efdecfp-11, -0x1.e4a421d1b1d14p-6, 0x1.17a4a79f77a58p-7,
        0x1.ab825fb24cb5bp-5, -0x1.c81719cccc3c8p-5, -0x1.ee27610446a4ep-5, 0x1.eec4cc3e4834cp-3,
        -0x1.7dff2bff68439p-2, 0x1.8c6dbf2cfc2c4p-2, -0x1.373e3a893c28ap-2, 0x1.82b4bb8c94dcep-3);
  }
  return select(is_negative(x), V(-T{0}), x) - tail.weighted(p, a);
}

/// The derivative of gelu, Phi(x) + x Phi'(x), within 5 ULP: also beside its zero, near -0.7518.
template <class V>
ULPZERO_FN V gelu_slope(const V& x) {
  using T = ScalarOf<V>;
  const V a = gelu_magnitude(x);
  const NormalTail<V> tail(a);
  // The slope at -a is (zero - a) p exp(-a^2 / 2).
  V p;
  Twofold<V> zero;
  if constexpr (sizeof(T) == 4) {
    p = horner(tail.v(), 0x1.0e36cap-8F, 0x1.876012p-6F, -0x1.72f8a8p-7F, -0x1.d62124p-5F,
               0x1.37a022p-3F, -0x1.cc1962p-3F, 0x1.ef4f14p-3F, -0x1.a7630ep-3F, 0x1.d94de8p-2F);
    zero = {0x1.80ead2p-1F, -0x1.a03fd4p-27F};
  } else {
    p = horner(
        tail.v(), -0x1.e057687ee24fbp-17, 0x1.92e3eccbeba1fp-12, 0x1.4c5520ca2e088p-11,
        -0x1.b521854ceee46p-12, -0x1.6e87489a68d3cp-10, -0x1.b2c2c23335866p-15,
        0x1.0d533f9fe61fcp-9, 0x1.c1c619aa5a1e7p-11, -0x1.76d57b719545bp-9, -0x1.08364e0433401p-9,
        0x1.298386b4786e1p-8, 0x1.dafb3c5d617f9p-9, -0x1.2e9365be36b5dp-7, -0x1.25380d3b2d017p-8,
        0x1.85999bbf4d916p-6, -0x1.443f63f4ee26fp-7, -0x1.d4c82229a58fep-5, 0x1.37754d8170705p-3,
        -0x1.cc1e2623d9a89p-3, 0x1.ef4ff8013791fp-3, -0x1.a763001ac67d8p-3, 0x1.d94de78425463p-2);
    zero = {0x1.80ead197f00b4p-1, -0x1.13e74c58cada8p-56};
  }
  // `lost` has all that `distance` lacks from a = 1/2 on, and below that nothing cancels.
  const V distance = zero.high - a;
  const V lost = (zero.high - (distance + a)) + zero.low;
  const V left = tail.times(fma(distance, p, lost * p), V(T{1}));
  return select(x < T{0}, left, T{1} - left);
}

/// erfinv(x), given a gap = 1 - x^2 of at most exp(-6.25).
template <class T>
ULPZERO_RARE_FN T erfinv_near_one(T gap) {
  if (gap == 0) return Ieee<T>::infinity;
  const T s = sqrt(-log(gap));
  if constexpr (sizeof(T) == 4) {
    return s + horner(s - 3, 0x1.a7346cp-16F, -0x1.29b846p-15F, -0x1.b1721cp-13F, 0x1.2aa318p-10F,
                      -0x1.c3d45cp-9F, 0x1.c0884cp-8F, 0x1.5cf9eap-9F, -0x1.566beap-3F);
  } else {
    return s + horner(s - 4, -0x1.e40c2c697c581p-51, 0x1.3e059eb2e071dp-46, -0x1.137a94df30275p-43,
                      0x1.4ffe80c7fba92p-42, 0x1.3c8522c2f50c1p-41, -0x1.9646d20269ea3p-38,
                      0x1.2371d1e9f66fcp-36, -0x1.df283cb06b74bp-37, -0x1.730db869a6d79p-34,
                      0x1.fb152029bee44p-32, -0x1.4d6489760e1e3p-30, 0x1.5f277ad2279a6p-30,
                      0x1.20994f0bd5bf8p-28, -0x1.d192f1f3df819p-26, 0x1.6922eb410815p-24,
                      -0x1.6e476d148648dp-23, 0x1.510e0309f3c9ap-23, 0x1.3a7ed6fdca13fp-21,
                      -0x1.334fa67b8fb42p-18, 0x1.660922fa6bafap-16, -0x1.61bcb202caf82p-14,
                      0x1.359eeb7d32a82p-12, -0x1.bfc3d0116b8fdp-11, 0x1.489feee3cdf8ap-10,
                      0x1.372133eee90ccp-7, -0x1.481f8bb2dc159p-3);
  }
}

/// The y with erf(y) = x, within 3 ULP. It is infinite at 1 and -1, and NaN beyond them.
template <class V>
ULPZERO_FN V erfinv(const V& x) {
  using T = ScalarOf<V>;
  // As Giles observed, erfinv(x) / x is a smooth function of -log(1 - x^2), which is centre + v.
  constexpr T centre = sizeof(T) == 4 ? 2 : 3;
  V gap = fma(-x, x, V(T{1}));
  const auto [k, f] = LogParts<V>(gap);
  const V v = fma(k, V(-Log2<T>::high), V(-centre)) - (f + log1p_remainder(f, k * Log2<T>::low));
  V ratio;
  if constexpr (sizeof(T) == 4) {
    ratio = horner(v, 0x1.975352p-38F, 0x1.6b9998p-31F, -0x1.b065e4p-27F, 0x1.09355cp-24F,
                   0x1.609d7p-22F, -0x1.469246p-18F, 0x1.f9d0ccp-18F, 0x1.c4f32p-13F,
                   -0x1.bb932cp-10F, -0x1.01fba4p-9F, 0x1.ff8666p-3F, 0x1.60912ep+0F);
  } else {
    ratio = horner(v, -0x1.c65524020ca37p-72, 0x1.4006d6ccca959p-68, 0x1.8e21955eb22a4p-67,
                   -0x1.c851c1bcd57abp-62, 0x1.c5f0bf4dc2a68p-60, 0x1.d6dda898c0d0ep-57,
                   -0x1.66906d76d8f04p-53, 0x1.3d91a86df3343p-52, 0x1.c43c45ac70125p-48,
                   -0x1.dcd88bfae7c13p-45, 0x1.d91f5a14272f5p-48, 0x1.7bda710ef0365p-39,
                   -0x1.30df9829b6b75p-36, -0x1.146c754eea7a9p-35, 0x1.3155b49e4a05ap-30,
                   -0x1.77b39f8172738p-28, -0x1.96f826b3766ecp-26, 0x1.e32b0d40a88a7p-22,
                   -0x1.d539c9f4ea71cp-20, -0x1.aab13d1bf2fdcp-17, 0x1.9912c04a26ff9p-13,
                   -0x1.b6666b152bae5p-11, -0x1.780def1d3ee5fp-8, 0x1.eedbebdce73e7p-3,
                   0x1.9fa072ed72dbbp+0);
  }
  const auto defined = gap >= T{0};
  V magnitude = select(defined, ratio * abs(x), V(Ieee<T>::nan));
  const auto redo = [](T from, T& out) { out = erfinv_near_one(from); };
  lanewise(defined && gap < static_cast<T>(0.00193), redo, gap, magnitude);
  return copysign(magnitude, x);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
