#include <ulpzero/ops/schedules/copy.hpp>

#include <ulpzero/ops/schedules/elementwise.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class W>
struct Copy : ElementwiseProgram<W, W> {
  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    for_values([](Lanes<W> x) { return x; }, strips...);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void CopyKernels<this_side>::copy(const Call& call, const ElementwiseProblem& problem,
                                  Alarm unless) {
  with_bits_strip(problem.dtype(0), [&](auto type) {
    run_elementwise(call, problem, Copy<TypeIn<decltype(type)>>{}, unless);
  });
}

}  // namespace ulpzero::detail
