// Cases for ops/random.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <ulpzero/ops/random/random.hpp>
#include <ulpzero/tests/conformance/elements.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// The options of all the operators; each reads its own.
struct Distribution {
  double first = 0;   ///< `low` or `mean`.
  double second = 1;  ///< `high` or `std`.
  std::int64_t low = 0;
  std::int64_t high = 2;
  double p = 0.3;
};

/// Seed and stream differ in all four halves.
inline constexpr Draw usual_draw{.seed = 0x0123456789ABCDEF, .stream = 0xFEDCBA9876543210};

/// Only `dropout` has an input, with the call's layout and values.
Case drawing(const Call& call, const Distribution& distribution = {}, std::uint64_t offset = 0);

using Counter = std::array<std::uint32_t, 4>;

/// Philox4x32-10.
Counter philox(Counter counter, std::array<std::uint32_t, 2> key);

/// Element n of the stream; `x` is the input's element, for `dropout`.
using ElementFormula = Bits (*)(DType, const Distribution&, std::uint64_t n, Bits x);

Bits uniform_element(DType type, const Distribution& distribution, std::uint64_t n, Bits x);
Bits normal_element(DType type, const Distribution& distribution, std::uint64_t n, Bits x);
Bits integer_element(DType type, const Distribution& distribution, std::uint64_t n, Bits x);
Bits bernoulli_element(DType type, const Distribution& distribution, std::uint64_t n, Bits x);
Bits dropout_element(DType type, const Distribution& distribution, std::uint64_t n, Bits x);

Family random_family();
void add_random_cases(Table& table);
void add_random_workloads(Table& table);

}  // namespace ulpzero::conformance
