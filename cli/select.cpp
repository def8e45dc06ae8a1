#include <ulpzero/cli/select.hpp>

#include <fnmatch.h>

#include <set>
#include <stdexcept>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::cli {
namespace {

Cases matching(const std::string& pattern, const std::vector<Group>& groups,
               const std::string& what) {
  const bool founding = pattern.starts_with("founding");
  Cases cases;
  for (const Group& group : groups) {
    for (const conformance::Case& c : conformance::table()) {
      const std::string name = founding && c.founding ? "founding/" + c.name : c.name;
      if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0 && group(c)) cases.push_back(&c);
    }
    if (!cases.empty() && !founding) break;
  }
  if (!cases.empty()) return cases;
  throw std::invalid_argument("'" + pattern + "' matches no " + what +
                              ". A filter matches whole names, as in 'sum/*'; --list prints them");
}

}  // namespace

Cases select(std::vector<std::string> patterns, const std::vector<Group>& groups,
             const std::string& what) {
  if (patterns.empty()) patterns = {"*"};
  std::set<const conformance::Case*> chosen;
  for (const std::string& pattern : patterns) {
    const Cases cases = matching(pattern, groups, what);
    chosen.insert(cases.begin(), cases.end());
  }
  Cases cases;
  for (const conformance::Case& c : conformance::table()) {
    if (chosen.contains(&c)) cases.push_back(&c);
  }
  return cases;
}

}  // namespace ulpzero::cli
