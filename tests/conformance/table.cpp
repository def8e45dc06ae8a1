#include <ulpzero/tests/conformance/table.hpp>

#include <stdexcept>

namespace ulpzero::conformance {

Family reduce_family();
Family normalize_family();
Family index_family();

const std::vector<Family>& families() {
  static const std::vector<Family> all{reduce_family(), normalize_family(), index_family()};
  return all;
}

const Table& table() {
  static const Table all = [] {
    Table cases;
    for (const Family& family : families()) {
      for (const auto add : family.parts) add(cases);
    }
    std::erase_if(cases, [](const Case& c) { return !is_built(c.inputs.front().dtype); });
    return cases;
  }();
  return all;
}

Case plain_case(const Call& call, std::int64_t indices) {
  std::string known;
  for (const Family& family : families()) {
    for (const std::string& op : family.operators) {
      if (op == call.op) return family.plain(call, indices);
      known += (known.empty() ? "" : ", ") + op;
    }
  }
  throw std::invalid_argument("no operator is named '" + call.op + "'; choose from " + known);
}

std::vector<std::int64_t> round_powers_of_two(int first, int last) {
  std::vector<std::int64_t> lengths;
  for (int power = first; power <= last; ++power) {
    for (const int step : {-1, 0, 1}) lengths.push_back(two_to(power) + step);
  }
  return lengths;
}

}  // namespace ulpzero::conformance
