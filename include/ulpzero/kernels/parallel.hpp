// Loops, sums and scans over a user's lambda, on an index space of any rank and size.
//
// `indices` is a Box or a count, and a lambda takes one std::int64_t for each axis. It is copied,
// as by Kokkos, must not throw, and runs in the standard floating-point mode. A term is a float, a
// double, or a Kokkos::Array of either for several sums at once. Work is queued on `exec` under
// `label`, within the limits in force.
#pragma once

#include <string>

#include <ulpzero/kernels/scan.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE {

/// Calls body(indices...) once for each position, in no order.
template <class Space, user::IndexSpace Indices, class F>
void parallel_for(const std::string& label, const Space& exec, const Indices& indices,
                  const F& body) {
  user::with_launcher("parallel_for", label, exec, indices,
                      [&](const auto& launch, const auto& positions, std::int64_t count) {
                        user::run_for(launch, positions, count, body);
                      });
}

/// Sets `out` to the bits of `sum` over term(indices...), which is called once for each position.
/// `out` has the terms' type and the shape (), or (n) for an Array of n. It does not wait.
template <class Space, user::IndexSpace Indices, class F>
void transform_reduce(const std::string& label, const Space& exec, const Indices& indices,
                      const F& term, const Tensor& out) {
  using From = user::Source<user::rank_of<Indices>, F>;
  using T = typename From::Value::Scalar;
  user::with_launcher(
      "transform_reduce", label, exec, indices,
      [&](const auto& launch, const auto& positions, std::int64_t count) {
        constexpr bool several = From::Term::several;
        launch.call.check_result(out, dtype_of<T>, several ? Dims{From::Value::count} : Dims{});
        user::run_reduce(launch, From{positions, term}, count, static_cast<T*>(out.data),
                         several ? out.strides[0] : 1, nullptr);
      });
}

/// The same, but waits for `exec` and returns the sum.
template <class Space, user::IndexSpace Indices, class F>
auto transform_reduce(const std::string& label, const Space& exec, const Indices& indices,
                      const F& term) {
  using From = user::Source<user::rank_of<Indices>, F>;
  typename From::Value total{};
  user::with_launcher("transform_reduce", label, exec, indices,
                      [&](const auto& launch, const auto& positions, std::int64_t count) {
                        user::run_reduce(launch, From{positions, term}, count, nullptr, 1, &total);
                      });
  return From::Term::result(total);
}

/// Calls use(indices..., prefix) once for each position, with the bits of `cumulative_sum` over all
/// the terms in C order. `term` may be called twice for a position, both times before `use` is, so
/// `use` may overwrite what only that term reads.
template <class Space, user::IndexSpace Indices, class F, class Use>
void transform_scan(const std::string& label, const Space& exec, const Indices& indices,
                    const F& term, const Use& use, const PrefixOptions& options = {}) {
  using From = user::Source<user::rank_of<Indices>, F>;
  user::with_launcher("transform_scan", label, exec, indices,
                      [&](const auto& launch, const auto& positions, std::int64_t count) {
                        user::run_scan(launch, From{positions, term}, count, use, options);
                      });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE
