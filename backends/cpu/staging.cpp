#include <ulpzero/backends/cpu/staging.hpp>

#include <algorithm>
#include <cstdlib>

#include <ulpzero/backends/cpu/tile.hpp>

namespace ulpzero::detail {
namespace {

using namespace kernel;  // NOLINT(google-build-using-namespace)

Index step_of(const Access& access) { return static_cast<std::int32_t>(access.step); }

/// Whole lines that are evenly spaced.
struct Lines {
  Index count;
  Index length;
  Index step;  ///< Within a line,
  Index next;  ///< and from one to the next.
};

/// A mover takes iteration `first + i` of a Stretch between place i of a buffer and an offset. It
/// has `one(i, offset)`, `line(i, offset, count)` and `lines(i, offset, lines)`.
template <class Mover>
ULPZERO_FN void move_stretch(const Access& access, const Stretch& at, const Mover& mover) {
  if (access.levels == 0) return mover.line(0, offset_at(access, at.first), at.count);
  const Index line = access.line;
  const Index next = static_cast<std::int32_t>(access.level[0].jump + access.line * access.step);
  for (Index i = 0; i < at.count;) {
    const auto iteration = static_cast<std::uint32_t>(at.first + i);
    const Index offset = offset_at(access, iteration);
    const std::uint32_t passed = access.level[0].steps(iteration);
    const Index run = lesser((passed + 1) * line - iteration, at.count - i);
    if (run < line) {
      mover.line(i, offset, run);
      i += run;
      continue;
    }
    const Index count =
        lesser<Index>(access.level[0].steps(static_cast<std::uint32_t>(at.count - i)),
                      access.lines - passed % access.lines);
    mover.lines(i, offset, {count, line, step_of(access), next});
    i += count * line;
  }
}

/// The inner loop is the longer, or has the shorter stride.
template <class Mover>
ULPZERO_FN void move_lines(const Mover& mover, Index i, Index offset, const Lines& lines) {
  constexpr Index few = masked_moves ? 4 : 8;
  const bool closer = lines.next != 0 && std::abs(lines.next) < std::abs(lines.step);
  if (lines.length < few ? lines.count > lines.length : closer && lines.count >= 8) {
    for (Index j = 0; j < lines.length; ++j) {
      for (Index l = 0; l < lines.count; ++l)
        mover.one(i + l * lines.length + j, offset + l * lines.next + j * lines.step);
    }
  } else {
    for (Index l = 0; l < lines.count; ++l)
      mover.line(i + l * lines.length, offset + l * lines.next, lines.length);
  }
}

/// Calls use(j) for registers that cover `count` places, at least one register's worth. The last
/// may overlap the one before.
template <class Use>
ULPZERO_FN void cover_with_registers(Index count, const Use& use) {
  ULPZERO_KEEP_LOOP
  for (Index j = 0; j < count; j += lane_count) use(lesser(j, count - lane_count));
}

/// Place j gets the first lane of values(j), and the next places the other lanes.
template <class W, class Values>
ULPZERO_FN void generate(W* words, Index count, const Values& values) {
  if (count < lane_count) return store_first_lanes(words, values(0), static_cast<int>(count));
  cover_with_registers(count, [&](Index j) { store_lanes(words + j, values(j)); });
}

/// Tensors hold other types than the S that they move as.
template <class S>
using Aliasing [[gnu::may_alias]] = S;

/// The hardware alone does not keep enough of a stream in flight.
template <class S>
void send_ahead(const S* data, Index offset) {
  prefetch(data, offset + Index{2048 / sizeof(S)}, lane_count);
}

/// A register's worth of an output.
template <class S>
ULPZERO_FN void put_lanes(S* to, const Simd<Word<S>>& lanes, bool streams) {
  if (streams) return stream_lanes(to, lanes);
  send_ahead(to, 0);
  store_lanes(to, lanes);
}

template <class S>
struct Reader {
  using W = Word<S>;

  W* __restrict words;
  const Aliasing<S>* data;
  Index step;

  ULPZERO_FN void one(Index i, Index offset) const { words[i] = data[offset]; }

  ULPZERO_FN void line(Index i, Index offset, Index count) const {
    if (step == 0) {
      return generate(words + i, count, [all = Simd<W>(data[offset])](Index) { return all; });
    }
    if (step == 1 && count >= lane_count) {
      return cover_with_registers(count, [&](Index j) {
        send_ahead<S>(data, offset + j);
        store_lanes(words + i + j, load_lanes<S>(data + offset + j));
      });
    }
    if (step == 1 && masked_moves) {
      const auto few = static_cast<int>(count);
      return store_first_lanes(words + i, load_first_lanes<S>(data + offset, few), few);
    }
    const auto run = [&](Index stride) {
      for (Index j = 0; j < count; ++j) one(i + j, offset + j * stride);
    };
    step == 2 ? run(2) : run(step);  // Spelled out so that the compiler vectorizes it.
  }

  /// If neighbouring lines are next to each other, they are transposed in registers.
  ULPZERO_FN void lines(Index i, Index offset, const Lines& all) const {
    if (all.next == 1 && all.length >= lane_count && step != 0 && all.count > 1) {
      turn_long(words + i, data + offset, all);
    } else if (all.next == 1 && all.length < lane_count && all.count >= lane_count) {
      turn_short(words + i, data + offset, all);
    } else {
      move_lines(*this, i, offset, all);
    }
  }

 private:
  ULPZERO_FN static void turn_long(W* to, const S* from, const Lines& all) {
    alignas(64) S turned[lane_count * lane_count];
    cover_with_registers(all.length, [&](Index j) {
      for (Index top = 0; top < all.count; top += lane_count) {
        const auto count = static_cast<int>(lesser<Index>(all.count - top, lane_count));
        stage<true>(turned, from + j * all.step + top, 1, all.step, 0, count, lane_count);
        ULPZERO_KEEP_LOOP
        for (Index l = 0; l < count; ++l)
          store_lanes(to + (top + l) * all.length + j, load_lanes(turned + l * lane_count));
      }
    });
  }

  ULPZERO_FN static void turn_short(W* to, const S* from, const Lines& all) {
    alignas(64) W columns[lane_count * lane_count];
    const auto length = static_cast<int>(all.length);
    cover_with_registers(all.count, [&](Index top) {
      ULPZERO_KEEP_LOOP
      for (Index j = 0; j < length; ++j)
        store_lanes(columns + j * lane_count, load_lanes(from + top + j * all.step));
      stage<false>(static_cast<const W*>(columns), to + top * length, 1, length, 0, length,
                   lane_count);
    });
  }
};

struct Counter {
  std::uint64_t* __restrict words;
  std::uint64_t base;
  Index step;

  ULPZERO_FN void one(Index i, Index offset) const { words[i] = base + offset; }
  ULPZERO_FN void line(Index i, Index offset, Index count) const {
    const auto spread = reinterpret<std::uint64_t>(convert<Index>(lane_numbers()) * step);
    generate(words + i, count, [&](Index j) { return spread + (base + offset + j * step); });
  }
  ULPZERO_FN void lines(Index i, Index offset, const Lines& all) const {
    for (Index l = 0; l < all.count; ++l)
      line(i + l * all.length, offset + l * all.next, all.length);
  }
};

template <class S>
struct Writer {
  const Word<S>* __restrict words;
  Aliasing<S>* data;
  Index step;
  bool streams;

  ULPZERO_FN void one(Index i, Index offset) const { data[offset] = static_cast<S>(words[i]); }

  ULPZERO_FN void line(Index i, Index offset, Index count) const {
    if (step == 1 && count >= lane_count) {
      const bool whole = streams && is_aligned(data + offset, 64) && count * sizeof(S) % 64 == 0;
      return cover_with_registers(count, [&](Index j) {
        put_lanes<S>(data + offset + j, load_lanes(words + i + j), whole);
      });
    }
    if (step == 1 && masked_moves) {
      const auto few = static_cast<int>(count);
      return store_first_lanes<S>(data + offset, load_first_lanes(words + i, few), few);
    }
    for (Index j = 0; j < count; ++j) one(i + j, offset + j * step);
  }

  ULPZERO_FN void lines(Index i, Index offset, const Lines& all) const {
    move_lines(*this, i, offset, all);
  }
};

template <class S>
S* elements_of(const Access& access) {
  return reinterpret_cast<S*>(access.base);  // NOLINT(performance-no-int-to-ptr)
}

template <class S>
void gather_as(Word<S>* words, const Access& access, const Stretch& at) {
  move_stretch(access, at, Reader<S>{words, elements_of<S>(access), step_of(access)});
}

template <class S>
void scatter_as(const Word<S>* words, const Access& access, const Stretch& at) {
  move_stretch(access, at,
               Writer<S>{words, elements_of<S>(access), step_of(access), access.streams});
}

/// Where a Stretch of 16-bit elements starts, if it is consecutive whole registers of them.
std::uint16_t* dense_halves(const Access& access, const Stretch& at) {
  if (access.step != 1 || at.count % lane_count != 0 || !in_one_line(access, at)) return nullptr;
  return elements_of<std::uint16_t>(access) + offset_at(access, at.first);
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
    const bool streams = access.streams && streams_at(to);
    for (int i = 0; i < count; i += lane_count)
      put_lanes(to + i, encode<T>(load_values(values + i)), streams);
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
  move_stretch(access, at, Counter{words, access.base, step_of(access)});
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
