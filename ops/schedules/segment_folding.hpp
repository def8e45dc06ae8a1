#pragma once

namespace ulpzero::detail {

/// Each has the bits of the reduction of that name over a segment's rows, in order. Only floating
/// types have a mean. A bool is summed as a byte, so use `max` for "or".
enum class Folding { sum, mean, min, max };

}  // namespace ulpzero::detail
