// What each backend supplies to the segment schedules:
//
//   shapes::Segments         The sizes of strands, for rows of many columns,
//   shapes::SegmentTiles     and of tiles, for one column at a time.
//   shapes::SegmentScans     The sizes of running sums.
//   load_words, store_words  Between memory and the bits of one lane's pack.
//   each_value               A function of scalars or lanes, applied to a pack.
//   Staged, stage_each       An array in team scratch, and how a team fills it.
#pragma once

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/strands.hpp>
#else
#include <ulpzero/backends/cpu/strands.hpp>
#endif
