// What seeded property tests are written with. Set RC_PARAMS to draw other cases, as in
// RC_PARAMS="seed=7 max_success=10000".
#pragma once

#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {

template <class Property>
void check_property(const Property& property) {
  setenv("RC_PARAMS", "seed=1 max_success=300", /*replace=*/0);
  const rc::detail::TestResult result = rc::detail::checkTestable(property);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  CHECK_MESSAGE(result.is<rc::detail::SuccessResult>(), message.str());
}

/// In [low, high], shrinking towards `low`.
inline int draw(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <class Choices>
auto draw_from(const Choices& choices) {
  return choices[static_cast<std::size_t>(draw(0, static_cast<int>(choices.size()) - 1))];
}

inline Layout draw_layout(int rank) {
  Layout layout{.step = draw(0, 3) == 3 ? 2 : 1,
                .pad = draw(0, 2) == 2 ? draw(1, 4) : 0,
                .offset = draw(0, 1) * draw(0, 4)};
  for (int axis = 0; axis < rank; ++axis) {
    layout.order.push_back(axis);
    std::swap(layout.order[axis], layout.order[axis - draw(0, axis)]);
    if (draw(0, 4) == 4) layout.flip.push_back(axis);
  }
  return layout;
}

}  // namespace ulpzero::conformance
