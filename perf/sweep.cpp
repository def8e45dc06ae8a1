#include <ulpzero/perf/sweep.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <stdexcept>

#include <ulpzero/perf/sweep_calls.hpp>
#include <ulpzero/tests/conformance/generate.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::perf {
namespace {

using conformance::Case;
using conformance::split_mix;

/// The groups take turns so, since that of the many elementwise functions would otherwise fill the
/// sweep.
constexpr std::array turns{Group::structured, Group::elementwise, Group::structured, Group::rest,
                           Group::structured};

struct Entry {
  std::string op;
  Drafter drafter;
};

/// A family's drafter is listed under any one of its operators.
const Drafter& drafter_of(const std::string& op, const conformance::Family& family) {
  if (drafters().contains(op)) return drafters().at(op);
  for (const std::string& other : family.operators) {
    if (drafters().contains(other) && drafters().at(other).for_family) return drafters().at(other);
  }
  throw std::logic_error("the sweep has no calls of " + op);
}

/// Within a group every operator has its turn before any has a second, in an order that the seed
/// decides.
Entry entry_at(std::int64_t seed, std::int64_t number) {
  const std::int64_t place = number % std::ssize(turns);
  const Group group = turns.at(static_cast<std::size_t>(place));
  const std::int64_t turn = number / std::ssize(turns) * std::ranges::count(turns, group) +
                            std::count(turns.begin(), turns.begin() + place, group);
  std::map<std::uint64_t, Entry> shuffled;
  for (const conformance::Family& family : conformance::families()) {
    for (const std::string& op : family.operators) {
      const Drafter& drafter = drafter_of(op, family);
      if (drafter.group == group)
        shuffled.emplace(split_mix(seed, std::ssize(shuffled)), Entry{op, drafter});
    }
  }
  return std::next(shuffled.begin(), turn % std::ssize(shuffled))->second;
}

std::uint64_t stream_of(std::int64_t seed, std::int64_t number, int purpose) {
  return split_mix(split_mix(split_mix(seed, -2), number), purpose);
}

std::string ending(std::int64_t seed, std::int64_t number, std::int64_t elements) {
  return "sweep" + std::to_string(seed) + "." + std::to_string(number) + "." +
         std::to_string(elements);
}

Case row_of_size(std::int64_t seed, std::int64_t number, std::int64_t elements) {
  const auto [op, drafter] = entry_at(seed, number);
  Sketch sketch(stream_of(seed, number, 0), op, elements);
  Case c = drafter.draw(sketch);
  c.options["group"] =
      std::array{"structured", "elementwise", "rest"}.at(static_cast<std::size_t>(drafter.group));
  return c.tag(ending(seed, number, elements));
}

}  // namespace

Case sweep_row(std::int64_t seed, std::int64_t number, std::int64_t most) {
  conformance::Dice dice(stream_of(seed, number, 1));
  return row_of_size(seed, number, log_uniform(dice, fewest_elements, most));
}

std::optional<Case> sweep_row(const std::string& name) {
  const std::size_t start = name.rfind("/sweep");
  if (start == std::string::npos) return {};
  const char* const end = name.data() + name.size();
  const char* at = name.data() + start + 5;
  std::array<std::int64_t, 3> numbers{};
  for (std::int64_t& each : numbers) {
    if (at != end) at = std::from_chars(at + 1, end, each).ptr;
  }
  const auto [seed, number, elements] = numbers;
  if (name.substr(start + 1) != ending(seed, number, elements) || number < 0 ||
      elements < fewest_elements || elements > most_elements) {
    return {};
  }
  return row_of_size(seed, number, elements);
}

}  // namespace ulpzero::perf
