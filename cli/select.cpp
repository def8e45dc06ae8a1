#include <ulpzero/cli/select.hpp>

#include <fnmatch.h>
#include <xxhash.h>

#include <set>
#include <stdexcept>

#include <ulpzero/tests/conformance/drawn/drawn.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::cli {
namespace {

[[noreturn]] void refuse(const std::string& pattern, const std::string& what) {
  throw std::invalid_argument("'" + pattern + "' matches no " + what +
                              ". A filter matches whole names, as in 'sum/*'; --list prints them");
}

Cases matching(const std::string& pattern, const std::vector<Group>& groups,
               const std::string& what) {
  const bool founding = pattern.starts_with("founding");
  // Comparing this first keeps a list of thousands of names quick.
  const std::string start = founding ? "" : pattern.substr(0, pattern.find_first_of("*?[\\"));
  Cases cases;
  for (const Group& group : groups) {
    for (const conformance::Case& c : conformance::table()) {
      if (!c.name.starts_with(start)) continue;
      const std::string name = founding && c.founding ? "founding/" + c.name : c.name;
      if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0 && group(c)) cases.push_back(&c);
    }
    if (!cases.empty() && !founding) break;
  }
  if (!cases.empty()) return cases;
  refuse(pattern, what);
}

/// Passes the names that match some pattern, or all if there is none.
class Sieve {
 public:
  explicit Sieve(const std::vector<std::string>& patterns)
      : patterns_(patterns), unused_(patterns.begin(), patterns.end()) {}

  bool passes(const std::string& name) {
    bool wanted = patterns_.empty();
    for (const std::string& pattern : patterns_) {
      if (fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
      wanted = true;
      unused_.erase(pattern);
    }
    return wanted;
  }

  void require_all_used(const std::string& what) const {
    if (!unused_.empty()) refuse(*unused_.begin(), what);
  }

 private:
  std::vector<std::string> patterns_;
  std::set<std::string> unused_;
};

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

Cases select_among(const std::vector<std::string>& patterns, const Cases& rows,
                   const std::string& what) {
  Sieve sieve(patterns);
  Cases cases;
  for (const conformance::Case* c : rows) {
    if (sieve.passes(c->name)) cases.push_back(c);
  }
  sieve.require_all_used(what);
  return cases;
}

Tasks tasks_of(const Cases& cases) {
  Tasks tasks;
  for (const conformance::Case* c : cases) tasks.push_back({c->name, c->tier()});
  return tasks;
}

Tasks select_random(const std::vector<std::string>& patterns, std::int64_t count,
                    std::uint64_t seed) {
  Sieve sieve(patterns);
  Tasks tasks;
  for (std::int64_t number = 0; number < count; ++number) {
    const conformance::Drawn drawn = conformance::draw_random(seed, number);
    const std::string name =
        drawn.name + "/random" + std::to_string(seed) + "." + std::to_string(number);
    if (sieve.passes(name)) tasks.push_back({name, drawn.c.tier(), spell(drawn.recipe)});
  }
  sieve.require_all_used("random case of these");
  return tasks;
}

bool Shard::holds(const std::string& name) const {
  return XXH64(name.data(), name.size(), 0) % static_cast<unsigned>(count) + 1 ==
         static_cast<unsigned>(number);
}

}  // namespace ulpzero::cli
