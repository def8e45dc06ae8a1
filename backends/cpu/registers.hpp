#pragma once

namespace ulpzero::detail {

/// The size of a SIMD register of the target that the host kernels are built for.
#if defined(__AVX512F__)
inline constexpr int register_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int register_bytes = 32;
#else
inline constexpr int register_bytes = 16;
#endif

}  // namespace ulpzero::detail
