// Offsets and sparse matrices, from integer and exactly rounded arithmetic alone.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include <ulpzero/tests/conformance/generate.hpp>
#include <ulpzero/tests/conformance/segment/segment.hpp>

namespace ulpzero::conformance {
namespace {

constexpr Bits golden = 2654435761;

/// Calls visit(column) for each neighbour of a point, in ascending order.
template <class Visit>
void for_neighbours(int points, std::int64_t side, std::int64_t row, const Visit& visit) {
  const auto inside = [side](std::int64_t at) { return at >= 0 && at < side; };
  const std::int64_t x = row % side;
  const std::int64_t y = row / side % side;
  const std::int64_t z = row / side / side;
  for (const int i : {-1, 0, 1}) {
    for (const int j : {-1, 0, 1}) {
      for (const int k : {-1, 0, 1}) {
        if (points == 7 && std::abs(i) + std::abs(j) + std::abs(k) > 1) continue;
        if (inside(z + i) && inside(y + j) && inside(x + k)) visit(row + (i * side + j) * side + k);
      }
    }
  }
}

}  // namespace

std::vector<std::int64_t> Partition::offsets() const {
  std::vector<std::int64_t> before{0};
  before.reserve(static_cast<std::size_t>(count) + 1);
  for (std::int64_t s = 0; s < count; ++s) before.push_back(before.back() + weight(s));
  const std::int64_t all = std::max<std::int64_t>(before.back(), 1);
  for (std::int64_t& offset : before)
    offset = margin + static_cast<std::int64_t>(__int128_t{offset} * entries / all);
  return before;
}

Operand Partition::operand() const {
  return {dtype, {count + 1}, layout, constant(0), [partition = *this](const Tensor& tensor) {
            const Elements elements(tensor);
            std::int64_t position = 0;
            for (const std::int64_t offset : partition.offsets())
              elements.store(position++, static_cast<Bits>(offset));
          }};
}

void Partition::describe(Case& c) const {
  c.tag(name + "_" + std::to_string(count) + "_of_" + std::to_string(entries));
  if (margin != 0) c.tag("margin" + std::to_string(margin));
  c.tag(std::string(name_of(dtype))).tag(name_of(layout));
}

Partition Partition::with_margin(std::int64_t unused) const {
  Partition partition = *this;
  partition.margin = unused;
  return partition;
}

Partition Partition::stored_as(DType type, const Layout& how) const {
  Partition partition = *this;
  partition.dtype = type;
  partition.layout = how;
  return partition;
}

Partition even(std::int64_t count, std::int64_t entries) {
  return {"even", count, entries, [](std::int64_t /*segment*/) { return 1; }};
}

Partition ragged(std::int64_t count, std::int64_t entries) {
  return {"ragged", count, entries, [](std::int64_t segment) {
            const Bits random = split_mix(0, segment);
            const Bits weight = segment > 0 && random % 4 == 0 ? 0 : 1 + (random >> 8) % 64;
            return static_cast<std::int64_t>(weight << (random >> 32) % 5);
          }};
}

Partition lopsided(std::int64_t count, std::int64_t entries) {
  return {"lopsided", count, entries, [count](std::int64_t segment) -> std::int64_t {
            return segment < count / 2 ? 0 : segment > count / 2 ? 1 : count - 1 - count / 2;
          }};
}

Partition power_law(std::int64_t count, std::int64_t entries) {
  return {"power_law", count, entries, [count](std::int64_t segment) {
            const Bits rank = 1 + static_cast<Bits>(segment) * golden % static_cast<Bits>(count);
            const double root = std::sqrt(static_cast<double>(rank));
            return static_cast<std::int64_t>(0x1p40 / (root * std::sqrt(root)));
          }};
}

Partition lengths(const std::vector<std::int64_t>& each, std::int64_t times) {
  std::string name = "lengths" + std::to_string(each.front());
  if (each.size() > 1) name += "to" + std::to_string(each.back());
  return {name, std::ssize(each) * times,
          std::accumulate(each.begin(), each.end(), std::int64_t{0}) * times,
          [each](std::int64_t segment) {
            return each[static_cast<std::size_t>(segment) % each.size()];
          }};
}

Pattern scattered(const Partition& rows, std::int64_t width) {
  return {rows, width,
          [width](std::int64_t /*row*/, std::int64_t first, std::int64_t count,
                  std::vector<std::int64_t>& columns) {
            for (std::int64_t j = 0; j < count; ++j) {
              const std::int64_t gap = std::max<std::int64_t>(width / count, 1);
              const auto random = static_cast<std::uint32_t>(static_cast<Bits>(first + j) * golden);
              columns.push_back((j * gap + random / 128 % gap) % width);
            }
          }};
}

Pattern stencil(int points, std::int64_t side) {
  const std::int64_t rows = side * side * side;
  const std::int64_t line = 3 * side - 2;
  const auto length = [=](std::int64_t row) {
    std::int64_t count = 0;
    for_neighbours(points, side, row, [&](std::int64_t /*column*/) { ++count; });
    return count;
  };
  return {{"stencil" + std::to_string(points), rows,
           points == 7 ? 7 * rows - 6 * side * side : line * line * line, length},
          rows,
          [=](std::int64_t row, std::int64_t /*first*/, std::int64_t /*count*/,
              std::vector<std::int64_t>& columns) {
            for_neighbours(points, side, row, [&](std::int64_t at) { columns.push_back(at); });
          }};
}

}  // namespace ulpzero::conformance
