// The formulas of ops/random/random.hpp, one element at a time.
#include <algorithm>
#include <cmath>

#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/trigonometric.hpp>
#include <ulpzero/tests/conformance/random/random.hpp>

namespace ulpzero::conformance {
namespace {

std::uint32_t low_half(std::uint64_t x) { return static_cast<std::uint32_t>(x); }
std::uint32_t high_half(std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32); }

/// The k words of element n.
__uint128_t draw_of(std::uint64_t n, unsigned k) {
  const std::uint64_t block = n / (4 / k);
  const auto [seed, stream, offset] = usual_draw;
  const Counter words =
      philox({low_half(block), high_half(block), low_half(stream), high_half(stream)},
             {low_half(seed), high_half(seed)});
  __uint128_t w = 0;
  for (unsigned i = 0; i < k; ++i) w |= __uint128_t{words.at(n % (4 / k) * k + i)} << 32 * i;
  return w;
}

template <class C>
Bits draw_for(std::uint64_t n) {
  return static_cast<Bits>(draw_of(n, sizeof(C) / 4));
}

template <class C>
C rounded_to(DType type, double value) {
  return decode<C>(type, encode(type, value));
}

template <class C>
C uniform_in(DType type, const Distribution& distribution, std::uint64_t n) {
  constexpr int digits = std::numeric_limits<C>::digits;
  const C u = std::ldexp(static_cast<C>(draw_for<C>(n) >> (8 * sizeof(C) - digits)), -digits);
  const C low = rounded_to<C>(type, distribution.first);
  const C high = rounded_to<C>(type, distribution.second);
  const Bits below = high > 0 ? encode(type, high) - 1 : encode(type, -std::abs(high)) + 1;
  return std::min(std::fma(u, high - low, low), decode<C>(type, below));
}

template <class C>
C normal_in(const Distribution& distribution, std::uint64_t n) {
  const Bits a = draw_for<C>(n / 2 * 2);
  const Bits b = draw_for<C>(n / 2 * 2 + 1);
  C u;
  C t;
  if constexpr (sizeof(C) == 4) {
    u = std::fma(static_cast<float>(a >> 1), 0x1p-31F, 0x1p-32F);
    t = static_cast<float>(static_cast<std::int32_t>(b)) * 0x1p-32F;
  } else {
    u = (static_cast<double>(a >> 12) + 0.5) * 0x1p-52;
    t = static_cast<double>(b >> 12) * 0x1p-52 - 0.5;
  }
  const auto angle = math::sin_cos_of_turns(t);
  const C z = std::sqrt(-2 * math::log(u)) * (n % 2 == 0 ? angle.cosine : angle.sine);
  return std::fma(z, static_cast<C>(distribution.second), static_cast<C>(distribution.first));
}

bool chance(double p, std::uint64_t n) {
  return static_cast<double>(draw_for<float>(n)) < std::floor(p * 0x1p32);
}

}  // namespace

Counter philox(Counter counter, std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {high_half(second) ^ counter[1] ^ key[0], low_half(second),
               high_half(first) ^ counter[3] ^ key[1], low_half(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return counter;
}

Bits uniform_element(DType type, const Distribution& distribution, std::uint64_t n, Bits /*x*/) {
  return encode(type, type == DType::float64 ? uniform_in<double>(type, distribution, n)
                                             : uniform_in<float>(type, distribution, n));
}

Bits normal_element(DType type, const Distribution& distribution, std::uint64_t n, Bits /*x*/) {
  return encode(type, type == DType::float64 ? normal_in<double>(distribution, n)
                                             : normal_in<float>(distribution, n));
}

Bits integer_element(DType type, const Distribution& distribution, std::uint64_t n, Bits /*x*/) {
  const Bits count = Bits(distribution.high) - Bits(distribution.low);
  // w as a fraction of 128 bits, times the count, by halves.
  const __uint128_t w = count >> 32 == 0 ? draw_of(n, 2) << 64 : draw_of(n, 4);
  const __uint128_t carried = __uint128_t{static_cast<Bits>(w)} * count >> 64;
  const Bits value =
      Bits(distribution.low) + static_cast<Bits>(((w >> 64) * count + carried) >> 64);
  return value & ~Bits{0} >> (64 - 8 * size_of(type));
}

Bits bernoulli_element(DType type, const Distribution& distribution, std::uint64_t n, Bits /*x*/) {
  return encode(type, chance(distribution.p, n) ? 1 : 0);
}

Bits dropout_element(DType type, const Distribution& distribution, std::uint64_t n, Bits x) {
  if (chance(distribution.p, n)) return 0;
  const double s = 1 / (1 - distribution.p);
  return encode(type, type == DType::float64 ? decode<double>(type, x) * s
                                             : decode<float>(type, x) * static_cast<float>(s));
}

}  // namespace ulpzero::conformance
