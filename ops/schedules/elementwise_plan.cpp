#include <algorithm>
#include <cstdlib>
#include <utility>

#include <ulpzero/ops/schedules/elementwise_problem.hpp>
#include <ulpzero/ops/schedules/streaming.hpp>

namespace ulpzero::detail {

class ElementwisePlanner {
 public:
  ElementwisePlanner(const Call& call, const ElementwiseProblem& problem, int pack,
                     ElementwiseLauncher& launcher)
      : call_(call), problem_(problem), launcher_(launcher), pack_(pack), count_(problem.count_) {}

  void run() {
    Nest nest;
    for (int n = 0; n < count_; ++n) {
      nest.base[n] = problem_.operands_[n].base;
      nest.bytes[n] = size_of(problem_.dtype(n));
    }
    for (int axis = problem_.shape_.size() - 1; axis >= 0; --axis) {
      Axis added{problem_.shape_[axis], {}};
      if (added.extent == 0) return;
      for (int n = 0; n < count_; ++n) added.stride[n] = problem_.operands_[n].stride[axis];
      if (added.extent > 1) insert(nest, added);
    }
    merge(nest);
    streams_ = nest.iterations() > call_.tuning().stream_bytes / nest.bytes[0];
    // In place, the lines are in the cache already.
    for (int n = 1; n < count_; ++n) streams_ = streams_ && nest.base[n] != nest.base[0];
    if (streams_) align_output(nest);
    problem_.bitwise_ ? join_bytes(nest) : tile(nest);
  }

 private:
  static constexpr int max_operands = ElementwiseProblem::max_operands;
  static constexpr Index max_reach = INT32_MAX;

  struct Axis {
    Index extent;
    Index stride[max_operands];
  };

  /// Innermost axis first.
  struct Nest {
    int rank = 0;
    Axis axes[Access::max_levels + 1];
    std::uint64_t base[max_operands];
    int bytes[max_operands];

    [[nodiscard]] Index iterations() const {
      Index count = 1;
      for (int i = 0; i < rank; ++i) count *= axes[i].extent;
      return count;
    }
  };

  [[nodiscard]] OperandKind kind(int n) const { return problem_.operands_[n].kind; }
  [[nodiscard]] bool in_memory(int n) const { return kind(n) == OperandKind::memory; }

  void advance(Nest& nest, const Axis& axis, Index steps) const {
    for (int n = 0; n < count_; ++n) {
      nest.base[n] += steps * axis.stride[n] * (in_memory(n) ? nest.bytes[n] : 1);
    }
  }

  /// Keeps the output's strides positive and in order.
  void insert(Nest& nest, Axis axis) const {
    if (axis.stride[0] < 0) {
      advance(nest, axis, axis.extent - 1);
      for (Index& stride : axis.stride) stride = -stride;
    }
    int i = nest.rank++;
    for (; i > 0 && nest.axes[i - 1].stride[0] > axis.stride[0]; --i)
      nest.axes[i] = nest.axes[i - 1];
    nest.axes[i] = axis;
  }

  void merge(Nest& nest) const {
    if (nest.rank == 0) nest.axes[nest.rank++] = {1, {}};
    int last = 0;
    for (int i = 1; i < nest.rank; ++i) {
      Axis& inner = nest.axes[last];
      bool continues = true;
      for (int n = 0; n < count_; ++n) {
        continues = continues && nest.axes[i].stride[n] == inner.stride[n] * inner.extent;
      }
      if (continues) {
        inner.extent *= nest.axes[i].extent;
      } else {
        nest.axes[++last] = nest.axes[i];
      }
    }
    nest.rank = last + 1;
  }

  /// Leaves the first `kept` steps of an axis in `nest`, and returns the rest.
  [[nodiscard]] Nest split(Nest& nest, int axis, Index kept) const {
    Nest rest = nest;
    advance(rest, rest.axes[axis], kept);
    rest.axes[axis].extent -= kept;
    nest.axes[axis].extent = kept;
    return rest;
  }

  /// Whether the axis is, or has been made, a multiple of `size`. What is cut off takes a launch of
  /// its own, which small work is not worth.
  bool peel(Nest& nest, int axis, Index size) {
    const Index extent = nest.axes[axis].extent;
    if (extent % size == 0) return true;
    if (extent < size || nest.iterations() < call_.tuning().peel_grain) return false;
    Nest edge = split(nest, axis, extent - extent % size);
    tile(edge);
    return true;
  }

  /// Gives what comes before the output's first whole cache line a launch of its own.
  void align_output(Nest& nest) {
    const auto head = static_cast<Index>(-nest.base[0] % cache_line) / nest.bytes[0];
    if (head == 0 || nest.rank > 1 || nest.axes[0].extent <= head) return;
    Nest start = nest;
    nest = split(start, 0, head);
    cut(start);
  }

  void join_bytes(Nest& nest) {
    const int per_word = 4 / nest.bytes[0];
    bool fits = per_word > 1;
    for (int n = 0; fits && n < count_; ++n) {
      if (!in_memory(n)) continue;
      fits = nest.base[n] % 4 == 0 && nest.axes[0].stride[n] == 1;
      for (int i = 1; i < nest.rank; ++i) fits = fits && nest.axes[i].stride[n] % per_word == 0;
    }
    if (fits && peel(nest, 0, per_word)) {
      nest.axes[0].extent /= per_word;
      for (int n = 0; n < count_; ++n) {
        if (!in_memory(n)) nest.base[n] *= per_word == 2 ? 0x00010001 : 0x01010101;
        nest.bytes[n] = 4;
        for (int i = 1; i < nest.rank; ++i) nest.axes[i].stride[n] /= per_word;
      }
    }
    tile(nest);
  }

  /// The axis along which some input's elements are closer than along the innermost, or else 0.
  [[nodiscard]] int transposed_axis(const Nest& nest) const {
    int closest = 0;
    for (int n = 1; n < count_ && closest == 0; ++n) {
      for (int i = 1; i < nest.rank && in_memory(n); ++i) {
        const Index stride = std::abs(nest.axes[i].stride[n]);
        if (stride != 0 && stride < std::abs(nest.axes[closest].stride[n])) closest = i;
      }
    }
    return closest;
  }

  /// Goes patch by patch over the innermost axis and a transposed one. The cache then serves a
  /// patch's scattered reads from whole lines, so transposing needs no kernel of its own.
  void tile(Nest& nest) {
    const int other = transposed_axis(nest);
    if (other == 0) return cut(nest);
    // To peel a short axis would touch most of its cache lines again, in another launch.
    const auto side = [&](int axis, Index usual, Index longest) {
      const Index extent = nest.axes[axis].extent;
      const bool whole = call_.tuning().whole_patches && extent <= longest && extent % usual != 0;
      return whole ? extent : lesser(usual, extent);
    };
    const Index usual_width =
        lesser(call_.tuning().patch_bytes / nest.bytes[0], call_.tuning().patch_columns);
    const Index usual_height = call_.tuning().patch_lines;
    const Index width = side(0, usual_width, 4 * usual_width);
    const Index height = side(other, usual_height, 2 * usual_height);
    if (!peel(nest, 0, width) || !peel(nest, other, height)) return cut(nest);

    Nest tiled = nest;
    tiled.rank = 0;
    const auto add = [&](Axis axis, Index extent, Index stride) {
      axis.extent = extent;
      for (Index& each : axis.stride) each *= stride;
      if (extent > 1 || tiled.rank == 0) tiled.axes[tiled.rank++] = axis;
    };
    add(nest.axes[0], width, 1);
    add(nest.axes[other], height, 1);
    for (int i = 0; i < nest.rank; ++i) {
      const Index size = i == 0 ? width : i == other ? height : 1;
      add(nest.axes[i], nest.axes[i].extent / size, size);
    }
    cut(tiled);
  }

  /// Halves the axis that reaches furthest until every offset fits. The output's offsets are
  /// distinct, so that bounds the iterations too.
  void cut(Nest& nest) {
    for (int n = 0; n < count_;) {
      Index reach = 0;
      int furthest = 0;
      const auto reach_of = [&](int i) {
        return std::abs(nest.axes[i].stride[n]) * (nest.axes[i].extent - 1);
      };
      for (int i = 0; i < nest.rank; ++i) {
        reach += reach_of(i);
        if (reach_of(i) > reach_of(furthest)) furthest = i;
      }
      if (reach <= max_reach) {
        ++n;
        continue;
      }
      Nest rest = split(nest, furthest, power_of_two_down(nest.axes[furthest].extent - 1));
      cut(rest);
    }
    launch(nest);
  }

  void launch(const Nest& nest) {
    // Memory bounds the launches of a real call. Nothing else bounds those of a plan.
    constexpr int most_planned = 1 << 16;
    if (call_.planning() && ++launches_ > most_planned) {
      call_.fail(ErrorKind::value, "shape ", problem_.shape_, " needs more than ", most_planned,
                 " launches, the most that a plan lists");
    }
    Access* const operands = launcher_.operands();
    for (int n = 0; n < count_; ++n) describe(operands[n], nest, n);
    launcher_.launch(static_cast<std::uint32_t>(nest.iterations()));
  }

  /// Axes merge for each operand alone, so a dense one needs no division beside a broadcast one.
  void describe(Access& result, const Nest& nest, int n) const {
    result.levels = 0;
    result.step = 0;
    result.base = nest.base[n];
    result.kind = kind(n);
    result.bytes = nest.bytes[n];
    result.dtype = problem_.dtype(n);
    result.streams = n == 0 && streams_;

    const Index alignment = Index{pack_} * (in_memory(n) ? result.bytes : 1);
    bool packs = (result.base & (alignment - 1)) == 0;
    Index inside = 1;  // Iterations of the axes so far,
    Index end = 0;     // and the stride of an axis that would continue them.
    result.line = result.lines = 1;
    for (int i = 0; i < nest.rank; ++i) {
      const Index extent = nest.axes[i].extent;
      const Index stride = nest.axes[i].stride[n];
      if (extent == 1) continue;
      if (inside == 1) {
        result.step = static_cast<std::uint32_t>(stride);
      } else if (stride != end) {
        result.level[result.levels++] = {NearDivider::by(inside),
                                         static_cast<std::uint32_t>(stride - end)};
        packs = packs && ((inside | stride) & (pack_ - 1)) == 0;
      }
      if (result.levels < 2)
        (result.levels == 0 ? result.line : result.lines) *= static_cast<std::uint32_t>(extent);
      inside *= extent;
      end = stride * extent;
    }
    result.packs = packs && result.step == 1 ? 1 : 0;
  }

  const Call& call_;
  const ElementwiseProblem& problem_;
  ElementwiseLauncher& launcher_;
  int pack_;
  int count_;
  int launches_ = 0;
  bool streams_ = false;
};

void plan_elementwise(const Call& call, const ElementwiseProblem& problem, int pack,
                      ElementwiseLauncher& launcher) {
  ElementwisePlanner(call, problem, pack, launcher).run();
}

}  // namespace ulpzero::detail
