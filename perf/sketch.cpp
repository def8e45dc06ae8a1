#include <ulpzero/perf/sketch.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace ulpzero::perf {
namespace {

using conformance::Call;

/// Only a tensor of one axis has longer rows. Some peers would take minutes over a few longer ones.
constexpr std::int64_t widest = (1 << 20) + 1;

bool is_prime(std::int64_t n) {
  for (std::int64_t divisor = 2; divisor * divisor <= n; ++divisor) {
    if (n % divisor == 0) return false;
  }
  return true;
}

/// From half of `n` to `n`.
std::int64_t awkward(conformance::Dice& dice, std::int64_t n) {
  const auto power_within = [](std::int64_t most) {
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(most)));
  };
  switch (dice.upto(n > 2 ? 4 : 0)) {
    case 1: return (n - 1) | 1;
    case 2: return power_within(n);
    case 3: return power_within(n - 1) + 1;
    case 4:
      while (!is_prime(n)) --n;
      return n;
    default: return n;
  }
}

/// The first axis of a matrix becomes the fastest, or else the second, as in channels last.
Dims transposed(int rank) {
  if (rank == 1) return {};
  std::vector<std::int64_t> order(static_cast<std::size_t>(rank));
  std::iota(order.begin(), order.end(), 0);
  const auto moved = order.begin() + (rank > 2 ? 1 : 0);
  std::rotate(moved, moved + 1, order.end());
  return Dims(order);
}

}  // namespace

std::int64_t log_uniform(conformance::Dice& dice, std::int64_t least, std::int64_t most) {
  constexpr std::int64_t grain = 1 << 30;
  const double u = static_cast<double>(dice.upto(grain - 1)) / grain;
  const double ratio = static_cast<double>(most + 1) / static_cast<double>(least);
  const auto drawn = static_cast<std::int64_t>(static_cast<double>(least) * std::pow(ratio, u));
  return std::max(least, std::min(drawn, most));
}

Sketch::Sketch(std::uint64_t seed, std::string name, std::int64_t size)
    : dice(seed),
      op(std::move(name)),
      elements(size),
      type(dice.pick(
          {DType::float32, DType::float32, DType::float64, DType::float16, DType::bfloat16})) {}

std::int64_t Sketch::width(std::int64_t least, std::int64_t most) {
  return std::max(least, awkward(dice, log_uniform(dice, least, std::min(most, widest))));
}

Dims Sketch::extents(int count, std::int64_t product) {
  std::vector<std::int64_t> sizes;
  for (int left = count - 1; left > 0; --left) {
    sizes.push_back(width(product >> left > 1 ? 2 : 1, product >> left));
    product /= sizes.back();
  }
  sizes.push_back(std::max<std::int64_t>(product, 1));
  // The first was drawn from the widest range, and the last is what was left.
  std::rotate(sizes.begin(), sizes.begin() + dice.upto(count - 1), sizes.end());
  return Dims(sizes);
}

Call Sketch::laid_out(const Dims& shape) {
  Call call{op, type, shape, {}, {}, conformance::normal()};
  const int rank = shape.size();
  switch (dice.upto(7)) {
    case 0: call.layout.left = call.out.left = rank > 1; break;
    case 1: call.layout.order = transposed(rank); break;
    case 2:
      if (rank == 1 || dice.one_in(3)) {
        call.layout.step = 2;
      } else {
        call.layout.pad = 1;
      }
      break;
    case 3: call.layout.offset = dice.pick({1, 1, 2, 3}); break;
    default: break;
  }
  return call;
}

Call Sketch::along_axis(int least_rank, std::optional<int> axis) {
  const int rank = std::max(least_rank, dice.pick({1, 2, 2, 2, 2, 3, 3, 4}));
  if (!axis) axis = dice.one_in(3) ? rank - 1 : static_cast<int>(dice.upto(rank - 1));
  Dims shape;
  if (rank == 1) {
    shape = {awkward(dice, elements)};
  } else {
    const std::int64_t length = width(2, elements >> (rank - 1));
    const Dims others = extents(rank - 1, elements / length);
    for (int at = 0; at < rank; ++at)
      shape.push_back(at == *axis ? length : others[at < *axis ? at : at - 1]);
  }
  Call call = laid_out(shape);
  call.axis = *axis;
  return call;
}

Call Sketch::without_axis(int least_rank, std::optional<int> axis) {
  Call call = along_axis(least_rank, axis);
  call.axis = {};
  return call;
}

}  // namespace ulpzero::perf
