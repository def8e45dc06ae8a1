// How ranks join their summaries, and learn in the same collective whether all is well.
//
// A collective must have one size on all ranks, even if they disagree about the call. So its size
// follows from earlier calls alone: it is that of the largest recent one. A message that does not
// fit sends its header ahead, and follows once the ranks are known to agree.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include <ulpzero/core/dims.hpp>
#include <ulpzero/ops/distributed/ranks.hpp>
#include <ulpzero/ops/distributed/summary.hpp>

namespace ulpzero::detail {

class Exchange {
 public:
  /// An option that must have the same bits on all ranks.
  using Option = std::pair<const char*, double>;

  Exchange(const char* op, Ranks& ranks) : op_(op), ranks_(ranks) {}

  /// Runs this rank's `work`, which fills in `summaries()`, and then joins those of all ranks. If
  /// it throws on any, or if their terms differ, all throw one error. The first work sets the
  /// terms.
  void join_all(const std::function<void()>& work);
  /// The same, but each rank gets the summaries of those before it.
  void join_before(bool reverse, const std::function<void()>& work);

  /// What the ranks must agree on, and the range that this one's summaries stand for.
  void set_terms(const Summaries& layout, const Interval& range, unsigned reduced, const Dims& kept,
                 std::initializer_list<Option> options);

  [[nodiscard]] std::byte* summaries();

 private:
  struct Header;
  friend void join_messages(const std::byte* earlier, std::byte* later);

  /// Returns whether the summaries were joined too, which they are only if `wanted`.
  bool agree(const std::function<void()>& work, bool wanted);
  [[nodiscard]] Index width() const;
  [[nodiscard]] Header header(bool loaded) const;
  std::span<std::byte> loaded_message();
  [[nodiscard]] std::string terms() const;
  /// What `root` passes as `text`.
  std::string said_by(int root, std::string text);

  const char* op_;
  Ranks& ranks_;
  Summaries layout_;
  Interval range_;
  unsigned reduced_ = 0;
  Dims kept_;
  std::vector<Option> options_;
  std::vector<std::byte> message_;
};

}  // namespace ulpzero::detail
