#include <ulpzero/ops/index/indices.hpp>
#include <ulpzero/ops/index/shares.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

struct CheckIndices {
  Indices indices;
  Alarm alarm;

  ULPZERO_KERNEL bool fetch(Index /*position*/, const Index* offset) const {
    return indices.valid(indices[offset[in_indices]]);
  }
  ULPZERO_KERNEL void commit(Index position, const Index* /*offset*/, bool valid) const {
    if (!valid) raise(alarm, position);
  }
};

template <class T>
struct Gather {
  const T* table;
  T* out;
  Indices indices;
  Index stride;

  ULPZERO_KERNEL Index source(const Index* offset) const {
    return offset[in_table] + static_cast<Index>(indices[offset[in_indices]]) * stride;
  }
  ULPZERO_KERNEL void send_for(const Index* offset, int count) const {
    prefetch(table, source(offset), count);
  }
  ULPZERO_KERNEL T fetch(Index /*iteration*/, const Index* offset) const {
    return table[source(offset)];
  }
  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* offset, const T& value) const {
    out[offset[in_taken]] = value;
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
Alarm TakeKernels<this_side>::check(Call& call, const Selection& selection) {
  const Alarm alarm = call.arm_alarm();
  run_light_map<3>(call, "check", selection.positions, CheckIndices{indices_of(selection), alarm});
  call.mark_alarm();
  return alarm;
}

template <>
void TakeKernels<this_side>::take(const Call& call, const Selection& selection, const void* table,
                                  void* out, Alarm unless) {
  Loops loops = selection.positions;
  for (const Loop& loop : selection.columns) loops.push(loop);
  loops.sort_by_stride(in_taken);
  loops.merge();

  move_widest(selection.dtype, loops, {out, table}, {selection.stride},
              [&]<class T>(std::type_identity<T>, Index per_move) {
                run_light_map<3>(call, "gather", loops,
                                 Gather<T>{static_cast<const T*>(table), static_cast<T*>(out),
                                           indices_of(selection), selection.stride / per_move},
                                 unless);
              });
}

}  // namespace ulpzero::detail
