// The one table of cases, behind the unit tests, `ulpzero conform` and `ulpzero bench`.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::conformance {

using Table = std::deque<Case>;

/// What a family of operators brings to the suite.
struct Family {
  std::vector<std::string> operators;
  /// The case for a call with default options. `indices` counts those of an indexing operator.
  Case (*plain)(const Call& call, std::int64_t indices);
  /// Each adds some of the family's cases.
  std::vector<void (*)(Table&)> parts;
  /// Which of the unit tests' common checks suit its operators.
  enum class Kind : std::uint8_t {
    along_axis,  ///< They work on rows or indices along an axis, and have one output.
    mapping,     ///< They take no axis.
    layer,       ///< Norms and losses, which have tensors of many shapes and several outputs.
    irregular,   ///< Where an element goes depends on the data.
  };
  Kind kind = Kind::along_axis;
};

const std::vector<Family>& families();

/// Every case whose element type is built.
const Table& table();

/// Throws std::invalid_argument if no family has the operator.
Case plain_case(const Call& call, std::int64_t indices);

inline constexpr std::array floating_dtypes{DType::float16, DType::bfloat16, DType::float32,
                                            DType::float64};

/// 2^k - 1, 2^k and 2^k + 1 for k from `first` to `last`: where schedules change form.
std::vector<std::int64_t> round_powers_of_two(int first, int last);

/// Each way but the dense one in which a matrix can lie.
std::vector<Layout> unusual_layouts();

/// Matrices that fill the tiles of a transpose, leave some part empty, or are narrower than one.
std::vector<Dims> transposed_shapes();

constexpr std::int64_t two_to(int power) { return std::int64_t{1} << power; }

/// Where 32-bit positions fail, signed and then unsigned. Each form of each schedule has a huge
/// case just past either: the first alone finds a signed position in code that the second never
/// takes.
inline constexpr std::array huge_marks{two_to(31), two_to(32)};

}  // namespace ulpzero::conformance
