#include <ulpzero/backends/costs.hpp>

namespace ulpzero::detail {

Costs& cost_table() {
  static Costs costs;
  return costs;
}

}  // namespace ulpzero::detail
