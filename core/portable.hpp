// The only compiler-specific spellings that core/ needs: annotations, bit_cast, FMA and the like.
#pragma once

#include <cstdint>

#define ULPZERO_API __attribute__((visibility("default")))

#if defined(__CUDACC__) || defined(__HIPCC__)
#define ULPZERO_FN __attribute__((host)) __attribute__((device, always_inline)) inline
#elif defined(ULPZERO_DEVICE_SIDE) || defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
// Emulated lanes and sanitized accesses are long: forcing them inline would only slow the build.
#define ULPZERO_FN inline
#else
#define ULPZERO_FN __attribute__((always_inline)) inline
#endif

// For a rare, long path. It should take and return values: a reference puts a GPU's variable in
// memory.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define ULPZERO_RARE_FN __attribute__((host)) __attribute__((device, noinline)) inline
#else
#define ULPZERO_RARE_FN __attribute__((noinline)) inline
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define ULPZERO_KEEP_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define ULPZERO_KEEP_LOOP
#else
#define ULPZERO_KEEP_LOOP _Pragma("GCC unroll 1")
#endif

// Floating-point inline functions get a different linker name in each half of the library and in
// users' code. Otherwise the linker could pick a copy built with other flags, and change our bits.
#if defined(ULPZERO_DEVICE_SIDE)
#define ULPZERO_PRIVATE library_device
#elif defined(ULPZERO_BUILDING)
#define ULPZERO_PRIVATE library_host
#else
#define ULPZERO_PRIVATE caller
#endif

namespace ulpzero::inline ULPZERO_PRIVATE::math {

template <class To, class From>
ULPZERO_FN To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

/// a * b + c, rounded once.
ULPZERO_FN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
ULPZERO_FN double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }

/// Correctly rounded.
#if defined(__HIP_DEVICE_COMPILE__)
// Clang 15 makes the builtin one approximate instruction, whatever the flags.
ULPZERO_FN float sqrt(float x) { return ::sqrtf(x); }
ULPZERO_FN double sqrt(double x) { return ::sqrt(x); }
#else
ULPZERO_FN float sqrt(float x) { return __builtin_sqrtf(x); }
ULPZERO_FN double sqrt(double x) { return __builtin_sqrt(x); }
#endif

/// To an integer, exactly. `rint` takes ties to even.
ULPZERO_FN float floor(float x) { return __builtin_floorf(x); }
ULPZERO_FN double floor(double x) { return __builtin_floor(x); }
ULPZERO_FN float ceil(float x) { return __builtin_ceilf(x); }
ULPZERO_FN double ceil(double x) { return __builtin_ceil(x); }
ULPZERO_FN float trunc(float x) { return __builtin_truncf(x); }
ULPZERO_FN double trunc(double x) { return __builtin_trunc(x); }
ULPZERO_FN float rint(float x) { return __builtin_rintf(x); }
ULPZERO_FN double rint(double x) { return __builtin_rint(x); }

// Single instructions in place of the general forms in math/.
#if defined(__CUDA_ARCH__)
ULPZERO_FN float from_half(std::uint32_t word) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<std::uint16_t>(word)));
  return value;
}
ULPZERO_FN std::uint32_t to_half(float value) {
  std::uint16_t bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#if __CUDA_ARCH__ >= 800
ULPZERO_FN std::uint32_t to_bfloat(float value) {
  std::uint32_t bits;
  asm("cvt.rn.bf16x2.f32 %0, 0f00000000, %1;" : "=r"(bits) : "f"(value));
  return bits;
}
ULPZERO_FN float at_least(float x, float lowest) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(lowest));
  return x;
}
ULPZERO_FN float at_most(float x, float highest) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(highest));
  return x;
}
#endif
#endif

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math

namespace ulpzero::detail {

/// The upper half of the full product.
ULPZERO_FN std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
#if defined(__CUDA_ARCH__)
  return __umulhi(a, b);
#else
  return static_cast<std::uint32_t>((std::uint64_t{a} * b) >> 32);
#endif
}
ULPZERO_FN std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#if defined(__CUDA_ARCH__)
  return __umul64hi(a, b);
#else
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64);
#endif
}

}  // namespace ulpzero::detail
