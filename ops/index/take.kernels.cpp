#include <cstddef>

#include <ulpzero/ops/index/gather.hpp>
#include <ulpzero/ops/index/shares.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Returns whether the loops end in contiguous rows, which it then copies.
template <class Rows>
bool take_rows(const Call& call, const Selection& selection, Loops loops, const void* table,
               void* out, Alarm unless) {
  const Loop row = loops.pop();
  const Index size = size_of(selection.dtype);
  const Index share = shapes::Indexing::share * Index{sizeof(Block)};
  if (row.stride[in_indices] != 0 || row.stride[in_table] != 1 || row.stride[in_taken] != 1 ||
      row.extent * size > share)
    return false;
  for (Loop& loop : loops) {
    for (const int operand : {in_taken, in_table}) loop.stride[operand] *= size;
  }
  const Rows rows{static_cast<const std::byte*>(table), static_cast<std::byte*>(out),
                  indices_of(selection), selection.stride * size, row.extent * size};
  const Index each = lesser<Index>(share / rows.bytes, shapes::Indexing::share);
  run_shares(call, "gather", divide_up(loops.iterations(), each), loops.iterations() * row.extent,
             MapShare<3, Rows>(rows, loops, each), unless);
  return true;
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
Alarm TakeKernels<this_side>::check(Call& call, const Selection& selection, Alarm alarm) {
  Loops loops = selection.positions;
  for (Loop& loop : loops) loop.stride[in_taken] = loop.stride[in_table] = 0;
  loops.merge();
  run_light_map<3>(call, "check", loops, IndexCheck{indices_of(selection), alarm});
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

  if constexpr (!shapes::interleaved) {
    if (take_rows<GatherRows>(call, selection, loops, table, out, unless)) return;
  }
  move_widest(selection.dtype, loops, {out, table}, {selection.stride},
              [&]<class T>(std::type_identity<T>, Index per_move) {
                run_light_map<3>(call, "gather", loops,
                                 Gather<T>{static_cast<const T*>(table), static_cast<T*>(out),
                                           indices_of(selection), selection.stride / per_move},
                                 unless);
              });
}

}  // namespace ulpzero::detail
