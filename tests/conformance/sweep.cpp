#include <ulpzero/tests/conformance/sweep.hpp>

#include <algorithm>
#include <array>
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
constexpr std::int64_t block_size = 1 << 12;

/// |result - precise| in units of the last place that `precise` has as a float. It has no branch,
/// so that it vectorizes.
double ulps_between(double result, double precise) {
  constexpr double wrong = std::numeric_limits<double>::infinity();
  constexpr double beyond = 0x1p128;
  const auto bits = [](double x) { return math::bit_cast<Bits>(x); };
  // Infinity is right for all that overflows, and otherwise counts as the next power of two.
  const double wanted = std::abs(precise);
  const double found = std::min(std::abs(result), std::max(wanted, beyond));
  const Bits binade = bits(std::min(std::max(wanted, 0x1p-126), 0x1p127)) >> 52;
  const double per_ulp = math::bit_cast<double>((2 * 1023 + 23 - binade) << 52);

  double ulps = found == wanted ? 0 : std::abs(found - wanted) * per_ulp;
  ulps = (bits(result) ^ bits(precise)) >> 63 == 0 ? ulps : wrong;
  ulps = wanted == 0 ? (found == 0 ? ulps : wrong) : ulps;
  ulps = std::isnan(result) ? wrong : ulps;
  return std::isnan(precise) ? (bits(result) == math::Ieee<double>::canonical_nan ? 0 : wrong)
                             : ulps;
}

struct Block {
  WorstError worst;
  Bits digest = 0;
};

/// `Stored` is float, or a byte for a predicate.
template <class Stored>
Block measure(const Accuracy& accuracy, std::span<const float> x, const Stored* results,
              std::int64_t position) {
  std::array<double, block_size> precise;
  std::array<double, block_size> ulps;
  accuracy.precise(x, precise.data());
  for (std::size_t i = 0; i < x.size(); ++i) ulps[i] = ulps_between(results[i], precise[i]);

  Block block;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (ulps[i] > block.worst.ulps) [[unlikely]] {
      block.worst = {ulps[i], x[i], static_cast<double>(results[i]), precise[i]};
    }
    block.digest +=
        digest_term(position++, math::bit_cast<math::Unsigned<sizeof(Stored)>>(results[i]));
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
      const std::span some(x + at, x + std::min(at + block_size, count));
      blocks[static_cast<std::size_t>(at / block_size)] =
          measure<Stored>(*c.sweep, some, results.data() + at, first + at);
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
