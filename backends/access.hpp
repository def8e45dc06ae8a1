// How an elementwise kernel finds one operand. Iterations and offsets have 31 bits: the planner
// gives larger work several launches.
#pragma once

#include <cstdint>

#include <ulpzero/core/dims.hpp>
#include <ulpzero/core/dtype.hpp>
#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

enum class OperandKind {
  memory,
  constant,
  position,  ///< Its value is its offset.
};

/// Iteration i is at offset i * step plus, for each outer loop, `jump` times the number of steps
/// that loop has taken in all. No level waits for another, and each costs three instructions.
struct Access {
  /// Tiling adds two loops.
  static constexpr int max_levels = max_rank + 1;

  struct Level {
    NearDivider inside;  ///< The iterations of the loops inside it.
    std::uint32_t jump;  ///< Like `step`, modulo 2^32.

    [[nodiscard]] ULPZERO_FN std::uint32_t steps(std::uint32_t iteration) const {
      return inside.quotient(iteration);
    }
  };

  std::uint64_t base;  ///< The address or position at offset 0, or the bits of the constant.
  OperandKind kind;
  int bytes;  ///< Of an element.
  int packs;  ///< Whether every aligned pack of iterations is an aligned pack of offsets.
  int levels;
  std::uint32_t step;
  std::uint32_t line;   ///< The extent of the innermost loop,
  std::uint32_t lines;  ///< and of the next.
  DType dtype;
  bool streams;  ///< An output that should pass the caches by.
  Level level[max_levels];
};

/// Consecutive iterations that one group takes at a time.
struct Stretch {
  std::uint32_t first;
  int count;
  bool packed;  ///< The strip is full, and its output moves in packs.
};

/// As the type of a strip: its operand is a position, and its values are std::uint64_t.
struct Position {
  std::uint64_t value;
};

}  // namespace ulpzero::detail
