// What this machine and this build have.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/backends/limits.hpp>

namespace ulpzero {

struct DeviceInfo {
  std::string backend;  ///< "cpu", "cuda", "hip" or "emulated".
  std::string name;
  int index;                 ///< Among the devices of its backend.
  std::int64_t memory;       ///< Bytes.
  std::int64_t cache_bytes;  ///< The last level of cache.
  Limits limits;             ///< As queried, before any profile.
};

struct BuildInfo {
  std::string version;
  std::string backend;
  std::string kokkos_version;
  std::string compiler;
  std::string flags;
  std::string device_compiler;  ///< Empty in a build with no GPU.
  std::string device_flags;
};

/// The device on which `exec` runs.
ULPZERO_API DeviceInfo describe(Executor exec);

/// Every GPU that this build can drive, then the CPU.
ULPZERO_API std::vector<DeviceInfo> devices();

/// Why Kokkos::initialize would find no GPU, or empty if it would find one or needs none. Kokkos
/// aborts in that case, so a program may want to ask first.
ULPZERO_API std::string missing_device();

ULPZERO_API BuildInfo build_info();

}  // namespace ulpzero
