// The form of a contraction that multiplies tiles. See contraction_form.hpp.
#pragma once

#include <cstddef>

#include <ulpzero/ops/schedules/contraction.hpp>

namespace ulpzero::detail {

template <Side>
struct TiledForm {
  static bool suits(const Call& call, const Contraction& problem);
  static Index scratch_bytes(const Call& call, const Contraction& problem);
  static void run(const Call& call, const Contraction& problem, std::byte* scratch);
};

}  // namespace ulpzero::detail
