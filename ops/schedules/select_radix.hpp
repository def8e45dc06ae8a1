// A step of a selection for any k: RadixSelection. Counts of digits close in on the k-th key, and
// the winners are then written in order of position.
//
// A team that has a row to itself does all that in one launch. If rows are too few they are cut
// into chunks, and each stage is a launch whose teams add up their counts in memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/select_radix_kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The launches of a step over `rows` rows of `count` candidates.
template <class T>
class RadixSelection {
 public:
  RadixSelection(const Call& call, Index rows, Index count) : rows_(rows), count_(count) {
    constexpr int batch = Sizes::batch * lane_count;
    const Index to_fill = lesser(divide_up(count, batch), divide_up(call.busy_groups(), rows));
    groups_ = static_cast<int>(std::clamp<Index>(greater(to_fill, count / (batch * Sizes::batches)),
                                                 1, call.max_groups(kernel_groups<Kernel>(call))));
    Index chunks = count <= Sizes::alone ? 1 : greater<Index>(call.limits().units / rows, 1);
    chunks = greater(chunks, divide_up(count, Index{1} << 30));  // A team counts in 32 bits.
    const Index share = round_up(divide_up(count, chunks * groups_), batch);
    const int bits =
        std::clamp(log2_up(count / Sizes::per_counter), Sizes::fewest_bits, Sizes::most_bits);
    cut_ = {Divider(divide_up(count, share * groups_)), static_cast<int>(share), bits,
            static_cast<int>(divide_up(8 * sizeof(T), bits))};
    if (cut_.chunks.divisor() > 1) words_ = rows * cut_.passes * Kernel::total_words(cut_);
  }

  [[nodiscard]] Index scratch_bytes() const {
    return words_ == 0 ? 0 : words_ * 8 + tasks() * groups_ * Index{sizeof(Tally)};
  }

  void run(const Call& call, const Loops& rows, const Candidates<T>& candidates,
           const Winners<T>& winners, std::byte* scratch) const {
    auto* const totals = reinterpret_cast<std::uint64_t*>(scratch);
    const auto team_scratch = static_cast<int>(sizeof(typename Kernel::Shared) + (4U << cut_.bits));
    const bool packed = has_packed_runs(candidates.data, rows, candidates.step, Sizes::batch);
    const auto run_stage = [&](const char* phase, int stage) {
      launch(call, {phase, tasks(), groups_, team_scratch, rows_ * count_},
             Kernel{candidates, winners, cut_, packed, stage, totals,
                    reinterpret_cast<Tally*>(totals + words_), Walk<step_operands>(rows)});
    };
    if (words_ != 0) {
      run_fill(call, Tensor(totals, DType::int64, {words_}), 0);
      for (int pass = 0; pass < cut_.passes; ++pass) run_stage("count", pass);
      run_stage("tally", cut_.passes);
    }
    run_stage("select", cut_.passes + 1);
  }

 private:
  using Kernel = RadixSelectKernel<T>;
  using Sizes = shapes::Select::Radix;
  using Tally = typename Kernel::Tally;

  [[nodiscard]] Index tasks() const { return rows_ * cut_.chunks.divisor(); }

  Index rows_;
  Index count_;
  int groups_;
  RadixCut cut_;
  Index words_ = 0;  ///< Of the totals, if rows are cut.
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
