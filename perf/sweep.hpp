// Rows that nobody has tuned for, drawn from a seed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::perf {

inline constexpr std::int64_t fewest_elements = 1000;
inline constexpr std::int64_t most_elements = 1'000'000'000;

/// Row `number` of a seed, with a size that is log-uniform from `fewest_elements` to `most`. Its
/// name ends with "sweepSEED.NUMBER.SIZE", and its option "group" says which mean it counts in.
conformance::Case sweep_row(std::int64_t seed, std::int64_t number, std::int64_t most);

/// The row whose name ends as `name` does, if that is the end of a row of some sweep.
std::optional<conformance::Case> sweep_row(const std::string& name);

}  // namespace ulpzero::perf
