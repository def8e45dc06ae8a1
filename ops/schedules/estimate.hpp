// How long a GPU takes over one cut of a problem, and the choice of the cheapest cut.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <type_traits>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/backends/costs.hpp>
#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {

inline double real(Index count) { return static_cast<double>(count); }

/// One launch over so few elements takes no longer than the host does to queue it.
inline constexpr Index too_few_to_search = 4096;

/// One side of a box of elements.
struct Edge {
  Index count = 1;
  Index stride = 0;
};

/// About how many aligned pieces of `piece_bytes` hold such a box.
double pieces_touched(std::array<Edge, 3> box, int element_bytes, int piece_bytes);

/// What a cut asks of the device, over all its launches.
struct Estimate {
  int launches = 1;
  Index teams = 1;  ///< In one launch.
  int team_groups = 1;
  double instructions = 0;
  double cache_cycles = 0;
  double memory_bytes = 0;
  double waits = 0;  ///< The cycles in which one team waits for memory or for its own groups.

  /// How many times over the teams fill the device; at least 1.
  [[nodiscard]] double waves(const Call& call) const;
  [[nodiscard]] double cycles(const Call& call) const;
};

/// Finds the cheapest choice, if any beats the usual one by the margin.
template <class Choice>
class Contest {
 public:
  explicit Contest(double usual_cycles) : to_beat_(usual_cycles / cost_table().margin) {}

  /// False once nothing can do better.
  [[nodiscard]] bool open() const { return to_beat_ > cost_table().host_launch; }

  void enter(const Choice& choice, double cycles) {
    if (cycles >= to_beat_) return;
    to_beat_ = cycles;
    winner_ = choice;
    won_ = true;
  }

  [[nodiscard]] std::optional<Choice> winner() const {
    return won_ ? std::optional(winner_) : std::nullopt;
  }

 private:
  double to_beat_;
  Choice winner_ = {};
  bool won_ = false;
};

/// A hash of all that a search depends on. It starts with the call's limits and the tables.
class SearchKey {
 public:
  explicit SearchKey(const Call& call);
  SearchKey& add(std::initializer_list<Index> numbers);
  SearchKey& add(const Loops& loops);
  [[nodiscard]] std::size_t hash() const { return hash_; }

 private:
  void add_bytes(const void* data, std::size_t size);

  std::size_t hash_ = 0;
};

/// The result of `search()`, which takes longer than a launch and so is kept for this thread's
/// later calls. The key must leave nothing out: a call may plan twice, and lease for the first.
template <class Search>
auto remembered(const SearchKey& key, const Search& search) {
  struct Entry {
    std::size_t hash = 0;
    std::invoke_result_t<Search> result;
  };
  thread_local std::array<Entry, 256> entries;
  Entry& entry = entries[key.hash() % entries.size()];
  if (entry.hash != key.hash()) entry = {key.hash(), search()};
  return entry.result;
}

}  // namespace ulpzero::detail
