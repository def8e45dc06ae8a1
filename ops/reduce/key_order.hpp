#pragma once

#include <limits>
#include <type_traits>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Maps elements to signed keys of which the wanted extreme is the largest. It works on bits, so
/// one kernel serves every type of a width, and minimum as well as maximum.
template <class T>
class KeyOrder {
 public:
  using Key = std::make_signed_t<Word<T>>;
  using Keys = Lanes<Key>;
  using Words = Lanes<Word<T>>;

  KeyOrder() = default;
  /// With `one_zero`, -0 equals +0; else it comes below.
  KeyOrder(DType type, Extreme which, bool one_zero) {
    const Format format = format_of(type);
    const bool least = which == Extreme::min || which == Extreme::min_magnitude;
    const bool is_signed = which == Extreme::min || which == Extreme::max;
    magnitude_ = static_cast<Key>(~format.sign);
    sign_ = is_signed ? static_cast<Key>(format.sign) : 0;
    upright_ = !least ? 0 : sign_ != 0 ? sign_ : 1;
    mirror_ = one_zero && is_floating(type) ? 0 : -1;
    infinity_ = is_floating(type) ? static_cast<Key>(format.infinity) : top;
    nan_ = static_cast<Key>(format.nan);
  }

  [[nodiscard]] ULPZERO_KERNEL Keys key(const Words& word) const {
    const Keys bits = reinterpret<Key>(word);
    const Keys magnitude = bits & magnitude_;
    const Keys key = select((bits & sign_) == upright_, magnitude, mirror_ - magnitude);
    return select(magnitude > infinity_, Keys(top), key);
  }

  /// The inverse of `key`, if the zeros were kept apart.
  [[nodiscard]] ULPZERO_KERNEL Words element(const Keys& key) const {
    const Keys mirrored = mirror_ - key;
    if (nan_ == 0) return reinterpret<Word<T>>(upright_ == 0 ? key : mirrored);
    const Keys bits = select(key < 0, mirrored | (~upright_ & sign_), key | (upright_ & sign_));
    return reinterpret<Word<T>>(select(key == top, Keys(nan_), bits));
  }

 private:
  static constexpr Key top = std::numeric_limits<Key>::max();

  // An integer counts as all magnitude and no sign. An element whose sign is not `upright_` has its
  // magnitude taken from `mirror_`, which reverses the order.
  Key magnitude_ = 0;
  Key sign_ = 0;
  Key upright_ = 0;
  Key mirror_ = 0;
  Key infinity_ = 0;
  Key nan_ = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
