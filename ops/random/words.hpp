// The words of a stream, as kernels make and read them.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/core/math/draws.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using Words = Lanes<std::uint32_t>;
using Wide = Lanes<std::uint64_t>;

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
