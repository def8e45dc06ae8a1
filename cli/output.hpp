// How the subcommands show what they have in common.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::cli {

using Json = nlohmann::ordered_json;

Json json_of(const Dims& dims);
Json json_of(const Limits& limits);
Json json_of(const DeviceInfo& device);
Json json_of(const BuildInfo& build);

std::string text_of(const Json& json);
std::string text_of(const Limits& limits);
/// "cuda 0: NVIDIA H100".
std::string text_of(const DeviceInfo& device);
/// "1.5 MiB".
std::string text_of_bytes(std::int64_t bytes);

void print_names(const std::vector<const conformance::Case*>& cases, bool json);

}  // namespace ulpzero::cli
