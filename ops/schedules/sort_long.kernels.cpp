// Long rows go through the radix sort, a byte of the key at a time. The first pass reads the
// inputs and the last writes the outputs. Between them the pairs go back and forth between scratch
// and a second stop, which is the outputs' own memory where more scratch would break the bound.
#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include <ulpzero/ops/schedules/radix_sorter.hpp>
#include <ulpzero/ops/schedules/sort_key.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Where the keys or the values of all rows are before or after some pass.
struct Stop {
  static constexpr int in_scratch = -1;

  Line line = {};
  Index pitch = 0;           ///< In bytes, between the slots of scratch or the rows of one loop.
  int operand = in_scratch;  ///< Whose memory it is.
};

struct Stops {
  enum Which : std::uint8_t { input, first, second, output, count };

  Stop keys[count];
  Stop values[count];
  Walk<SortRows::operands> rows;
  int passes;
  Alarm unless;

  [[nodiscard]] ULPZERO_KERNEL bool stopped() const { return is_raised(unless); }

  /// Where the pairs are after so many passes.
  [[nodiscard]] ULPZERO_KERNEL int after(int done) const {
    return done == 0 ? input : done == passes ? output : done % 2 != 0 ? first : second;
  }

  [[nodiscard]] ULPZERO_KERNEL Line find(const Stop& stop, Index row, Index slot) const {
    Index offset = (stop.operand == Stop::in_scratch ? slot : row) * stop.pitch;
    if (!rows.in_line() && stop.operand != Stop::in_scratch) [[unlikely]] {
      const Spot<SortRows::operands> spot = rows.at(row);
      offset = 0;
      // By masks: to index the offsets would keep them in memory.
      ULPZERO_UNROLL
      for (int operand = 0; operand < SortRows::operands; ++operand)
        offset |= spot.offset[operand] & -Index{(1 << stop.operand >> operand) & 1};
    }
    return {stop.line.data + offset, stop.line.step, stop.line.width};
  }
};

struct Positions {
  ULPZERO_KERNEL Index operator[](Index i) const { return i; }
};

template <class Elements>
struct Gathered {
  Elements elements;
  Spaced<std::uint64_t> positions;

  ULPZERO_KERNEL auto operator[](Index i) const {
    return elements[static_cast<Index>(positions[i])];
  }
};

/// The types are those of registers. Elements in memory may be narrower, and positions wider.
template <class K, class V, class P>
struct RowRoute : Stops {
  using Key = K;
  using Value = V;
  using Place = P;
  static constexpr bool batched = true;

  struct Ends {
    Line keys_in;
    Line values_in;
    Line keys_out;
    Line values_out;
    bool gathers;  ///< The keys were not carried, and are read from the input by their positions.

    [[nodiscard]] ULPZERO_KERNEL bool has_values() const { return values_out.width != 0; }

    ULPZERO_KERNEL void read_keys(const auto& f) const {
      if constexpr (sizeof(Place) == 8) {
        if (gathers) {
          return with_elements<8>(keys_in, [&](auto elements) {
            f(Gathered<decltype(elements)>{elements, Spaced<std::uint64_t>(values_in)});
          });
        }
      }
      read<Key>(keys_in, f);
    }
    ULPZERO_KERNEL void read_values(const auto& f) const {
      if (values_in.width != 0) return read<Value>(values_in, f);
      if (has_values()) f(Positions{});
    }
    ULPZERO_KERNEL void write_keys(const auto& f) const { with_elements<sizeof(Key)>(keys_out, f); }
    ULPZERO_KERNEL void write_values(const auto& f) const { with_elements<8>(values_out, f); }

    /// Dense words are read at constant offsets, or a register at a time.
    template <class T>
    ULPZERO_KERNEL static void read(const Line& line, const auto& f) {
      if (line.width == sizeof(T) && line.step == sizeof(T))
        return f(reinterpret_cast<const T*>(line.data));
      with_elements<sizeof(T)>(line, f);
    }
  };

  SortKey<Key> order;

  [[nodiscard]] ULPZERO_KERNEL Ends ends(int pass, Index row, Index slot) const {
    const int from = after(pass);
    const int to = after(pass + 1);
    const bool gathers = sizeof(Place) == 8 && keys[from].line.width == 0;
    return {find(keys[gathers ? int{input} : from], row, slot), find(values[from], row, slot),
            find(keys[to], row, slot), find(values[to], row, slot), gathers};
  }
};

/// Chooses the stops, and lays out the scratch that they need.
class Itinerary {
 public:
  Itinerary(const SortRows& rows, Index slots, int passes) : rows_(rows), slots_(slots) {
    stops_.keys[Stops::input] = within(SortRows::keys_in);
    stops_.values[Stops::input] = within(SortRows::values_in);
    stops_.keys[Stops::output] = within(SortRows::keys_out);
    stops_.values[Stops::output] = within(SortRows::values_out);
    stops_.passes = passes;
    stops_.unless = rows.unless;
    if (passes == 1) return;

    const int key_bytes = size_of(rows.dtype);
    const int value_bytes = carried_bytes(rows);
    stops_.keys[Stops::first] = scratch(key_bytes, rows.spare[0]);
    stops_.values[Stops::first] = scratch(value_bytes, rows.spare[1]);
    if (passes == 2) return;

    Stop& keys = stops_.keys[Stops::second];
    Stop& values = stops_.values[Stops::second];
    const int index_bytes = rows.line[SortRows::values_out].width;
    if (2 * slots <= rows.rows.iterations()) {
      keys = scratch(key_bytes);
      values = scratch(value_bytes);
    } else if (rows.line[SortRows::keys_out].width != 0) {
      keys = within(SortRows::keys_out);
      values = within(SortRows::values_out, value_bytes);
    } else if (key_bytes > value_bytes && key_bytes <= index_bytes) {
      keys = within(SortRows::values_out, key_bytes);
      values = scratch(value_bytes);
    } else {
      // Beside wide positions there is no room for keys, which are then gathered again.
      const bool gathers = rows.wide && rows.line[SortRows::values_in].width == 0;
      keys = scratch(gathers && value_bytes == 8 ? 0 : key_bytes);
      values = within(SortRows::values_out, value_bytes);
    }
  }

  /// The width of a value between passes.
  static int carried_bytes(const SortRows& rows) {
    const int width = rows.line[SortRows::values_out].width;
    return rows.line[SortRows::values_in].width != 0 || rows.wide ? width : lesser(width, 4);
  }

  [[nodiscard]] Index scratch_bytes() const { return bytes_; }

  [[nodiscard]] Stops stops(std::byte* scratch) const {
    Stops stops = stops_;
    stops.rows = Walk<SortRows::operands>(rows_.rows);
    int array = 0;
    for (const int which : {Stops::first, Stops::second}) {
      for (Stop* const stop : {&stops.keys[which], &stops.values[which]}) {
        if (stop->operand != Stop::in_scratch || stop->line.width == 0) continue;
        if (const Index offset = offsets_[array++]; offset != in_spare)
          stop->line.data = scratch + offset;
      }
    }
    return stops;
  }

 private:
  static constexpr Index in_spare = -1;

  [[nodiscard]] Stop within(int operand) const {
    return {rows_.line[operand], rows_.rows.innermost().stride[operand], operand};
  }

  /// Narrower elements in an output's memory, packed if its rows are dense.
  [[nodiscard]] Stop within(int operand, int width) const {
    Stop stop = within(operand);
    if (stop.line.width != 0 && std::abs(stop.line.step) == stop.line.width)
      stop.line.step = stop.line.step < 0 ? -width : width;
    stop.line.width = width;
    return stop;
  }

  Stop scratch(int width, const Line& spare = {}) {
    if (width == 0) return {};
    const Index pitch = rows_.length * width;
    // Not by ScratchLayout, whose stagger would break the bound for short rows of bytes.
    offsets_[arrays_++] =
        spare.width != 0 ? in_spare : std::exchange(bytes_, bytes_ + round_up(slots_ * pitch, 64));
    return {{spare.data, width, width}, pitch};
  }

  const SortRows& rows_;
  Index slots_;
  Stops stops_{};
  Index bytes_ = 0;
  Index offsets_[4] = {};
  int arrays_ = 0;
};

/// An even number, so that the first pass writes scratch alone and a sort can be in place. Bytes
/// that are not sorted in place need only one. While sizing scratch, null data may be in place.
int passes_for(const SortRows& rows, bool sizing) {
  const auto in_place = [&](const Line& in, const Line& out) {
    return in.width != 0 && out.width != 0 && in.data == out.data && (sizing || in.data != nullptr);
  };
  const bool overwrites = in_place(rows.line[SortRows::keys_in], rows.line[SortRows::keys_out]) ||
                          in_place(rows.line[SortRows::values_in], rows.line[SortRows::values_out]);
  return greater(size_of(rows.dtype), overwrites ? 2 : 1);
}

/// Calls f(sorter, the type of its route).
template <class F>
void with_sorter(const Call& call, const SortRows& rows, const F& f) {
  using Narrow = std::uint32_t;
  using Wide = std::uint64_t;
  const auto use = [&]<class Route>(std::type_identity<Route> route) {
    f(RadixSorter<Route>(call, rows.rows.iterations(), rows.length,
                         size_of(rows.dtype) + rows.line[SortRows::values_out].width),
      route);
  };
  const bool wide_keys = size_of(rows.dtype) == 8;
  const bool wide_values = Itinerary::carried_bytes(rows) == 8;
  if (rows.wide || (wide_keys && wide_values))
    return use(std::type_identity<RowRoute<Wide, Wide, Wide>>{});
  if (wide_keys) return use(std::type_identity<RowRoute<Wide, Narrow, Narrow>>{});
  if (wide_values) return use(std::type_identity<RowRoute<Narrow, Wide, Narrow>>{});
  use(std::type_identity<RowRoute<Narrow, Narrow, Narrow>>{});
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
bool LongSortKernels<this_side>::transposes(Index stride, Index elements) {
  return std::abs(stride) > shapes::Transposed::stride && elements >= shapes::Transposed::elements;
}

template <>
Index LongSortKernels<this_side>::scratch_bytes(const Call& call, const SortRows& rows) {
  Index bytes = 0;
  with_sorter(call, rows, [&](const auto& sorter, auto /*route*/) {
    bytes = Itinerary(rows, sorter.slots(), passes_for(rows, true)).scratch_bytes() +
            sorter.scratch_bytes();
  });
  return bytes;
}

template <>
void LongSortKernels<this_side>::sort(const Call& call, const SortRows& rows, std::byte* scratch) {
  const int passes = passes_for(rows, false);
  with_sorter(call, rows, [&]<class Route>(const auto& sorter, std::type_identity<Route>) {
    const Itinerary itinerary(rows, sorter.slots(), passes);
    const Route route{itinerary.stops(scratch), {rows.dtype, rows.descending}};
    sorter.sort(route, passes, 8 * size_of(rows.dtype) / passes,
                scratch + itinerary.scratch_bytes());
  });
}

}  // namespace ulpzero::detail
