#include <ulpzero/backends/cpu/machine.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <ulpzero/backends/cpu/registers.hpp>

namespace ulpzero::detail {
namespace {

/// What follows `key`, and any colon and blanks, on the first line that starts with it.
std::string field(const std::filesystem::path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
  }
  return {};
}

/// Zero if there is none.
Index number(const std::filesystem::path& file, std::string_view key = "") {
  return std::strtoll(field(file, key).c_str(), nullptr, 10);
}

Index physical_memory() { return Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

}  // namespace

Index cpu_cache_bytes() {
  return std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
}

Limits cpu_limits(int threads) {
  constexpr int lanes = register_bytes / 4;
  return {.teams = 1 << 24,
          .threads = 1 << 30,
          .team_threads = lanes,
          .team_scratch = cpu_team_scratch,
          .lanes = lanes,
          .units = threads};
}

DeviceInfo describe_cpu(const Limits& limits) {
  const std::string model = field("/proc/cpuinfo", "model name");
  return {.backend = "cpu",
          .name = model.empty() ? "CPU" : model,
          .index = 0,
          .memory = physical_memory(),
          .cache_bytes = cpu_cache_bytes(),
          .limits = limits};
}

Index available_host_memory() {
  Index bytes = number("/proc/meminfo", "MemAvailable") * 1024;
  if (bytes == 0) bytes = physical_memory();

  // A batch system or container may allow less, at any level of the control group.
  const std::filesystem::path root = "/sys/fs/cgroup";
  for (auto group = std::filesystem::path(field("/proc/self/cgroup", "0:")).relative_path();;
       group = group.parent_path()) {
    const Index limit = number(root / group / "memory.max");
    const Index used = number(root / group / "memory.stat", "anon ");
    if (limit > 0) bytes = std::clamp<Index>(limit - used, 0, bytes);
    if (group.empty()) return bytes;
  }
}

void ask_for_huge_pages(void* data, Index bytes) {
  constexpr Index huge_page = 2 << 20;
  if (bytes < 2 * huge_page) return;
  const auto skipped = static_cast<Index>(-reinterpret_cast<std::uintptr_t>(data) % huge_page);
  madvise(static_cast<std::byte*>(data) + skipped,
          static_cast<std::size_t>((bytes - skipped) / huge_page * huge_page), MADV_HUGEPAGE);
}

}  // namespace ulpzero::detail
