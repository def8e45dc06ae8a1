// What work costs a GPU. The planners of rows and scans compare their cuts by these, so they change
// speed and never bits.
#pragma once

#include <ulpzero/core/portable.hpp>

namespace ulpzero::detail {

/// Instructions of a row program.
struct RowCosts {
  double group = 204;
  double hooks = 73;  ///< For each set of rows.
  double tile = 63;
  double access = 9.6;
  double ragged_access = 17;  ///< More, in a tile that holds the end of a line.
  double term = 5;
  double wide_term = 10.5;  ///< More, for a total of 8 bytes or over.
};

/// Instructions of a scan. Those of a slot double for a total of 8 bytes.
struct ScanCosts {
  double group = 62;
  double tile = 800;
  double slot = 2.8;
  double slot_shuffle = 3.4;
  double join_wait = 600;  ///< In cycles, for the rest of a train, or for earlier chunks.
};

/// Times are in cycles of one multiprocessor. The values were fitted to the times of 160,000 cuts
/// of 3,900 random problems on an H200. The speed of memory is an H100's.
struct Costs {
  double margin = 1.25;  ///< A cut must be this much cheaper to displace a planner's usual one.

  double launch = 5900;
  double host_launch = 8400;  ///< No launch follows another sooner.
  double issue = 0.25;        ///< An instruction, while other groups hide its latency,
  double alone = 0.87;        ///< and as its own group waits for it.
  double load_wait = 850;
  double team_wait = 900;   ///< To start a team, or to join the totals of its groups.
  double line_load = 0.43;  ///< For each cache line that one instruction touches.
  double line_store = 3.1;
  double sector = 0.42;  ///< For each that a tile brings from the shared cache.
  double bytes_per_cycle = 13;
  double cache_bytes = 27e6;  ///< What the shared cache keeps for a second reading.
  int line_bytes = 128;
  int sector_bytes = 32;

  RowCosts rows = {};
  ScanCosts scan = {};
};

/// The table in force. Change it only while no call runs.
ULPZERO_API Costs& cost_table();

}  // namespace ulpzero::detail
