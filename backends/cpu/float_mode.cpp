#include <ulpzero/backends/cpu/float_mode.hpp>

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace ulpzero::detail {

[[gnu::noinline]] void run_in_standard_mode(TaskRange body, const void* kernel, Index first,
                                            Index last) {
#if defined(__x86_64__)
  constexpr unsigned all_traps_masked = 0x1F80;
  const unsigned callers = _mm_getcsr();
  _mm_setcsr(all_traps_masked);
  body(kernel, first, last);
  _mm_sfence();  // Nothing else is promised to order streamed stores.
  _mm_setcsr(callers);
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  std::uint64_t status = 0;
  asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status) : : "memory");
  asm volatile("msr fpcr, xzr" : : : "memory");
  body(kernel, first, last);
  asm volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(control), "r"(status) : "memory");
#else
  std::fenv_t callers;
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  body(kernel, first, last);
  std::fesetenv(&callers);
#endif
}

}  // namespace ulpzero::detail
