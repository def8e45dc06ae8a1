// Cases for ops/scan.
#pragma once

#include <string>

#include <ulpzero/ops/scan/scan.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// The axis is the call's; that of `options` is ignored.
Case scanning(const Call& call, ScanOptions options = {});

void scan_reference(const std::string& op, const Tensor& x, const ScanOptions& options,
                    Answer& answer);

Family scan_family();
void add_scan_cases(Table& table);
void add_scan_workloads(Table& table);

}  // namespace ulpzero::conformance
