// Pieces that several of the elementwise formulas share.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace ulpzero::conformance {

/// NaN propagates, and -0 is below +0.
template <class T>
T larger(T x, T y) {
  return std::isnan(x) || x > y || (x == y && std::signbit(y)) ? x : y;
}

template <class T>
T smaller(T x, T y) {
  return std::isnan(x) || x < y || (x == y && std::signbit(x)) ? x : y;
}

/// The compute type whose results are measured in `Precise`.
template <class Precise>
using Narrower = std::conditional_t<std::is_same_v<Precise, double>, float, double>;

/// x, held to where exp(x) is far outside the narrower type but inside `Precise`, or to a `part` of
/// that for a steeper function. The C library is slow to report an overflow or an underflow.
template <class Precise>
Precise tamed(Precise x, double part = 1) {
  const Precise reach = part * (std::is_same_v<Precise, double> ? 200 : 1500);
  return std::clamp(x, -reach, reach);
}

}  // namespace ulpzero::conformance
