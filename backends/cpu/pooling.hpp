// The CPU's sizes and primitives for what gpu/pooling.hpp describes.
#pragma once

#include <type_traits>
#include <utility>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

struct Pooling {
  static constexpr int run = 256;
  static constexpr int levels = 20;
  static constexpr int packed(int /*bytes*/) { return lane_count; }
  static constexpr int strided(int /*bytes*/) { return lane_count; }
  static constexpr int batch(int /*planes*/) { return 1; }

  static constexpr int patch = 1024;  ///< The places of a tensor that a thread stages at a time.
  static constexpr int patch_width = 128;

  static constexpr int whole_image = 32;
  static constexpr int long_window = 256;
};

}  // namespace shapes

template <class C, class Get, int... i>
ULPZERO_FN Simd<C> make_pack(const Get& get, std::integer_sequence<int, i...> /*lanes*/) {
  Simd<C> values;
  ULPZERO_UNROLL
  for (int p = 0; p < values.parts; ++p) values.part[p] = Register<C>{get(p * values.width + i)...};
  return values;
}

template <class C, int pack, class Get>
ULPZERO_FN PackOf<C, pack> make_pack(const Get& get) {
  if constexpr (pack == 1) {
    return get(0);
  } else {
    return make_pack<C>(get, std::make_integer_sequence<int, Simd<C>::width>());
  }
}

template <class V>
ULPZERO_FN ScalarOf<V> value_in(const V& values, [[maybe_unused]] int i) {
  if constexpr (Arithmetic<V>) {
    return values;
  } else {
    return values.lane(i);
  }
}

/// Between `count` places of some planes, and a buffer that has a register for each place.
template <bool loading, class S>
ULPZERO_FN void stage_planes(std::bool_constant<loading> /*way*/, S* buffer, S* data, Index step,
                             Index plane_stride, int count, int planes) {
  using Buffer = std::conditional_t<loading, S, const S>;
  using Data = std::conditional_t<loading, const S, S>;
  stage<loading, Buffer, Data>(buffer, data, step, plane_stride, 0, count, planes);
}

template <class V>
ULPZERO_FN bool all_zero(const V& values) {
  return !any(values != 0);
}

template <class F, class... V>
ULPZERO_FN auto zip_values(const F& f, const V&... values) {
  return f(values...);
}

template <class V>
ULPZERO_FN V larger_or_nan(const V& a, const V& b) {
  // Where a is a NaN, `larger` gives its second argument.
  return select(is_nan(b), b, larger(b, a));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
