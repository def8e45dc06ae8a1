// One lane for each chain.
#include <ulpzero/ops/schedules/contraction_places.hpp>
#include <ulpzero/ops/schedules/contraction_thin.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/map.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct Chain {
  Places places;
  Results<T> results;
  const T* a;
  const T* b;
  Compute<T>* totals;

  ULPZERO_KERNEL static int fetch(Index /*chain*/, const Index* /*offsets*/) { return 0; }

  ULPZERO_KERNEL void commit(Index chain, const Index* /*offsets*/, int /*fetched*/) const {
    const Index row = chain / places.columns;
    const Index sheet = row / places.rows;
    const Place at = places.batch(sheet % places.batches) + places.m(row % places.rows) +
                     places.n(chain % places.columns);
    const Index first = sheet / places.batches * contraction_chunk;
    Compute<T> sum = 0;
    for (Index k = first; k < lesser(first + contraction_chunk, places.terms); ++k) {
      const Place term = at + places.k(k);
      const Index in_b = places.image.present ? places.image.find(term.b, term.y, term.x) : term.b;
      sum = fma(widen(a[term.a]), in_b == nowhere ? Compute<T>{0} : widen(b[in_b]), sum);
    }
    if (totals == nullptr) return results.store(at, sum);
    totals[chain] = sum;
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
Index StagedForm<this_side>::scratch_bytes(const Call& /*call*/, const Contraction& problem) {
  return count_chunks(problem) == 1 ? 0 : totals_bytes(problem, count_chunks(problem));
}

template <>
void StagedForm<this_side>::run(const Call& call, const Contraction& problem, std::byte* scratch) {
  const Index chunks = count_chunks(problem);
  with_floating(problem.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    run_map<1, 1>(call, "chains", count_to(count_outputs(problem) * chunks),
                  Chain<T>{Places(problem), Results<T>(problem), static_cast<const T*>(problem.a),
                           static_cast<const T*>(problem.b),
                           chunks == 1 ? nullptr : reinterpret_cast<Compute<T>*>(scratch)});
  });
  if (chunks > 1) JoinKernels<this_side>::join(call, problem, scratch, chunks);
}

}  // namespace ulpzero::detail
