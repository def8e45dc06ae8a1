#pragma once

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

}  // namespace ulpzero::cli
