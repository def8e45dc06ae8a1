#include <ulpzero/backends/tuning.hpp>

#include <cstdint>

#include <ulpzero/backends/cpu/machine.hpp>
#include <ulpzero/backends/cpu/registers.hpp>

namespace ulpzero::detail {
namespace {

constexpr Tuning cpu_tuning{.team_threads = 1,
                            .threads_per_unit = 1,
                            .waves = 8,
                            .teams_per_unit = 8,
                            .thread_grain = 1 << 15,
                            .across_threads = 1,
                            .short_row = register_bytes == 64 ? 48 : 24,
                            .serial_tiles = 256,
                            .whole_tiles = 4096,
                            .patch_bytes = 512,
                            .patch_columns = 32,
                            .patch_lines = 1024,
                            .whole_patches = false,
                            .peel_grain = 1 << 12,
                            .stream_bytes = 16 << 20,
                            .segment_chunk = 256,
                            .sort_teams = 2,
                            .sort_alone_tiles = 16};

/// Measured on an H100. A sort has a team for each tile: neighbouring tiles write to the same cache
/// lines, and must do so before those are evicted.
constexpr Tuning gpu_tuning{.team_threads = 256,
                            .threads_per_unit = 1024,
                            .waves = 4,
                            .teams_per_unit = 128,
                            .thread_grain = 0,
                            .across_threads = 128,
                            .short_row = 32,
                            .serial_tiles = 4,
                            .whole_tiles = 32,
                            .patch_bytes = 128,
                            .patch_columns = 128,
                            .patch_lines = 64,
                            .whole_patches = true,
                            .peel_grain = 1 << 19,
                            .stream_bytes = INT64_MAX,
                            .segment_chunk = 16,
                            .sort_teams = 4096,
                            .sort_alone_tiles = 2};

}  // namespace

Tuning& tuning_table(bool device) {
  static Tuning cpu = [] {
    Tuning tuning = cpu_tuning;
    tuning.stream_bytes = greater(tuning.stream_bytes, cpu_cache_bytes() / 2);
    return tuning;
  }();
  static Tuning gpu = gpu_tuning;
  return device ? gpu : cpu;
}

}  // namespace ulpzero::detail
