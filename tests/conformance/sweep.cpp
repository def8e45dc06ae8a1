#include <ulpzero/tests/conformance/sweep.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <sstream>
#include <vector>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/tests/conformance/generate.hpp>
#include <ulpzero/tests/conformance/instance.hpp>

namespace ulpzero::conformance {
namespace {

constexpr std::int64_t piece_size = 1 << 22;
constexpr std::int64_t block_size = 1 << 14;

/// |result - precise| in units of the last place that `precise` has as a float.
double ulps_between(float result, double precise) {
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (std::isnan(precise) || std::isnan(result)) {
    const bool canonical =
        math::bit_cast<std::uint32_t>(result) == math::Ieee<float>::canonical_nan;
    return canonical && std::isnan(precise) ? 0 : wrong;
  }
  if (std::signbit(result) != std::signbit(precise) || (precise == 0 && result != 0)) return wrong;
  // Infinity is right for all that overflows, and otherwise counts as the next power of two.
  constexpr double beyond = 0x1p128;
  const double wanted = std::abs(precise);
  const double found = std::isinf(result) ? std::max(wanted, beyond) : std::abs(result);
  if (found == wanted) return 0;
  const Bits binade = std::clamp<Bits>(math::bit_cast<Bits>(wanted) >> 52, 1023 - 126, 1023 + 127);
  return std::abs(found - wanted) * math::bit_cast<double>((2 * 1023 + 23 - binade) << 52);
}

struct Block {
  WorstError worst;
  Bits digest = 0;
};

/// `Stored` is float, or a byte for a predicate.
template <class Stored>
Block measure(const Accuracy& accuracy, const float* x, const Stored* results, std::int64_t count,
              std::int64_t position) {
  Block block;
  for (std::int64_t i = 0; i < count; ++i) {
    const double precise = accuracy.precise(x[i]);
    const auto result = static_cast<float>(results[i]);
    const double ulps = ulps_between(result, precise);
    if (ulps > block.worst.ulps) block.worst = {ulps, x[i], result, precise};
    block.digest +=
        digest_term(position + i, math::bit_cast<math::Unsigned<sizeof(Stored)>>(results[i]));
  }
  return block;
}

template <class Stored>
Sweep sweep_into(const Case& c) {
  const std::int64_t size = c.elements();
  const auto step = static_cast<std::uint32_t>(c.inputs.front().values.period);
  std::vector<float> arguments(static_cast<std::size_t>(std::min(size, piece_size)));
  std::vector<Stored> results(arguments.size());
  float* const x = arguments.data();
  Block all;
  for (std::int64_t first = 0; first < size; first += piece_size) {
    const std::int64_t count = std::min(piece_size, size - first);
#pragma omp parallel for
    for (std::int64_t i = 0; i < count; ++i) {
      x[i] = math::bit_cast<float>(static_cast<std::uint32_t>(first + i) * step);
    }
    c.run(Executor::host(), {Tensor(x, {count})},
          {Tensor(results.data(), c.outputs.front().dtype, {count})});
    fence(Executor::host());

    std::vector<Block> blocks(static_cast<std::size_t>((count + block_size - 1) / block_size));
#pragma omp parallel for schedule(dynamic)
    for (std::int64_t at = 0; at < count; at += block_size) {
      blocks[static_cast<std::size_t>(at / block_size)] = measure(
          *c.sweep, x + at, results.data() + at, std::min(block_size, count - at), first + at);
    }
    for (const Block& block : blocks) {
      if (block.worst.ulps > all.worst.ulps) all.worst = block.worst;
      all.digest += block.digest;
    }
  }
  return {all.worst, join_digests({all.digest})};
}

}  // namespace

Sweep run_sweep(const Case& c) {
  return c.outputs.front().dtype == DType::boolean ? sweep_into<std::uint8_t>(c)
                                                   : sweep_into<float>(c);
}

std::string describe(const WorstError& worst) {
  if (worst.ulps == 0) return "exact";
  std::ostringstream text;
  text << "worst error " << std::setprecision(5) << worst.ulps << " ULP, at " << std::hexfloat
       << worst.argument << ", which gives " << worst.result << " for " << worst.precise;
  return text.str();
}

}  // namespace ulpzero::conformance
