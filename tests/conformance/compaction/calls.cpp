#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

Family compaction_family() {
  return {.operators = {}, .plain = nullptr, .parts = {}, .kind = Family::Kind::irregular};
}

}  // namespace ulpzero::conformance
