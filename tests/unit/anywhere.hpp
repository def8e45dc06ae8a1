#pragma once

#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/generators.hpp>

namespace ulpzero::conformance {

/// That a case matches its reference with each tensor in a random layout, under random limits.
inline void assert_passes_anywhere(Case c) {
  RC_LOG() << c.name << '\n';
  for (std::vector<Operand>* operands : {&c.inputs, &c.outputs}) {
    for (Operand& operand : *operands) {
      operand.layout = draw_layout(operand.shape.size());
      RC_LOG() << name_of(operand.layout) << '\n';
    }
  }
  const Settings settings{.profile = std::string(draw_from(limits_profiles)), .digests = nullptr};
  const Outcome outcome = check(c, settings);
  RC_LOG() << settings.profile << ": " << outcome.reason << '\n';
  RC_ASSERT(outcome.status == Status::passed);
}

}  // namespace ulpzero::conformance
