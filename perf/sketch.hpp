// What the calls of a sweep have in common: awkward shapes and layouts of a given size.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <ulpzero/tests/conformance/drawn/dice.hpp>

namespace ulpzero::perf {

std::int64_t log_uniform(conformance::Dice& dice, std::int64_t least, std::int64_t most);

/// As with Dice, its calls must be sequenced.
struct Sketch {
  Sketch(std::uint64_t seed, std::string name, std::int64_t size);

  /// Log-uniform, and then often odd, prime, a power of two or one more than that.
  std::int64_t width(std::int64_t least, std::int64_t most);
  /// So many extents, with a product of about `product`.
  Dims extents(int count, std::int64_t product);
  /// A call on normal numbers. Often it is dense; otherwise its input is transposed, sliced or
  /// misaligned, or it has LayoutLeft throughout.
  conformance::Call laid_out(const Dims& shape);
  /// Such a call of about `elements` elements along one axis, by default any.
  conformance::Call along_axis(int least_rank = 1, std::optional<int> axis = {});
  conformance::Call without_axis(int least_rank = 1, std::optional<int> axis = {});

  conformance::Dice dice;
  std::string op;
  std::int64_t elements;
  DType type;  ///< A floating one, unless a drafter changes it.
};

}  // namespace ulpzero::perf
