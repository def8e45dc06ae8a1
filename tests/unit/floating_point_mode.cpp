// The caller's floating-point mode changes no bit, and is as it was when the call returns.
#include <array>
#include <cfenv>
#include <cmath>

#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>
#include <ulpzero/tests/conformance/movement/movement.hpp>
#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

/// What arithmetic in this thread does with a subnormal, and with 1 + 3/4 ULP of both signs.
[[gnu::noinline]] std::array<Bits, 3> probe() {
  const volatile double tiny = 0x1p-1040;
  const volatile double part = 0x3p-54;
  return {math::bit_cast<Bits>(tiny * 0.5), math::bit_cast<Bits>(1 + part),
          math::bit_cast<Bits>(-1 - part)};
}

/// The control register's field has one of these names in glibc.
template <class Environment>
bool ask_for_flush_to_zero(Environment& environment) {
  if constexpr (requires { environment.__mxcsr; }) {
    environment.__mxcsr |= 0x8040;
    return true;
  } else if constexpr (requires { environment.__fpcr; }) {
    environment.__fpcr |= 1U << 24;
    return true;
  }
  return false;
}

void set_in_every_thread(const std::fenv_t& environment) {
#pragma omp parallel
  std::fesetenv(&environment);
}

std::vector<Case> cases_that_round() {
  std::vector<Case> cases;
  for (const Values& values : {varied(), subnormal()}) {
    for (const std::vector<Case>& some :
         {each_operator({5, 7}, 1, 50, values), each_operator({40, 5001}, 1, 50, values),
          each_mapping({9, 31}, values), each_layer({9, 31}, values),
          each_irregular({9, 31}, 7, values)}) {
      cases.insert(cases.end(), some.begin(), some.end());
    }
    cases.push_back(plain_case({"multiply", f32, {40, 5001}, {}, {}, values}, 0));
  }
  // The host converts these scalars, and each mode would round one of them another way.
  for (const DType type : floating_dtypes) {
    if (!is_built(type)) continue;
    for (const double number : {0.1, -0.1, 0.7, 1e-40}) {
      cases.push_back(elementwise({"multiply", type, {99}}, {{}, {.scalar = number}}));
      cases.push_back(filling(type, {9}, number));
      cases.push_back(counting(type, {99}, number, number));
      cases.push_back(padding({"pad", type, {9}}, PadMode::constant, {1}, {1}, number));
      cases.push_back(drawing({"random_uniform", type, {99}}, {number, 3.3}));
      cases.push_back(drawing({"random_normal", type, {99}}, {number, 3.3}));
      cases.push_back(drawing({"dropout", type, {99}}, {.p = std::abs(number)}));
    }
  }
  return cases;
}

void check_mode(const std::fenv_t& mode) {
  static const std::vector<Case> cases = cases_that_round();
  std::fenv_t usual;
  std::fegetenv(&usual);
  const auto usual_probe = probe();
  for (const Case& c : cases) {
    CAPTURE(c.name);
    for (const Executor exec : executors()) {
      const Instance instance(exec, c);
      set_in_every_thread(mode);
      const auto before = probe();
      instance.run();
      int changed = 0;
#pragma omp parallel reduction(+ : changed)
      changed += probe() == before ? 0 : 1;
      set_in_every_thread(usual);
      CHECK(before != usual_probe);
      CHECK(changed == 0);
      CHECK(instance.digest() == digest_of_run(exec, c));
    }
  }
}

TEST_CASE("the caller's rounding mode" * needs_float32) {
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    CAPTURE(rounding);
    std::fenv_t mode;
    std::fesetround(rounding);
    std::fegetenv(&mode);
    std::fesetround(FE_TONEAREST);
    check_mode(mode);
  }
}

TEST_CASE("the caller's flush-to-zero" * needs_float32) {
  std::fenv_t mode;
  std::fegetenv(&mode);
  if (!ask_for_flush_to_zero(mode)) {
    MESSAGE("not tested: this C library's fenv_t is not known");
    return;
  }
  check_mode(mode);
}

}  // namespace
}  // namespace ulpzero::conformance
