#include <ulpzero/ops/index/counting_kernels.hpp>

#include <type_traits>

#include <ulpzero/ops/schedules/count.hpp>
#include <ulpzero/ops/schedules/integers.hpp>
#include <ulpzero/ops/schedules/map.hpp>
#include <ulpzero/ops/schedules/search.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Elements whose type is chosen as the kernel runs, so that one kernel serves them all.
struct Numbers {
  const void* data;
  DType dtype;

  /// Calls use(get), where get(offset) is an element as a V. An integer V takes no floating type.
  template <class V, class Use>
  ULPZERO_KERNEL void read(const Use& use) const {
    if (dtype == DType::int64) return read_as<std::int64_t, V>(use);
    if (dtype == DType::int32) return read_as<std::int32_t, V>(use);
    if constexpr (std::is_floating_point_v<V>) {
      if (dtype == DType::float32) return read_as<float, V>(use);
      if (dtype == DType::float64) return read_as<double, V>(use);
      if (dtype == DType::float16) return read_as<Float16, V>(use);
      if (dtype == DType::bfloat16) return read_as<BFloat16, V>(use);
    }
    read_as<std::uint8_t, V>(use);
  }

 private:
  template <class T, class V, class Use>
  ULPZERO_KERNEL void read_as(const Use& use) const {
    use([&](Index offset) {
      if constexpr (std::is_class_v<T>) {
        return V{decode<T>(std::uint32_t{static_cast<const std::uint16_t*>(data)[offset]})};
      } else {
        return static_cast<V>(static_cast<const T*>(data)[offset]);
      }
    });
  }
};

/// x in the order of its memory, which no count depends on.
class Source {
 public:
  Source() = default;
  /// Only if `numbered` does `position` work. Without it more loops merge.
  Source(const ConstTensor& x, bool numbered) : length(x.size()), numbers_{x.data, x.dtype} {
    Loops loops;
    for (int axis = 0; axis < x.rank(); ++axis) loops.push({x.shape[axis], {x.strides[axis]}});
    if (numbered) loops.number(1);
    loops.sort_by_stride(0);
    loops.merge();
    walk_ = Walk<2>(loops);
  }

  Index length;

  /// In C order.
  [[nodiscard]] ULPZERO_KERNEL Index position(Index iteration) const {
    return walk_.at(iteration).offset[1];
  }

  /// Whether so many iterations from `first` on exist, and have consecutive positions.
  [[nodiscard]] ULPZERO_KERNEL bool in_order(Index first, int count) const {
    return walk_.step(1) == 1 && walk_.at(first).run >= count;
  }

  /// A lane's batch. Places past the end get `absent`.
  template <class V>
  ULPZERO_KERNEL void read(Index first, V (&values)[count_batch], V absent) const {
    Spot<2> spot = walk_.at(first);
    if (spot.run > (count_batch - 1) * count_hop && walk_.step(0) == 1) {
      numbers_.read<V>([&](const auto& get) {
        ULPZERO_IN_REGISTERS
        for (int i = 0; i < count_batch; ++i) values[i] = get(spot.offset[0] + i * count_hop);
      });
      return;
    }
    Index offsets[count_batch];
    ULPZERO_IN_REGISTERS
    for (int i = 0; i < count_batch; ++i) {
      if (i > 0 && first + i * count_hop < length) {
        walk_.advance(spot, count_hop, first + i * count_hop);
      }
      offsets[i] = spot.offset[0];
    }
    numbers_.read<V>([&](const auto& get) {
      ULPZERO_IN_REGISTERS
      for (int i = 0; i < count_batch; ++i) values[i] = get(offsets[i]);
    });
    ULPZERO_IN_REGISTERS
    for (int i = 0; i < count_batch; ++i) {
      values[i] = first + i * count_hop < length ? values[i] : absent;
    }
  }

 private:
  Numbers numbers_;
  Walk<2> walk_;
};

struct ByIndex {
  ByIndex() = default;
  ByIndex(const Binning& binning, bool /*numbered*/)
      : source(binning.x, true), spare(binning.bins), alarm(binning.alarm) {}

  Source source;
  std::uint64_t spare;
  Alarm alarm;

  ULPZERO_KERNEL void operator()(Index first, Bins& bins) const {
    source.read(first, bins, spare);
    // Sizes are below 2^63, so the top bit tells.
    std::uint64_t outside = 0;
    ULPZERO_IN_REGISTERS
    for (const std::uint64_t bin : bins) outside |= bin | (spare - 1 - bin);
    if (outside >> 63 == 0) return;

    // A batch's positions need not ascend, so each is reported.
    std::uint64_t strays = 0;
    ULPZERO_IN_REGISTERS
    for (int i = 0; i < count_batch; ++i) {
      strays |= std::uint64_t{bins[i] >= spare && first + i * count_hop < source.length} << i;
      bins[i] = lesser(bins[i], spare);
    }
    ULPZERO_KEEP_LOOP
    for (int i = 0; strays != 0; ++i, strays >>= 1) {
      if ((strays & 1) != 0) raise(alarm, source.position(first + i * count_hop));
    }
  }
};

struct ByValue {
  ByValue() = default;
  ByValue(const Binning& binning, bool numbered)
      : source(binning.x, numbered),
        spare(binning.bins),
        even(binning.even),
        edges(binning.edges) {}

  Source source;
  Index spare;
  EvenBins even;
  const double* edges;  ///< Null for even bins.

  ULPZERO_KERNEL void operator()(Index first, Bins& bins) const {
    double values[count_batch];
    source.read(first, values, bit_cast<double>(std::uint64_t{Ieee<double>::canonical_nan}));
    if (edges != nullptr) return search(values, bins);
    ULPZERO_IN_REGISTERS
    for (int i = 0; i < count_batch; ++i) bins[i] = even_bin(values[i]);
  }

 private:
  /// Roundings move an edge, and the guess, by less than 9 * 2^-53 of the larger end in all: under
  /// half a step. So x lies in one of the two bins that meet at the edge that seems nearest.
  [[nodiscard]] ULPZERO_KERNEL std::uint64_t even_bin(double x) const {
    constexpr double shift = 0x1p52;  // Adding it rounds to an integer, held in the low bits.
    const double nearest = (x - even.low) * even.per_step + shift;
    const double edge = (nearest - shift) * even.step + even.low;
    const double bin = at_most(x < edge ? nearest - 1 : nearest, shift + last_bin());
    const bool inside = x >= even.low && x <= even.high;
    return bit_cast<std::uint64_t>(inside ? bin : shift + last_bin() + 1) -
           bit_cast<std::uint64_t>(shift);
  }

  [[nodiscard]] ULPZERO_KERNEL double last_bin() const { return static_cast<double>(spare - 1); }

  ULPZERO_KERNEL void search(const double (&values)[count_batch], Bins& bins) const {
    constexpr int ways = shapes::Search::ways;
    const double low = edges[0];
    const double high = edges[spare];
    ULPZERO_IN_REGISTERS
    for (int first = 0; first < count_batch; first += ways) {
      Index found[ways];
      bisect(spare - 1, found,
             [&](int way, Index i) { return edges[i + 1] <= values[first + way]; });
      ULPZERO_IN_REGISTERS
      for (int way = 0; way < ways; ++way) {
        const double x = values[first + way];
        bins[first + way] = x >= low && x <= high ? found[way] : spare;
      }
    }
  }
};

template <class Binner>
struct ListKernel {
  using bounds = shapes::Count;

  Binner binner;
  Integers list;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const Source& source = binner.source;
    team.each([&](int group) {
      bin_strip(binner, source.length, task * team.groups() + group,
                [&](int /*lane*/, Index first, const Bins& bins) {
                  if constexpr (count_hop == 1) {
                    if (!list.wide && source.in_order(first, count_batch)) {
                      auto* const to =
                          static_cast<std::uint32_t*>(list.data) + source.position(first);
                      for (int i = 0; i < count_batch; ++i)
                        to[i] = static_cast<std::uint32_t>(bins[i]);
                      return;
                    }
                  }
                  ULPZERO_IN_REGISTERS
                  for (int i = 0; i < count_batch; ++i) {
                    const Index iteration = first + i * count_hop;
                    if (iteration >= source.length) break;
                    list.set(source.position(iteration), static_cast<Index>(bins[i]));
                  }
                });
    });
  }
};

struct CopyEdge {
  Numbers edges;
  Index stride;
  Index last;
  double* dense;
  Alarm alarm;

  ULPZERO_KERNEL Pair<double, double> fetch(Index i, const Index* /*offset*/) const {
    Pair<double, double> pair;
    edges.read<double>(
        [&](const auto& get) { pair = {get(i * stride), get(lesser(i + 1, last) * stride)}; });
    return pair;
  }
  ULPZERO_KERNEL void commit(Index i, const Index* /*offset*/,
                             const Pair<double, double>& pair) const {
    dense[i] = pair.first;
    if (!(pair.first <= pair.second)) raise(alarm, i);
  }
};

template <class Use>
void with_binner(const Binning& binning, bool numbered, const Use& use) {
  if (binning.rule == Binning::Rule::index) return use(ByIndex(binning, numbered));
  use(ByValue(binning, numbered));
}

void mark_checked_indices(Call& call, const Binning& binning) {
  if (binning.rule == Binning::Rule::index) call.mark_alarm();
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void CountingKernels<this_side>::copy_edges(Call& call, const ConstTensor& edges, double* dense,
                                            Alarm alarm) {
  run_map<1, 1>(
      call, "edges", count_to(edges.size()),
      CopyEdge{{edges.data, edges.dtype}, edges.strides[0], edges.size() - 1, dense, alarm});
  call.mark_alarm();
}

template <>
Index CountingKernels<this_side>::scratch_bytes(const Call& call, const Binning& binning) {
  Index bytes = 0;
  with_binner(binning, false, [&]<class Binner>(const Binner& /*binner*/) {
    bytes = Counting<Binner>(call, binning.x.size(), binning.bins).scratch_bytes();
  });
  return bytes;
}

template <>
void CountingKernels<this_side>::count(Call& call, const Binning& binning, const Tensor& out,
                                       std::byte* scratch) {
  with_binner(binning, false, [&]<class Binner>(const Binner& binner) {
    Counting<Binner> counting(call, binning.x.size(), binning.bins);
    counting.count(binner, scratch);
    mark_checked_indices(call, binning);
    counting.write(out, binning.alarm);
  });
}

template <>
void CountingKernels<this_side>::list_bins(Call& call, const Binning& binning, const Tensor& list) {
  with_binner(binning, true, [&]<class Binner>(const Binner& binner) {
    using Kernel = ListKernel<Binner>;
    const int groups = call.usual_groups(kernel_groups<Kernel>(call));
    launch(call, {"bins", divide_up(list.size(), groups * count_strip), groups, 0, list.size()},
           Kernel{binner, {list.data, list.dtype == DType::int64}});
  });
  mark_checked_indices(call, binning);
}

}  // namespace ulpzero::detail
