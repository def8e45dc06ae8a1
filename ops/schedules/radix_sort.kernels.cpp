#include <ulpzero/ops/schedules/radix_sort.hpp>

#include <algorithm>
#include <cstdint>

#include <ulpzero/ops/schedules/radix_pass.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class Key>
ULPZERO_FN void advance(SortPass<Key>& pass) {
  pass = {pass.keys_out, pass.values_out, pass.keys_in,    pass.values_in, pass.counts,
          pass.totals,   pass.count,      pass.chunk_size, pass.chunks,    pass.shift + pass.bits,
          pass.bits};
}

template <class Key>
struct CountKernel : SortPass<Key> {
  ULPZERO_KERNEL void operator()(Team& team, Index chunk) const { this->count_digits(team, chunk); }
};

template <class Key>
struct ScanKernel : SortPass<Key> {
  ULPZERO_KERNEL void operator()(Team& team, Index digit) const { this->scan_digit(team, digit); }
};

template <class Key>
struct MoveKernel : SortPass<Key> {
  ULPZERO_KERNEL void operator()(Team& team, Index chunk) const {
    this->template move_pairs<false>(team, chunk);
  }
};

/// One team makes every pass over a short input.
template <class Key>
struct AloneKernel : SortPass<Key> {
  int passes;

  ULPZERO_KERNEL void operator()(Team& team, Index /*task*/) const {
    SortPass<Key> pass = *this;
    for (int i = 0; i < passes; ++i, advance(pass)) {
      pass.count_digits(team, 0);
      pass.template move_pairs<true>(team, 0);
    }
  }
};

template <class Key>
class Sorter {
 public:
  Sorter(const Call& call, const SortProblem& problem)
      : call_(call),
        problem_(problem),
        passes_(problem.count > 1 ? static_cast<int>(divide_up(problem.key_bits, digit_bits)) : 0),
        groups_(call.max_groups(std::min(
            {kernel_groups<CountKernel<Key>>(call), kernel_groups<ScanKernel<Key>>(call),
             kernel_groups<MoveKernel<Key>>(call), kernel_groups<AloneKernel<Key>>(call)}))) {
    while (groups_ > 1 && Pass::staging_bytes(groups_) > call.limits().team_scratch) groups_ /= 2;
    const Index tile = Pass::tile_size(groups_);
    const Index tiles = greater<Index>(divide_up(problem.count, tile), 1);
    const Index teams = tiles <= call.tuning().sort_alone_tiles
                            ? 1
                            : Index{call.limits().units} * call.tuning().sort_teams;
    // A chunk's counts have 32 bits.
    chunk_size_ = lesser(divide_up(tiles, teams), (Index{1} << 31) / tile) * tile;
    chunks_ = static_cast<int>(divide_up(problem.count, chunk_size_));
  }

  [[nodiscard]] Index scratch_bytes() const {
    return Index{chunks_ + 1} * radix * Index{sizeof(Key)};
  }

  [[nodiscard]] int sort() const {
    if (passes_ == 0) return 0;
    auto* const totals = reinterpret_cast<Key*>(problem_.scratch);
    // Equal digits for all passes: fewer bits make longer runs to write.
    Pass pass{static_cast<Key*>(problem_.keys[0]),
              static_cast<Key*>(problem_.values[0]),
              static_cast<Key*>(problem_.keys[1]),
              static_cast<Key*>(problem_.values[1]),
              totals + radix,
              totals,
              problem_.count,
              chunk_size_,
              chunks_,
              0,
              static_cast<int>(divide_up(problem_.key_bits, passes_))};
    const int staging = Pass::staging_bytes(groups_);
    const Index count = problem_.count;
    if (chunks_ == 1) {
      launch(call_, {"sort", 1, groups_, staging, count}, AloneKernel<Key>{pass, passes_});
      return passes_ % 2;
    }
    for (int i = 0; i < passes_; ++i, advance(pass)) {
      launch(call_, {"sort_count", chunks_, groups_, radix * 4, count}, CountKernel<Key>{pass});
      launch(call_,
             {"sort_scan", radix, groups_, groups_ * int{sizeof(Key)}, Index{radix} * chunks_},
             ScanKernel<Key>{pass});
      launch(call_, {"sort_move", chunks_, groups_, staging, count}, MoveKernel<Key>{pass});
    }
    return passes_ % 2;
  }

 private:
  using Pass = SortPass<Key>;

  const Call& call_;
  const SortProblem& problem_;
  int passes_;
  int groups_;
  Index chunk_size_;
  int chunks_;
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

template <>
Index SortKernels<kernel::this_side>::scratch_bytes(const Call& call, const SortProblem& problem) {
  return problem.wide ? kernel::Sorter<std::uint64_t>(call, problem).scratch_bytes()
                      : kernel::Sorter<std::uint32_t>(call, problem).scratch_bytes();
}

template <>
int SortKernels<kernel::this_side>::sort(const Call& call, const SortProblem& problem) {
  return problem.wide ? kernel::Sorter<std::uint64_t>(call, problem).sort()
                      : kernel::Sorter<std::uint32_t>(call, problem).sort();
}

}  // namespace ulpzero::detail
