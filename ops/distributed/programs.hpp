#pragma once

#include <ulpzero/ops/distributed/formula.hpp>
#include <ulpzero/ops/reduce/programs.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions {

/// Joins two single totals. Those of a positional fold are the earlier and the later, in order.
template <class Fold, class Total>
ULPZERO_KERNEL Total join_one(const Total& a, const Total& b) {
  if constexpr (Fold::positional) {
    return b.first > a.first ? b : a;
  } else {
    return Fold::join(a, b);
  }
}

/// Calls f with the row program of a formula that is not `exact`.
template <class F>
void with_program(const Formula& formula, const F& f) {
  const DType dtype = formula.dtype;
  const Formula::Kind kind = formula.kind;
  if (kind == Formula::extreme || kind == Formula::arg_extreme) {
    return with_width(dtype, [&](auto type) {
      using T = TypeIn<decltype(type)>;
      if (kind == Formula::extreme) return f(ExtremeValue<T>{{}, {dtype, formula.which, false}});
      f(ExtremePosition<T>{{}, {dtype, formula.which, true}});
    });
  }
  if (kind == Formula::sum || kind == Formula::mean || kind == Formula::vecdot) {
    return with_type(dtype, [&](auto type) {
      using T = TypeIn<decltype(type)>;
      if (kind == Formula::vecdot) return f(Dot<T>{});
      f(Sum<T>{{}, kind == Formula::mean ? formula.length : 0});
    });
  }
  with_floating(dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    if (kind == Formula::plain_norm) return f(PlainNorm<T>{{}, formula.plain_ord});
    if (kind == Formula::power_norm) return f(PowerNorm<T>{{}, formula.number});
    f(Variance<T>{{}, formula.length, formula.number, kind == Formula::std});
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions
