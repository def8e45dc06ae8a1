// Deals the tasks of one launch out to CPU threads, a contiguous piece at a time.
#pragma once

#include <atomic>

#include <ulpzero/backends/cpu/float_mode.hpp>
#include <ulpzero/backends/queue.hpp>

namespace ulpzero::detail {

/// The pieces lie in piles. Each worker starts on its own, which keeps memory local, and then helps
/// with the others. None waits for another.
class Dealer {
 public:
  Dealer(TaskRange body, const void* kernel, Index tasks, Index pieces, Index workers)
      : body_(body),
        kernel_(kernel),
        tasks_(tasks),
        pieces_(pieces),
        workers_(workers),
        piles_(lesser(workers, Index{most_piles})) {}

  void work(Index worker) {
    const Index own = worker * piles_ / workers_;
    for (Index i = own; i < own + piles_; ++i) empty(i % piles_);
  }

 private:
  static constexpr int most_piles = 64;
  struct alignas(64) Taken {
    std::atomic<Index> count = 0;
  };

  /// Where a part starts, of a whole that is cut as evenly as it can be.
  static Index start(Index whole, Index parts, Index part) {
    return part * (whole / parts) + lesser(part, whole % parts);
  }

  void empty(Index pile) {
    const Index first = start(pieces_, piles_, pile);
    const Index size = start(pieces_, piles_, pile + 1) - first;
    std::atomic<Index>& taken = taken_[pile].count;
    // Looking first leaves the line of an empty pile shared.
    while (taken.load(std::memory_order_relaxed) < size) {
      const Index piece = first + taken.fetch_add(1, std::memory_order_relaxed);
      if (piece >= first + size) return;
      run_in_standard_mode(body_, kernel_, start(tasks_, pieces_, piece),
                           start(tasks_, pieces_, piece + 1));
    }
  }

  TaskRange body_;
  const void* kernel_;
  Index tasks_;
  Index pieces_;
  Index workers_;
  Index piles_;
  Taken taken_[most_piles];
};

}  // namespace ulpzero::detail
