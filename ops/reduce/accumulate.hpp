#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/schedules/row_program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Folds the elements themselves, in their compute type.
template <class T, template <class> class Fold>
struct Accumulate
    : RowProgram<T, std::conditional_t<std::is_integral_v<T>, std::int64_t, T>, Fold<Compute<T>>> {
  using Values = Lanes<Compute<T>>;

  ULPZERO_KERNEL static Values term(Pass<0> /*pass*/, const Values& x, const Values* /*stats*/) {
    return x;
  }
  ULPZERO_KERNEL static auto result(const Values* stats) {
    return encode<typename Accumulate::Output>(stats[0]);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
