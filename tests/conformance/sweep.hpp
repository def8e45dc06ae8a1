// Runs a function of one float32 over up to all 2^32 bit patterns on the CPU, a piece at a time,
// and measures each result against a float64 one.
#pragma once

#include <string>

#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::conformance {

/// The error is infinite for a wrong NaN, infinity or zero.
struct WorstError {
  double ulps = 0;
  float argument = 0;  ///< The first that has this error.
  double result = 0;
  double precise = 0;
};

struct Sweep {
  WorstError worst;
  std::string digest;  ///< That of the whole case.
};

/// `c` has a `sweep`, and one dense input of `patterns`.
Sweep run_sweep(const Case& c);

std::string describe(const WorstError& worst);

}  // namespace ulpzero::conformance
