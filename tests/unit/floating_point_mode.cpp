// The caller's floating-point mode changes no bit, and is as it was when the call returns.
#include <array>
#include <cfenv>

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

void check_mode(const std::fenv_t& mode) {
  std::fenv_t usual;
  std::fegetenv(&usual);
  const auto usual_probe = probe();
  for (const Values& values : {varied(), subnormal()}) {
    for (const Dims& shape : {Dims{5, 7}, Dims{40, 5001}}) {
      for (const Case& c : each_operator(shape, 1, 50, values)) {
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
