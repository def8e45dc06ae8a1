#pragma once

#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/random/random.hpp>

namespace ulpzero::detail {

/// That the stream has a draw for each element of `out`.
inline void check_stream(const Call& call, const Draw& draw, const Tensor& out) {
  if (draw.offset > (std::uint64_t{1} << 63) - out.size()) {
    call.fail(ErrorKind::value, "offset ", draw.offset, " and ", out.size(),
              " elements pass the end of the stream, at 2^63");
  }
}

}  // namespace ulpzero::detail
