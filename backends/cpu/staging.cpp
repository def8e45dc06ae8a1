#include <ulpzero/backends/cpu/staging.hpp>

#include <cstdlib>

#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {
namespace {

/// Calls move(i, offset) for each iteration first + i of the Stretch.
template <class Move>
void for_offsets(const Access& access, const Stretch& at, const Move& move) {
  const Index step = static_cast<std::int32_t>(access.step);
  const Index line = access.line;
  const auto along = [&](Index i, Index offset, Index count) {
    const auto run = [&](Index stride) {
      for (Index j = 0; j < count; ++j) move(i + j, offset + j * stride);
    };
    // Spelled out so that the compiler vectorizes them.
    if (step == 1) return run(1);
    if (step == 0) return run(0);
    run(step);
  };
  if (access.levels == 0) return along(0, offset_at(access, at.first), at.count);

  const Index next_line =
      static_cast<std::int32_t>(access.level[0].jump + access.line * access.step);
  for (Index i = 0; i < at.count;) {
    const auto iteration = static_cast<std::uint32_t>(at.first + i);
    const Index offset = offset_at(access, iteration);
    const Index passed = access.level[0].steps(iteration);
    const Index run = lesser((passed + 1) * line - iteration, at.count - i);
    if (run < line) {
      along(i, offset, run);
      i += run;
      continue;
    }
    // Whole lines that are evenly spaced: the inner loop is the longer, or has the shorter stride.
    const Index lines = lesser((at.count - i) / line, access.lines - passed % access.lines);
    constexpr Index few = 8;
    const bool closer = next_line != 0 && std::abs(next_line) < std::abs(step);
    if (line < few ? lines > line : closer && lines >= few) {
      for (Index j = 0; j < line; ++j) {
        for (Index l = 0; l < lines; ++l) move(i + l * line + j, offset + l * next_line + j * step);
      }
    } else {
      for (Index l = 0; l < lines; ++l) along(i + l * line, offset + l * next_line, line);
    }
    i += lines * line;
  }
}

/// Tensors hold other types than the S that they move as.
template <class S>
using Aliasing [[gnu::may_alias]] = S;

template <class S, class W>
void gather_as(W* __restrict words, const Access& access, const Stretch& at) {
  const auto* const data =
      reinterpret_cast<const Aliasing<S>*>(access.base);  // NOLINT(performance-no-int-to-ptr)
  for_offsets(access, at, [=](Index i, Index offset) { words[i] = data[offset]; });
}

template <class S, class W>
void scatter_as(const W* __restrict words, const Access& access, const Stretch& at) {
  auto* const data =
      reinterpret_cast<Aliasing<S>*>(access.base);  // NOLINT(performance-no-int-to-ptr)
  for_offsets(access, at, [=](Index i, Index offset) { data[offset] = static_cast<S>(words[i]); });
}

}  // namespace

std::int32_t offset_at(const Access& access, std::uint32_t iteration) {
  std::uint32_t offset = iteration * access.step;
  ULPZERO_KEEP_LOOP
  for (int i = 0; i < access.levels; ++i) {
    offset += access.level[i].steps(iteration) * access.level[i].jump;
  }
  return static_cast<std::int32_t>(offset);
}

void gather(std::uint32_t* words, const Access& access, const Stretch& at) {
  if (access.bytes == 1) return gather_as<std::uint8_t>(words, access, at);
  if (access.bytes == 2) return gather_as<std::uint16_t>(words, access, at);
  gather_as<std::uint32_t>(words, access, at);
}

void gather(std::uint64_t* words, const Access& access, const Stretch& at) {
  if (access.kind == OperandKind::memory) return gather_as<std::uint64_t>(words, access, at);
  for_offsets(access, at,
              [=, base = access.base](Index i, Index offset) { words[i] = base + offset; });
}

void scatter(const std::uint32_t* words, const Access& access, const Stretch& at) {
  if (access.bytes == 1) return scatter_as<std::uint8_t>(words, access, at);
  if (access.bytes == 2) return scatter_as<std::uint16_t>(words, access, at);
  scatter_as<std::uint32_t>(words, access, at);
}

void scatter(const std::uint64_t* words, const Access& access, const Stretch& at) {
  scatter_as<std::uint64_t>(words, access, at);
}

}  // namespace ulpzero::detail
