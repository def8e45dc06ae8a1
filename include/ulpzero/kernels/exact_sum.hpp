#pragma once

#include <Kokkos_Core.hpp>

#include <ulpzero/core/exact_accumulator.hpp>

namespace ulpzero {

/// A reducer for Kokkos::parallel_reduce whose result depends on no order:
///
///   ExactAccumulator total;
///   Kokkos::parallel_reduce(n, KOKKOS_LAMBDA(int i, ExactAccumulator& sum) { sum += x(i); },
///                           ExactSum(total));
///   double rounded = total.round();
template <class Space = Kokkos::HostSpace>
class ExactSum {
 public:
  using reducer = ExactSum;
  using value_type = ExactAccumulator;
  using result_view_type = Kokkos::View<value_type, Space>;

  ULPZERO_FN explicit ExactSum(value_type& total) : result_(&total), scalar_(true) {}
  ULPZERO_FN explicit ExactSum(const result_view_type& total) : result_(total), scalar_(false) {}

  ULPZERO_FN void init(value_type& sum) const { sum = {}; }
  ULPZERO_FN void join(value_type& sum, const value_type& other) const { sum.join(other); }
  /// Kokkos before 3.7 asks for this form.
  ULPZERO_FN void join(volatile value_type& sum, const volatile value_type& other) const {
    for (int i = 0; i < value_type::words; ++i) sum.word[i] = sum.word[i] + other.word[i];
    const_cast<value_type&>(sum).carry_if_full();
  }

  [[nodiscard]] ULPZERO_FN value_type& reference() const { return *result_.data(); }
  [[nodiscard]] ULPZERO_FN result_view_type view() const { return result_; }
  [[nodiscard]] ULPZERO_FN bool references_scalar() const { return scalar_; }

 private:
  result_view_type result_;
  bool scalar_;
};

template <class... Properties>
ExactSum(const Kokkos::View<ExactAccumulator, Properties...>&)
    -> ExactSum<typename Kokkos::View<ExactAccumulator, Properties...>::memory_space>;

}  // namespace ulpzero
