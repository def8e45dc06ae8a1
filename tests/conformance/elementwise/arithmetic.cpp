// The formulas of ops/elementwise/arithmetic.hpp that need nothing from core/math.
#include <ulpzero/ops/elementwise/arithmetic.hpp>

#include <cmath>

#include <ulpzero/tests/conformance/elementwise/formulas.hpp>
#include <ulpzero/tests/conformance/elementwise/operator.hpp>

namespace ulpzero::conformance {
namespace {

using Int = std::int64_t;

/// Whether C's remainder, which has the sign of x, is one divisor short of Python's.
template <class T>
bool overshot(T rest, T y) {
  return rest != 0 && (rest < 0) != (y < 0);
}

template <class T>
T floating_remainder(T x, T y) {
  const T rest = std::fmod(x, y);
  if (rest == 0) return std::copysign(T{0}, y);
  return overshot(rest, y) ? rest + y : rest;
}

/// NumPy's formula.
template <class T>
T floating_quotient(T x, T y) {
  if (y == 0) return x / y;
  const T rest = std::fmod(x, y);
  const T nearly = (x - rest) / y - (overshot(rest, y) ? 1 : 0);
  if (nearly == 0) return std::copysign(T{0}, x / y);
  const T below = std::floor(nearly);
  return nearly - below > T{0.5} ? below + 1 : below;
}

Int integer_remainder(Int x, Int y) {
  if (y == 0 || y == -1) return 0;
  return x % y + (overshot(x % y, y) ? y : 0);
}

Bits integer_quotient(Int x, Int y) {
  if (y == 0) return 0;
  return y == -1 ? -Bits(x) : Bits(x / y - (overshot(x % y, y) ? 1 : 0));
}

Bits next_after(DType type, Bits from, Bits toward, Bits /*unused*/) {
  const auto x = decode<double>(type, from);
  const auto y = decode<double>(type, toward);
  if (std::isnan(x) || std::isnan(y)) return encode(type, x + y);
  if (x == y) return toward;
  if (x == 0) return encode(type, std::copysign(0.0, y)) + 1;
  return (x < y) == (x > 0) ? from + 1 : from - 1;
}

void run_clip(Executor exec, const Arguments& x, const Tensor& out) {
  clip(exec, *x[0]->tensor(), out, {.min = x[1], .max = x[2]});
}

void run_fma(Executor exec, const Arguments& x, const Tensor& out) {
  fma(exec, *x[0], *x[1], *x[2], out);
}

}  // namespace

void add_arithmetic(Operators& all) {
  all.emplace_back("add", add)
      .floats([](auto x, auto y) { return x + y; })
      .integers([](Int x, Int y) { return Bits(x) + Bits(y); });
  all.emplace_back("subtract", subtract)
      .floats([](auto x, auto y) { return x - y; })
      .integers([](Int x, Int y) { return Bits(x) - Bits(y); });
  all.emplace_back("multiply", multiply)
      .floats([](auto x, auto y) { return x * y; })
      .integers([](Int x, Int y) { return Bits(x) * Bits(y); });
  all.emplace_back("floor_divide", floor_divide)
      .floats([](auto x, auto y) { return floating_quotient(x, y); })
      .integers([](Int x, Int y) { return integer_quotient(x, y); })
      .on_integers(normal(), uniform(1, 1000));
  all.emplace_back("remainder", remainder)
      .floats([](auto x, auto y) { return floating_remainder(x, y); })
      .integers([](Int x, Int y) { return integer_remainder(x, y); })
      .on_integers(normal(), uniform(1, 1000));

  const auto same = [](auto x) { return x; };
  all.emplace_back("negative", negative).floats([](auto x) { return -x; }).integers([](Int x) {
    return -Bits(x);
  });
  all.emplace_back("positive", positive).numbers(same);
  all.emplace_back("abs", abs).floats([](auto x) { return std::abs(x); }).integers([](Int x) {
    return x < 0 ? -Bits(x) : Bits(x);
  });
  all.emplace_back("square", square).floats([](auto x) { return x * x; }).integers([](Int x) {
    return Bits(x) * Bits(x);
  });
  all.emplace_back("sign", sign).numbers([](auto x) {
    return std::isnan(x) ? x : static_cast<decltype(x)>((x > 0) - (x < 0));
  });
  all.emplace_back("ceil", ceil).floats([](auto x) { return std::ceil(x); }).integers(same);
  all.emplace_back("floor", floor).floats([](auto x) { return std::floor(x); }).integers(same);
  all.emplace_back("trunc", trunc).floats([](auto x) { return std::trunc(x); }).integers(same);
  all.emplace_back("round", round).floats([](auto x) { return std::nearbyint(x); }).integers(same);

  all.emplace_back("maximum", maximum)
      .numbers([](auto x, auto y) { return larger(x, y); })
      .and_bool();
  all.emplace_back("minimum", minimum)
      .numbers([](auto x, auto y) { return smaller(x, y); })
      .and_bool();
  all.emplace_back("clip", 3, run_clip)
      .numbers([](auto x, auto low, auto high) { return smaller(larger(x, low), high); })
      .and_bool();

  all.emplace_back("divide", divide).floats([](auto x, auto y) { return x / y; });
  all.emplace_back("reciprocal", reciprocal).floats([](auto x) { return 1 / x; });
  all.emplace_back("sqrt", sqrt).floats([](auto x) { return std::sqrt(x); }).on(between(0, 100));
  all.emplace_back("copysign", copysign).floats([](auto x, auto y) { return std::copysign(x, y); });
  all.emplace_back("nextafter", nextafter).on_bits(next_after);
  all.emplace_back("fma", 3, run_fma).floats([](auto x, auto y, auto z) {
    return std::fma(x, y, z);
  });
}

}  // namespace ulpzero::conformance
