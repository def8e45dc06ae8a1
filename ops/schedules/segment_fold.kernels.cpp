#include <ulpzero/ops/schedules/segment_fold.hpp>

#include <limits>
#include <type_traits>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/segment_launch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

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

template <class Use>
void with_program(const SegmentFoldProblem& problem, const Use& use) {
  if (problem.folding == Folding::min || problem.folding == Folding::max) {
    return with_width(problem.dtype, [&](auto type) {
      use(SegmentExtremes<TypeIn<decltype(type)>>(problem.dtype, problem.folding == Folding::min));
    });
  }
  with_type(problem.dtype, [&](auto type) {
    use(SegmentSums<TypeIn<decltype(type)>>{problem.folding == Folding::mean});
  });
}

}  // namespace

Index segment_fold_scratch(const Call& call, const SegmentFoldProblem& problem) {
  Index bytes = 0;
  with_program(problem, [&]<class Program>(const Program& /*program*/) {
    bytes = SegmentLaunch<Program>(call, problem).scratch_bytes();
  });
  return bytes;
}

void fold_segments(const Call& call, const SegmentFoldProblem& problem, std::byte* scratch) {
  with_program(problem, [&]<class Program>(const Program& program) {
    SegmentLaunch<Program>(call, problem).run(program, scratch);
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
