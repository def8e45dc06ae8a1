#include <ulpzero/ops/schedules/scan_cost.hpp>

#include <algorithm>

#include <ulpzero/ops/schedules/estimate.hpp>

namespace ulpzero::detail {

double scan_cycles(const Call& call, const ScanTraits& traits, const ScanCut& cut) {
  const Costs& costs = cost_table();
  const Index tile_rows = call.limits().lanes / cut.span;
  const Index slot = Index{cut.span} * traits.pack;
  const double slots = real(shift_up(cut.rows, tile_rows)) * real(shift_up(cut.along.extent, slot));
  // By so many elements of each row of a tile.
  const auto touched = [&](int operand, Index elements, int piece_bytes) {
    const double lines = real(lesser(tile_rows, cut.rows)) / real(cut.lanes.extent);
    return std::max(lines, 1.0) *
           pieces_touched({{{lesser(elements, cut.along.extent), cut.along.stride[operand]},
                            {lesser(tile_rows, cut.lanes.extent), cut.lanes.stride[operand]}}},
                          operand == band_input ? traits.in_bytes : traits.out_bytes, piece_bytes);
  };
  const double slot_cycles =
      costs.line_load * touched(band_input, slot, costs.line_bytes) +
      costs.line_store * touched(band_output, slot, costs.line_bytes) +
      costs.sector * touched(band_input, slot * cut.depth, costs.sector_bytes) / cut.depth;

  const double elements = real(cut.rows) * real(cut.along.extent);
  double stored = elements * traits.out_bytes;
  if (elements * (traits.in_bytes + traits.out_bytes) > costs.cache_bytes) {
    // A sector that is written in parts may leave the cache between them.
    const double sectors = slots * touched(band_output, slot, costs.sector_bytes);
    stored = std::max(stored, sectors * costs.sector_bytes);
  }

  const bool chained = cut.chunks > 1;
  const double slot_work = costs.scan.slot + costs.scan.slot_shuffle * log2_up(cut.span);
  const double tile_work = costs.scan.tile + slot_work * traits.slots * traits.total_bytes / 4;
  const Index teams = cut.blocks * cut.chunks;
  return Estimate{
      .launches = chained ? 2 : 1,
      .teams = teams,
      .team_groups = cut.groups,
      .instructions = real(teams) * cut.groups * (costs.scan.group + real(cut.steps) * tile_work),
      .cache_cycles = slots * slot_cycles,
      .memory_bytes = elements * traits.in_bytes + stored,
      .waits = real(cut.steps) * (costs.load_wait + (cut.train > 1 ? costs.scan.join_wait : 0)) +
               (chained ? costs.scan.join_wait : 0)}
      .cycles(call);
}

}  // namespace ulpzero::detail
