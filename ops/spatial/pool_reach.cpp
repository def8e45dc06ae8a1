#include <ulpzero/ops/spatial/pool_reach.hpp>

#include <numeric>
#include <utility>

namespace ulpzero::detail {
namespace {

/// Cutting `to` places into `from` parts is its own inverse, with the two swapped.
Reach adaptive_reach(Index from, Index to) { return {to, 0, to + from - 1, from, to}; }

/// The inverse of n modulo a number that is prime to it, by Euclid's algorithm.
Index inverse_of(Index n, Index modulus) {
  Index factor = 1;
  Index next_factor = 0;
  for (Index next = modulus; next != 0;) {
    factor = std::exchange(next_factor, factor - n / next * next_factor);
    n = std::exchange(next, n % next);
  }
  return (factor % modulus + modulus) % modulus;
}

}  // namespace

Reach Reach::elements(const PoolAxis& axis) {
  if (axis.adaptive) return adaptive_reach(axis.windows, axis.image);
  return {.scale = axis.stride,
          .low = -axis.padding,
          .high = axis.extent() - axis.padding,
          .divisor = 1,
          .limit = axis.image,
          .step = axis.dilation,
          .phase = axis.dilation - axis.padding % axis.dilation};
}

Reach Reach::padded_elements(const PoolAxis& axis) {
  PoolAxis padded = axis;
  padded.image += 2 * axis.padding;
  padded.padding = 0;
  return elements(padded);
}

// Window p holds element i if p * stride = i + padding modulo the dilation, within its extent.
Reach Reach::windows(const PoolAxis& axis) {
  if (axis.adaptive) return adaptive_reach(axis.image, axis.windows);
  const Index common = std::gcd(axis.stride, axis.dilation);
  return {.scale = 1,
          .low = axis.padding + axis.stride - axis.extent(),
          .high = axis.padding + axis.stride,
          .divisor = axis.stride,
          .limit = axis.windows,
          .step = axis.dilation / common,
          .phase = axis.padding,
          .common = common,
          .inverse = inverse_of(axis.stride / common, axis.dilation / common)};
}

Index Reach::most() const { return divide_up(lesser(divide_up(high - low, divisor), limit), step); }

bool Reach::is_narrow(Index places) const {
  constexpr Index room = Index{1} << 29;
  return (places - 1) * scale < room && greater(scale, divisor) < room &&
         greater(high, -low) < room && limit < room && step * common < (1 << 14);
}

}  // namespace ulpzero::detail
