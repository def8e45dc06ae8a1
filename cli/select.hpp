#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::cli {

using Cases = std::vector<const conformance::Case*>;
using Group = std::function<bool(const conformance::Case&)>;

/// The cases, in the table's order, that each shell pattern matches in the first of `groups` where
/// it matches any. No pattern means "*". Throws std::invalid_argument, naming `what` was sought, if
/// one matches nothing.
///
/// To a pattern that starts with "founding", the founding cases of all groups answer, as
/// "founding/NAME".
Cases select(std::vector<std::string> patterns, const std::vector<Group>& groups,
             const std::string& what);

/// Those of `rows` that match some pattern. Throws as `select` does.
Cases select_among(const std::vector<std::string>& patterns, const Cases& rows,
                   const std::string& what);

/// A case to check.
struct Task {
  std::string name;
  conformance::Tier tier = conformance::Tier::quick;
  std::string recipe = {};  ///< Of a random case. The others are in the table.
};

using Tasks = std::vector<Task>;

Tasks tasks_of(const Cases& cases);

/// Those of a seed's first `count` random cases that match some pattern. Throws as `select` does.
Tasks select_random(const std::vector<std::string>& patterns, std::int64_t count,
                    std::uint64_t seed);

/// Part `number` of `count`, from 1. A case's name alone decides its part, so builds with different
/// cases agree on it.
struct Shard {
  int number = 1;
  int count = 1;

  [[nodiscard]] bool holds(const std::string& name) const;
};

}  // namespace ulpzero::cli
