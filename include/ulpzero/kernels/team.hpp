// Sums and scans inside a user's own TeamPolicy kernel, with the same bits for any team size and
// vector length.
//
// Every thread of the team makes the call, with the same n, outside any nested range or `single`.
// term(i) is called once for each i in [0, n), by any thread or lane, and returns a float, a double
// or a Kokkos::Array of either. A call needs no scratch from the policy, and ends with a barrier.
#pragma once

#include <type_traits>

#include <ulpzero/kernels/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE {
namespace user {

/// Calls use(team, tile, fill).
template <class Member, class F, class Use>
ULPZERO_FN void with_team_tile(const Member& member, const F& term, const Use& use) {
  using Term = Terms<std::remove_cvref_t<decltype(term(Index{}))>>;
  using V = typename Term::Value;
  using Shared = Tile<V, TileShape<is_gpu<typename Member::execution_space>, sizeof(V), 16>>;
  with_shared<Shared>(member, [&](const auto& team, Shared& tile) {
    use(team, tile, [&](Index first, int count) {
      team.each(count, [&](int i) { tile.at(i) = Term::value(term(first + i)); });
    });
  });
}

}  // namespace user

/// The bits of `sum` over the terms, in every thread and lane. It is +0 unless n is positive.
template <class Member, class F>
ULPZERO_FN auto team_sum(const Member& member, std::int64_t n, const F& term) {
  std::remove_cvref_t<decltype(term(n))> total;
  user::with_team_tile(member, term, [&](const auto& team, auto& tile, const auto& fill) {
    total = user::Terms<decltype(total)>::result(
        tile.sum(team, 0, detail::greater<std::int64_t>(n, 0), fill));
  });
  return total;
}

/// Calls use(i, prefix) once for each i, with the bits of `cumulative_sum` over the terms. It comes
/// after term(i), so it may overwrite what only that reads.
template <class Member, class F, class Use>
ULPZERO_FN void team_scan(const Member& member, std::int64_t n, const F& term, const Use& use,
                          PrefixOptions options = {}) {
  using Term = user::Terms<std::remove_cvref_t<decltype(term(n))>>;
  user::with_team_tile(member, term, [&](const auto& team, auto& tile, const auto& fill) {
    const auto emit = [&](std::int64_t first, int count) {
      team.each(count, [&](int i) { use(first + i, Term::result(tile.at(i))); });
    };
    tile.scan(team, 0, n, n, options, fill, emit);
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE
