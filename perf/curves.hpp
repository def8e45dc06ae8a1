// Rows that show how time follows from size.
#pragma once

#include <cstdint>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::perf {

/// Five operators along rows of 1 to 2^20 elements, with about `elements` in all. Each has the
/// option "width".
conformance::Table width_rows(std::int64_t elements);

/// Each core row, and then the same with a first axis ten times as long, whose option "tenfold_of"
/// names the former.
conformance::Table growth_rows();

}  // namespace ulpzero::perf
