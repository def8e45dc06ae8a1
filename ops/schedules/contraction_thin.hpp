// The forms of a contraction whose outputs do not fill a register tile. See contraction_form.hpp.
#pragma once

#include <cstddef>

#include <ulpzero/ops/schedules/contraction.hpp>

namespace ulpzero::detail {

/// It suits every problem.
template <Side>
struct StagedForm {
  static Index scratch_bytes(const Call& call, const Contraction& problem);
  static void run(const Call& call, const Contraction& problem, std::byte* scratch);
};

}  // namespace ulpzero::detail
