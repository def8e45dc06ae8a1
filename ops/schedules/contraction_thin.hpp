// The forms of a contraction whose outputs do not fill a register tile. See contraction_form.hpp.
#pragma once

#include <cstddef>

#include <ulpzero/ops/schedules/contraction.hpp>

namespace ulpzero::detail {

/// For short sums in few rows and many columns. Each thread reads its operands where they lie.
template <Side>
struct DirectForm {
  static bool suits(const Call& call, const Contraction& problem);
  static Index scratch_bytes(const Call& /*call*/, const Contraction& /*problem*/) { return 0; }
  static void run(const Call& call, const Contraction& problem, std::byte* scratch);
};

/// For every other problem. A team brings the operands of a tile into scratch, in whatever order
/// they are contiguous, and runs the tile's chains from there.
template <Side>
struct StagedForm {
  /// Whether each product would leave most of a register tile idle, though it suits one.
  static bool is_small(const Contraction& problem);
  static Index scratch_bytes(const Call& call, const Contraction& problem);
  static void run(const Call& call, const Contraction& problem, std::byte* scratch);
};

}  // namespace ulpzero::detail
