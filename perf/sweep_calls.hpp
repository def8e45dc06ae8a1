// Ordinary calls of each operator at a given size. Unlike the random cases of the conformance
// suite they have plain values and options, which other libraries can repeat.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <ulpzero/perf/sketch.hpp>

namespace ulpzero::perf {

enum class Group : std::uint8_t {
  structured,  ///< Reductions, scans, norms, losses, sorting and indexing.
  elementwise,
  rest,
};

struct Drafter {
  conformance::Case (*draw)(Sketch&);
  Group group;
  bool for_family = true;  ///< Whether it serves those of the operator's family that have none.
};

const std::map<std::string, Drafter>& drafters();

}  // namespace ulpzero::perf
