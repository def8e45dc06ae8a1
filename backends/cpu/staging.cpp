#include <ulpzero/backends/cpu/staging.hpp>

#include <algorithm>
#include <cstdlib>

#include <ulpzero/backends/cpu/tile.hpp>

namespace ulpzero::detail {
namespace {

using namespace kernel;  // NOLINT(google-build-using-namespace)

/// Calls move(i, offset) for each iteration first + i of the Stretch, or move_lanes(i, offset) for
/// a register's worth of consecutive ones.
template <class Move, class MoveLanes>
void for_offsets(const Access& access, const Stretch& at, const Move& move,
                 const MoveLanes& move_lanes) {
  const Index step = static_cast<std::int32_t>(access.step);
  const Index line = access.line;
  const auto along = [&](Index i, Index offset, Index count) {
    const auto run = [&](Index stride) {
      for (Index j = 0; j < count; ++j) move(i + j, offset + j * stride);
    };
    if (step == 1 && count >= lane_count) {
      for (Index j = 0; j < count - lane_count; j += lane_count) move_lanes(i + j, offset + j);
      return move_lanes(i + count - lane_count, offset + count - lane_count);
    }
    // Spelled out so that the compiler vectorizes them.
    if (step == 1) return run(1);
    if (step == 0) return run(0);
    if (step == 2) return run(2);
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

/// The hardware alone does not keep enough of a stream in flight.
template <class S>
void send_ahead(const S* data, Index offset) {
  prefetch(data, offset + Index{2048 / sizeof(S)}, lane_count);
}

template <class S, class W>
void gather_as(W* __restrict words, const Access& access, const Stretch& at) {
  const auto* const data =
      reinterpret_cast<const Aliasing<S>*>(access.base);  // NOLINT(performance-no-int-to-ptr)
  for_offsets(
      access, at, [=](Index i, Index offset) { words[i] = data[offset]; },
      [=](Index i, Index offset) {
        send_ahead<S>(data, offset);
        store_lanes(words + i, load_lanes<S>(data + offset));
      });
}

template <class S, class W>
void scatter_as(const W* __restrict words, const Access& access, const Stretch& at) {
  auto* const data =
      reinterpret_cast<Aliasing<S>*>(access.base);  // NOLINT(performance-no-int-to-ptr)
  for_offsets(
      access, at, [=](Index i, Index offset) { data[offset] = static_cast<S>(words[i]); },
      [=](Index i, Index offset) {
        send_ahead<S>(data, offset);
        store_lanes<S>(data + offset, load_lanes(words + i));
      });
}

/// Where a Stretch of 16-bit elements starts, if it is consecutive whole registers of them.
std::uint16_t* dense_halves(const Access& access, const Stretch& at) {
  if (access.step != 1 || at.count % lane_count != 0 || !in_one_line(access, at)) return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<std::uint16_t*>(access.base) + offset_at(access, at.first);
}

template <class T>
void gather_halves(float* values, const Access& access, const Stretch& at) {
  const int count = at.count;
  if (const std::uint16_t* const from = dense_halves(access, at)) {
    for (int i = 0; i < count; i += lane_count) {
      send_ahead(from, i);
      store_values(values + i, load_pack<T, lane_count>(from + i));
    }
    return;
  }
  auto* const words = reinterpret_cast<std::uint32_t*>(values);
  gather(words, access, at);
  if (count == 1) return store_values(values, decode<T>(Simd<std::uint32_t>(*words)));
  for (int i = 0; i < count; i += lane_count)
    store_values(values + i, decode<T>(load_lanes(words + i)));
}

template <class T>
void scatter_halves(float* values, const Access& access, const Stretch& at) {
  const int count = at.count;
  if (std::uint16_t* const to = dense_halves(access, at)) {
    for (int i = 0; i < count; i += lane_count) {
      send_ahead(to, i);
      store_pack<T, lane_count>(to + i, load_values(values + i));
    }
    return;
  }
  auto* const words = reinterpret_cast<std::uint32_t*>(values);
  for (int i = 0; i < count; i += lane_count)
    store_lanes(words + i, encode<T>(load_values(values + i)));
  scatter(words, access, at);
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
  if (access.kind == OperandKind::constant) {
    std::fill_n(words, at.count, static_cast<std::uint32_t>(access.base));
    return;
  }
  if (access.bytes == 1) return gather_as<std::uint8_t>(words, access, at);
  if (access.bytes == 2) return gather_as<std::uint16_t>(words, access, at);
  gather_as<std::uint32_t>(words, access, at);
}

void gather(std::uint64_t* words, const Access& access, const Stretch& at) {
  if (access.kind == OperandKind::memory) return gather_as<std::uint64_t>(words, access, at);
  const auto count = [=, base = access.base](Index i, Index offset) { words[i] = base + offset; };
  for_offsets(access, at, count, [=](Index i, Index offset) {
    for (int lane = 0; lane < lane_count; ++lane) count(i + lane, offset + lane);
  });
}

void scatter(const std::uint32_t* words, const Access& access, const Stretch& at) {
  if (access.bytes == 1) return scatter_as<std::uint8_t>(words, access, at);
  if (access.bytes == 2) return scatter_as<std::uint16_t>(words, access, at);
  scatter_as<std::uint32_t>(words, access, at);
}

void scatter(const std::uint64_t* words, const Access& access, const Stretch& at) {
  scatter_as<std::uint64_t>(words, access, at);
}

void gather(float* values, const Access& access, const Stretch& at) {
  if (access.bytes == 4) return gather(reinterpret_cast<std::uint32_t*>(values), access, at);
  access.dtype == DType::float16 ? gather_halves<Float16>(values, access, at)
                                 : gather_halves<BFloat16>(values, access, at);
}

void scatter(float* values, const Access& access, const Stretch& at) {
  if (access.bytes == 4) return scatter(reinterpret_cast<std::uint32_t*>(values), access, at);
  access.dtype == DType::float16 ? scatter_halves<Float16>(values, access, at)
                                 : scatter_halves<BFloat16>(values, access, at);
}

}  // namespace ulpzero::detail
