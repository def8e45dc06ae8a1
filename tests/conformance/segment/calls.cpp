#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

Family segment_family() {
  return {.operators = {}, .plain = nullptr, .parts = {}, .kind = Family::Kind::irregular};
}

}  // namespace ulpzero::conformance
