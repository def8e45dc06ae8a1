#include <ulpzero/ops/schedules/estimate.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <string_view>

namespace ulpzero::detail {

double pieces_touched(std::array<Edge, 3> box, int element_bytes, int piece_bytes) {
  std::sort(box.begin(), box.end(),
            [](const Edge& a, const Edge& b) { return std::abs(a.stride) < std::abs(b.stride); });
  const double piece = piece_bytes;
  double run = element_bytes;
  double runs = 1;
  for (const Edge& edge : box) {
    const double stride = std::abs(real(edge.stride)) * element_bytes;
    if (stride <= std::max(run, piece)) {
      run += stride * real(edge.count - 1);
    } else {
      runs *= real(edge.count);
    }
  }
  return runs * std::max(run / piece, 1.0);
}

double Estimate::waves(const Call& call) const {
  const Index units = call.limits().units;
  const Index at_once = units * greater<Index>(call.busy_groups() / units / team_groups, 1);
  return std::max(real(teams) / real(at_once), 1.0);
}

double Estimate::cycles(const Call& call) const {
  const Costs& costs = cost_table();
  const int units = call.limits().units;
  const double of_team = 1 / real(teams);
  const double of_busiest_unit = real(divide_up(teams, units)) * of_team;
  const double in_turn = waits + costs.alone * instructions * of_team / team_groups;

  // Each of these alone bounds the time, and they overlap only in part.
  double squares = 0;
  for (const double bound :
       {costs.issue * instructions * of_busiest_unit, cache_cycles * of_busiest_unit,
        memory_bytes / (costs.bytes_per_cycle * units), waves(call) * in_turn}) {
    squares += bound * bound;
  }
  return std::max(launches * costs.launch + std::sqrt(squares), launches * costs.host_launch);
}

SearchKey::SearchKey(const Call& call) {
  add_bytes(&call.limits(), sizeof(Limits));
  add_bytes(&call.tuning(), sizeof(Tuning));
  add_bytes(&cost_table(), sizeof(Costs));
}

SearchKey& SearchKey::add(std::initializer_list<Index> numbers) {
  add_bytes(numbers.begin(), numbers.size() * sizeof(Index));
  return *this;
}

SearchKey& SearchKey::add(const Loops& loops) {
  add_bytes(loops.begin(), static_cast<std::size_t>(loops.size()) * sizeof(Loop));
  return *this;
}

void SearchKey::add_bytes(const void* data, std::size_t size) {
  hash_ = 31 * hash_ + std::hash<std::string_view>{}({static_cast<const char*>(data), size});
}

}  // namespace ulpzero::detail
