#include <ulpzero/ops/random/sampling_kernels.hpp>
#include <ulpzero/ops/random/weight_trees.hpp>
#include <ulpzero/ops/random/words.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/map.hpp>
#include <ulpzero/ops/schedules/sort.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Calls body(first, count, words) for a group's worth of elements, with the words of their draws.
template <class Body>
struct DrawsKernel {
  using bounds = shapes::Draws;

  Body body;
  Draw draw;
  Index count;
  Alarm unless;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless)) return;
    team.each([&](int group) {
      const Index first = (task * team.groups() + group) * lane_count;
      if (first >= count) return;
      const Wide n = convert<std::uint64_t>(lane_numbers()) + (draw.offset + first);
      Words words[4];
      philox_block(words, n >> 1, draw.stream, draw.seed);
      const auto odd = (convert<std::uint32_t>(n) & 1U) != 0U;
      for (int i = 0; i < 2; ++i) words[i] = select(odd, words[2 + i], words[i]);
      body(first, static_cast<int>(lesser<Index>(count - first, lane_count)), words);
    });
  }
};

template <class Body>
void run_draws(const Call& call, const Draw& draw, Index count, const Body& body, Alarm unless) {
  using Kernel = DrawsKernel<Body>;
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  // A draw costs as much as many elements of a simpler kernel.
  launch(call, {"draw", divide_up(count, groups * lane_count), groups, 0, 4 * count},
         Kernel{body, draw, count, unless});
}

struct StoreUpperWords {
  std::uint32_t* keys;

  ULPZERO_KERNEL void operator()(Index first, int count, const Words* draws) const {
    const Words key[1] = {draws[1] ^ (1U << 31)};  // They are sorted as int32.
    store_tile<TileShape<1, 1>>(key, keys, first, 1, 0, {log_lane_count, count, 1});
  }
};

/// Orders each run of equal upper words by the lower ones, which it draws again.
struct BreakTies {
  enum Operand : int { in_keys, in_out, along_axis };

  const std::uint32_t* keys;
  IndexArray out;
  Loop axis;
  Draw draw;

  /// Whether the next key is equal.
  ULPZERO_KERNEL bool fetch(Index /*iteration*/, const Index* offset) const {
    const bool last = offset[along_axis] + 1 == axis.extent;
    const std::uint32_t* const key = keys + offset[in_keys];
    return key[0] == key[last ? 0 : axis.stride[in_keys]] && !last;
  }

  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* offset, bool tied) const {
    if (!tied) return;
    const Index first = offset[along_axis];
    const auto key = [&](Index i) { return keys[offset[in_keys] + i * axis.stride[in_keys]]; };
    if (first > 0 && key(-1) == key(0)) return;
    const auto place = [&](Index i) { return offset[in_out] + i * axis.stride[in_out]; };
    const auto lower_word = [&](Index index) {
      // The keys are dense and in C order, so an offset among them is an element's number.
      const std::uint64_t n =
          draw.offset + offset[in_keys] + (index - first) * axis.stride[in_keys];
      std::uint32_t words[4];
      philox_block(words, n >> 1, draw.stream, draw.seed);
      return (n & 1) != 0 ? words[2] : words[0];
    };
    for (Index i = 1; first + i < axis.extent && key(i) == key(0); ++i) {
      const Index moving = out[place(i)];
      Index j = i;
      for (; j > 0; --j) {
        const Index before = out[place(j - 1)];
        if (lower_word(before) <= lower_word(moving)) break;
        out.set(place(j), before);
      }
      out.set(place(j), moving);
    }
  }
};

/// A draw on its way down.
struct Descent {
  Sums scale;  ///< Keeps r from underflow.
  Sums r;
  Lanes<Index> node;

  /// Returns whether it went right.
  ULPZERO_KERNEL auto go_down(const Sums& left, const Sums& right) {
    const Sums rest = r - left * scale;
    const auto goes_right = rest >= 0.0 && right > 0.0;
    r = select(goes_right, rest, r);
    node = node + node + select(goes_right, Lanes<Index>(1), Lanes<Index>(0));
    return goes_right;
  }

  template <int count>
  ULPZERO_KERNEL void go_through(Sums* weights) {
    if constexpr (count > 1) {
      constexpr int half = count / 2;
      const auto right =
          go_down(tree<Add<double>, half>(weights), tree<Add<double>, half>(weights + half));
      ULPZERO_UNROLL
      for (int i = 0; i < half; ++i) weights[i] = select(right, weights[half + i], weights[i]);
      go_through<half>(weights);
    }
  }
};

template <class T>
struct DrawClasses {
  using Bits = Unsigned<sizeof(T)>;

  const Bits* weights;
  Index classes;
  Index step;
  bool packed;
  Trees trees;
  IndexArray out;
  Walk<Categorical::operands> walk;

  ULPZERO_KERNEL void operator()(Index first, int count, const Words* draws) const {
    PerLane<Spot<Categorical::operands>> spots;
    each_lane_in_turn([&](int lane) { spots[lane] = walk.at(first + lesser(lane, count - 1)); });
    const auto nodes = [&](const Lanes<Index>& node, int plus) {
      Sums sums(0);
      each_lane([&](int lane) {
        const Index at = spots[lane].offset[Categorical::in_trees] + lane_of(node, lane) + plus;
        set_lane(sums, lane, trees.nodes[at]);
      });
      return sums;
    };

    const Lanes<Index> root(1);
    const Sums total = nodes(root, 0);
    const Sums scale = select(total < 0x1p-512, Sums(0x1p512), Sums(1));
    Descent draw{scale, fraction_of<double>(draws) * (total * scale), root};
    ULPZERO_KEEP_LOOP
    for (int level = 0; level < trees.depth; ++level) {
      const Lanes<Index> left = draw.node + draw.node;
      draw.go_down(nodes(left, 0), nodes(left, 1));
    }

    draw.node = draw.node - trees.leaves();
    const Lanes<Index> start = draw.node << log_block_length;
    const Lanes<Index> after = (classes - 1) - start;
    const Lanes<int> last =
        convert<int>(select(after < block_length, after, Lanes<Index>(block_length - 1)));
    Lanes<Word<T>> words[block_length];
    load_runs<Bits>(
        words,
        [&](int lane) {
          return weights + spots[lane].offset[Categorical::in_weights] +
                 lane_of(start, lane) * step;
        },
        [&](int lane) { return lane_of(last, lane); }, step, packed);
    Sums block[block_length];
    ULPZERO_UNROLL
    for (int i = 0; i < block_length; ++i) {
      block[i] = convert<double>(decode<T>(select(last >= i, words[i], Lanes<Word<T>>(0))));
    }
    draw.go_through<block_length>(block);

    each_lane_in_turn([&](int lane) {
      if (lane >= count) return;
      out.set(spots[lane].offset[Categorical::in_out], lane_of(draw.node, lane));
    });
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

/// Few of the upper words of the draws are equal, so sorting those alone does nearly all the work.
template <>
void SamplingKernels<this_side>::permute(Call& call, const Draw& draw, const Tensor& out,
                                         int axis) {
  Tensor keys(nullptr, DType::int32, out.shape);
  // Sorted in place, the keys serve as one of the sort's two copies.
  const auto by_keys = [&] { return AxisSort{keys, axis, false, keys, out}; };
  ScratchLayout layout;
  layout.add(out.size() * size_of(keys.dtype));
  std::byte* const scratch = call.lease(layout.bytes() + sort_scratch(call, by_keys()));
  keys.data = scratch;
  auto* const words = reinterpret_cast<std::uint32_t*>(scratch);
  run_draws(call, draw, out.size(), StoreUpperWords{words}, {});
  run_sort(call, by_keys(), scratch + layout.bytes());

  const auto loop = [&](int a) {
    return Loop{out.shape[a], {keys.strides[a], out.strides[a], a == axis ? 1 : 0}};
  };
  Loops loops;
  for (int a = 0; a < out.rank(); ++a) loops.push(loop(a));
  loops.merge();
  run_map<3, lesser(shapes::Map::batch, 2)>(call, "ties", loops,
                                            BreakTies{words, index_array(out), loop(axis), draw});
}

template <>
std::optional<BadRow> SamplingKernels<this_side>::categorical(Call& call, const Draw& draw,
                                                              const Categorical& problem) {
  const Index classes = problem.classes.extent;
  const Index step = problem.classes.stride[Categorical::in_weights];
  Trees trees{nullptr, divide_up(classes, block_length), 0};
  trees.depth = log2_up(trees.blocks);
  const Index rows = problem.rows.iterations();
  trees.nodes =
      reinterpret_cast<double*>(call.lease(rows * 2 * trees.leaves() * Index{sizeof(double)}));
  const Alarm alarm = call.arm_alarm();

  Loops draws = problem.rows;
  space_evenly(draws, Categorical::in_trees, 2 * trees.leaves());
  Loops folded = draws;
  for (Loop& loop : folded) loop.stride[Categorical::in_out] = 0;
  folded.sort_by_stride(Categorical::in_weights);
  folded.merge();
  draws.push(problem.draws);
  draws.merge();

  with_floating(problem.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    const auto* const weights = static_cast<const Unsigned<sizeof(T)>*>(problem.weights);
    auto* const leaves = reinterpret_cast<std::uint64_t*>(trees.nodes) + trees.leaves();
    fold_blocks<Add<double>>(call, "sum", folded, {classes, {step, 1}}, weights, leaves,
                             CheckedWeight<T>{});
    grow_trees(call, trees, rows, alarm);
    call.mark_alarm();
    run_draws(
        call, draw, draws.iterations(),
        DrawClasses<T>{weights, classes, step, has_packed_runs(weights, folded, step, block_length),
                       trees, index_array(problem.out), Walk<Categorical::operands>(draws)},
        alarm);
  });

  const std::optional<Index> position = call.wait_for_alarm();
  if (!position) return std::nullopt;
  const Index row = *position / trees.alarms();
  const Index block = *position % trees.alarms();
  if (block < trees.blocks) return BadRow{row, BadRow::Fault::weight, block * block_length};
  return BadRow{row, block == trees.blocks ? BadRow::Fault::zero : BadRow::Fault::overflow, 0};
}

}  // namespace ulpzero::detail
