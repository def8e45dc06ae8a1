// The sizes and primitives of pooling on a GPU, real or emulated.
#pragma once

#include <type_traits>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

struct Pooling {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int run = 8;      ///< The most items that a lane takes in turn.
  static constexpr int levels = 12;  ///< A lane with several planes sums up to 2^this terms.
  /// The planes that a lane takes together, if they are next to each other and if they are not.
  static constexpr int packed(int bytes) { return 16 / bytes; }
  static constexpr int strided(int bytes) { return bytes == 8 ? 4 : 8; }
  /// The elements of a window that a lane of so many planes has in flight.
  static constexpr int batch(int planes) { return planes == 1 ? 4 : 2; }

  static constexpr int whole_image = 32;  ///< See pool_as_rows.
  static constexpr int long_window = 256;
};

}  // namespace shapes

/// The pack of get(0), get(1), ...
template <class C, int pack, class Get>
ULPZERO_KERNEL PackOf<C, pack> make_pack(const Get& get) {
  PackOf<C, pack> values;
  ULPZERO_UNROLL
  for (int i = 0; i < pack; ++i) values.value[i] = get(i);
  return values;
}

template <class C, int pack>
ULPZERO_KERNEL C value_in(const PackOf<C, pack>& values, int i) {
  return values.value[i];
}

// For patches, which only the CPU takes.
template <class... Arguments>
void stage_planes(Arguments... arguments) = delete;
template <class V>
bool all_zero(const V& values) = delete;

/// `each_value` for several packs. f is written for scalars and for lanes.
template <class F, int pack, class... C>
ULPZERO_KERNEL auto zip_values(const F& f, const PackOf<C, pack>&... values) {
  PackOf<decltype(f(C{}...)), pack> results;
  ULPZERO_UNROLL
  for (int i = 0; i < pack; ++i) results.value[i] = f(values.value[i]...);
  return results;
}

/// The larger of two, or a NaN if either is one. A zero may have either sign.
template <class C>
ULPZERO_KERNEL C larger_or_nan(C a, C b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<C, float>) return at_least(a, b);
#endif
  return b > a || is_nan(b) ? b : a;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
