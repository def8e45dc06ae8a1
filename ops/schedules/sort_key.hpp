// The order of sorts and selections, as unsigned keys.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/core/formats.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Maps an element's bits, extended with zeros, to a key of as many bits. An element goes before
/// another exactly if its key is less. All NaNs share a key, above that of +inf, and so do the two
/// zeros, so an element cannot be had back from its key.
///
/// W is std::uint64_t for types of 8 bytes, and std::uint32_t for the others. In a wider word than
/// that, the bits above the key are unspecified.
template <class W>
class SortKey {
 public:
  /// Leaves unsigned words as they are.
  SortKey() = default;

  SortKey(DType type, bool descending) {
    const W ones = ~W{0} >> (8 * (static_cast<int>(sizeof(W)) - size_of(type)));
    const Format format = format_of(type);
    sign_ = static_cast<W>(format.sign);
    infinity_ = is_floating(type) ? static_cast<W>(format.infinity) : ones;
    zero_ = is_floating(type) ? infinity_ : size_of(type) == 1 ? 0 : ones / 2 + 1;
    nan_ = ones;
    flip_ = descending ? ones : 0;
  }

  /// V is W or Lanes<W>.
  template <class V>
  [[nodiscard]] ULPZERO_KERNEL V operator()(const V& word) const {
    const V magnitude = word & V(~sign_);
    const V key = select(magnitude == word, V(zero_) + magnitude, V(zero_) - magnitude);
    return select(magnitude > V(infinity_), V(nan_), key) ^ V(flip_);
  }

  /// The bits of an element whose key is all ones, and which so goes after or beside any other.
  [[nodiscard]] ULPZERO_KERNEL W last() const {
    if (sign_ != 0) return flip_ != 0 ? sign_ | infinity_ : nan_;
    return flip_ != 0 ? zero_ : zero_ ^ nan_;
  }

 private:
  // An integer counts as all magnitude and no sign.
  W sign_ = 0;
  W zero_ = 0;  ///< The key of 0, before the flip.
  W infinity_ = ~W{0};
  W nan_ = ~W{0};
  W flip_ = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
