// Moves a Stretch of any layout between memory and a buffer of words. Compiled once, for all
// kernels.
#pragma once

#include <cstdint>

#include <ulpzero/backends/access.hpp>

namespace ulpzero::detail {

std::int32_t offset_at(const Access& access, std::uint32_t iteration);

/// Whether the Stretch lies within one run of the innermost loop.
inline bool in_one_line(const Access& access, const Stretch& at) {
  return access.levels == 0 ||
         access.level[0].steps(at.first) == access.level[0].steps(at.first + at.count - 1);
}

/// Narrow elements are extended with zeros.
void gather(std::uint32_t* words, const Access& access, const Stretch& at);
void gather(std::uint64_t* words, const Access& access, const Stretch& at);

void scatter(const std::uint32_t* words, const Access& access, const Stretch& at);
void scatter(const std::uint64_t* words, const Access& access, const Stretch& at);

/// The same with 16-bit elements converted. The buffer has room for a whole number of registers,
/// and `scatter` may change it.
void gather(float* values, const Access& access, const Stretch& at);
void scatter(float* values, const Access& access, const Stretch& at);

}  // namespace ulpzero::detail
