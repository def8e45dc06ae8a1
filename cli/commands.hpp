// The subcommands. Each returns the exit status, and throws std::invalid_argument for a wrong call.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ulpzero/cli/select.hpp>
#include <ulpzero/core/dtype.hpp>
#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::cli {

enum ExitStatus : std::uint8_t { fine = 0, failed = 1, wrong_call = 2 };

struct ConformOptions {
  std::vector<conformance::Tier> tiers;
  std::vector<std::string> filters;
  std::int64_t random = 0;
  std::int64_t seed = 0;
  std::string replay;
  Shard shard;
  std::string limits = "native";
  std::string require;
  std::optional<int> device;  ///< By default, Kokkos's choice.
  bool all_devices = false;
  std::optional<std::int64_t> max_memory;
  std::optional<std::int64_t> max_skipped;
  double timeout = 0;  ///< Seconds, or 0 for none.
  double duration = 0;
  std::string report;
  std::string junit;
  std::string write_digests;
  bool reference = false;
  bool in_process = false;
  bool list = false;
};

struct CompareOptions {
  std::vector<std::string> reports;
  bool coverage = false;
};

struct PlanOptions {
  std::string op;
  std::vector<std::int64_t> shape;
  std::vector<int> axis;
  DType dtype = DType::float32;
  std::string limits = "native";
  std::int64_t indices = 1;
};

struct BenchOptions {
  std::vector<std::string> filters;
  std::int64_t sweep = 0;
  std::int64_t seed = 0;
  std::optional<double> max_elements;
  double budget = 0.5;  ///< Seconds.
  std::string inputs;   ///< A folder, or empty.
  std::string log;
  bool widths = false;
  bool growth = false;
  bool core = false;
  bool cold = false;
  bool host = false;
  bool list = false;
};

ExitStatus run_devices(bool json);
ExitStatus run_conform(const ConformOptions& options, bool json);
ExitStatus run_compare(const CompareOptions& options, bool json);
ExitStatus run_plan(const PlanOptions& options, bool json);
ExitStatus run_bench(const BenchOptions& options, bool json);

}  // namespace ulpzero::cli
