// The program for minima and maxima, and the choice between it and sums. See segment_program.hpp.
#pragma once

#include <limits>
#include <type_traits>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/segment_program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Terms are signed keys of which the wanted extreme is the largest, so one program serves the
/// minimum and the maximum of every type of a width.
template <class Bits>
class SegmentExtremes {
 public:
  using Input = Bits;
  using Key = std::make_signed_t<Word<Bits>>;
  using Fold = Largest<Key>;
  static constexpr bool plain = false;
  static constexpr bool may_widen = false;
  static constexpr bool weighted = false;

  SegmentExtremes() = default;
  SegmentExtremes(DType type, bool least)
      : sign_(static_cast<Key>(format_of(type).sign)), reversed_(least ? -1 : 0) {
    if (is_floating(type)) {
      infinity_ = static_cast<Key>(format_of(type).infinity);
      nan_ = static_cast<Key>(format_of(type).nan);
      none_ = ~infinity_;
    } else {
      nan_ = top ^ reversed_;
      if (sizeof(Bits) == 1) none_ = !least ? 0 : type == DType::boolean ? ~1 : ~0xFF;
    }
  }

  template <class Words>
  [[nodiscard]] ULPZERO_KERNEL auto term(const Words& words) const {
    const auto bits = reinterpret<Key>(words);
    const auto magnitude = bits & ~sign_;
    const auto key = select((bits & sign_) == 0, magnitude, ~magnitude) ^ reversed_;
    return select(magnitude > infinity_, decltype(key)(top), key);
  }
  template <class Keys>
  [[nodiscard]] ULPZERO_KERNEL auto result(const Keys& keys, Index /*count*/) const {
    const Keys upright = keys ^ reversed_;
    const Keys bits = sign_ == 0 ? upright : select(upright < 0, ~upright | sign_, upright);
    return reinterpret<Word<Bits>>(select(keys == top, Keys(nan_), bits));
  }
  [[nodiscard]] ULPZERO_KERNEL Key none() const { return none_; }

 private:
  static constexpr Key top = std::numeric_limits<Key>::max();

  Key sign_ = 0;  // An integer counts as all magnitude.
  Key reversed_ = 0;
  Key infinity_ = top;
  Key nan_ = 0;  // The element whose key is `top`.
  Key none_ = Fold::identity;
};

/// Calls use(program) with the one that folds this type so.
template <class Use>
void with_program(DType dtype, Folding folding, const Use& use) {
  if (folding == Folding::min || folding == Folding::max) {
    return with_width(dtype, [&](auto type) {
      use(SegmentExtremes<TypeIn<decltype(type)>>(dtype, folding == Folding::min));
    });
  }
  with_type(dtype,
            [&](auto type) { use(SegmentSums<TypeIn<decltype(type)>>{folding == Folding::mean}); });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
