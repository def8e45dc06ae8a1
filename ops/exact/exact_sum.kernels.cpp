#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/exact.hpp>
#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/exact/kernels.hpp>
#include <ulpzero/ops/exact/slices.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

using Place = Spot<exact_inputs>;

/// Reads the tiles of a row, and adds their terms to an accumulator.
template <class T, bool products>
struct Terms {
  using Shape = shapes::Exact<products>;
  static constexpr int slots = Shape::slots;
  static constexpr int size = slots * lane_count;

  Walk<exact_inputs> walk;  ///< Along a row and, as the outer nest, over the rows.
  const void* in[exact_inputs];
  bool has[exact_inputs];

  struct Tile {
    const Place& row;
    Index first;
    Place start;
    int count;
  };

  ULPZERO_KERNEL void add(ExactAccumulator& sum, const Tile& tile) const {
    Doubles a[slots];
    [[maybe_unused]] Doubles b[products ? slots : 1];
    load<T>(exact_a, tile, [&](int k, const auto& word) { a[k] = value_of(word); });
    if constexpr (products) {
      const auto keep = [&](int k, const auto& word) { b[k] = value_of(word); };
      if (has[exact_weights]) load<T>(exact_weights, tile, keep);
      if (has[exact_weights] && has[exact_b]) for_slots([&](int k) { a[k] = a[k] * b[k]; });
      if (has[exact_b]) load<T>(exact_b, tile, keep);
    }

    // A term that is absent becomes -0.
    const auto drop_unless = [&](int k, const auto& present) {
      a[k] = select(present, a[k], Doubles(-0.0));
      if constexpr (products) b[k] = select(present, b[k], Doubles(1.0));
    };
    const Lanes<int> covered = covered_slots<Shape>(lane_numbers(), tile.count, log_span);
    if (tile.count < size) for_slots([&](int k) { drop_unless(k, covered > k); });
    Lanes<std::uint32_t> unmasked(has[exact_mask] ? 0 : 1);
    if (has[exact_mask]) {
      load<std::uint8_t>(exact_mask, tile, [&](int k, const auto& word) {
        drop_unless(k, word != 0U);
        unmasked = select(covered > k, unmasked | word, unmasked);
      });
    }

    bool underflows = false;
    if constexpr (products) underflows = split_products(a, b);
    const double magnitudes = sum_of_magnitudes(a);
    if (underflows || !(magnitudes < greatest_sliced)) [[unlikely]] {
      return as_first_lane([&] { add_one_by_one(sum, tile); });
    }
    if (magnitudes == 0) {
      if (in_any_lane(unmasked != 0U)) add_zeros(sum, a);
      return;
    }
    add_in_slices<products || sizeof(T) == 8>(sum, a, magnitudes);
    if constexpr (products) add_in_slices<true>(sum, b, sum_of_magnitudes(b));
  }

 private:
  static constexpr int log_span = log2_of<lane_count>;

  template <class F>
  ULPZERO_KERNEL static void for_slots(const F& f) {
    ULPZERO_IN_REGISTERS
    for (int k = 0; k < slots; ++k) f(k);
  }

  template <class Mask>
  ULPZERO_KERNEL static bool in_any_lane(const Mask& holds) {
    return sum_of_lanes(select(holds, Doubles(1.0), Doubles(0.0))) != 0;
  }

  template <class W>
  ULPZERO_KERNEL static auto value_of(const W& word) {
    return convert<double>(decode<T>(word));
  }

  /// Calls use(k, word) for each slot of an operand.
  template <class Element, class Use>
  ULPZERO_KERNEL void load(int operand, const Tile& tile, const Use& use) const {
    using Part = typename Shape::Part;
    const auto* data = static_cast<const Unsigned<sizeof(Element)>*>(in[operand]);
    const Index origin = tile.row.offset[operand];
    Place start = tile.start;
    ULPZERO_KEEP_LOOP
    for (int slot = 0; slot < slots; slot += Part::slots) {
      constexpr int step = Part::slots * lane_count;
      const int done = slot * lane_count;
      const TileCover cover{log_span, lesser(tile.count - done, step), 1};
      if (slot > 0 && cover.count <= 0) {
        for (int k = slot; k < slots; ++k) use(k, Lanes<Word<Element>>(0));
        return;
      }
      if (slot > 0) walk.advance(start, step, tile.first + done);
      Lanes<Word<Element>> words[Part::slots];
      if (start.run >= cover.count) {
        load_tile<Part>(words, data, origin + start.offset[operand], walk.step(operand), 0, cover);
      } else {
        const RaggedRow<exact_inputs> ragged{walk, operand, tile.first + done, start};
        load_tile<Part>(words, data, origin, ragged, 0, cover);
      }
      ULPZERO_UNROLL
      for (int k = 0; k < Part::slots; ++k) use((Part::slots == slots ? 0 : slot) + k, words[k]);
    }
  }

  /// Leaves each rounded product in a and its error in b. Returns whether an error may be too small
  /// for a double.
  ULPZERO_KERNEL static bool split_products(Doubles (&a)[slots], Doubles (&b)[slots]) {
    Doubles lost(0.0);
    for_slots([&](int k) {
      const Doubles product = a[k] * b[k];
      if constexpr (sizeof(T) == 8) {
        lost =
            select(math::abs(product) < 0x1p-968 && a[k] != 0.0 && b[k] != 0.0, Doubles(1.0), lost);
      }
      b[k] = math::fma(a[k], b[k], -product);
      a[k] = product;
    });
    return sizeof(T) == 8 && sum_of_lanes(lost) != 0;
  }

  ULPZERO_KERNEL static void add_zeros(ExactAccumulator& sum, const Doubles (&zeros)[slots]) {
    Doubles total(-0.0);
    for_slots([&](int k) { total = total + zeros[k]; });
    const double zero = sum_of_lanes(total);
    as_first_lane([&] { sum.add(zero); });
  }

  /// For a tile with a term that is not finite, or is at an end of the range.
  ULPZERO_KERNEL void add_one_by_one(ExactAccumulator& sum, const Tile& tile) const {
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < tile.count; ++i) {
      const Place at = walk.at(tile.first + i);
      const auto offset = [&](int operand) {
        return tile.row.offset[operand] + at.offset[operand];
      };
      const auto read = [&](int operand) {
        return value_of(
            Word<T>{static_cast<const Unsigned<sizeof(T)>*>(in[operand])[offset(operand)]});
      };
      const auto* mask = static_cast<const std::uint8_t*>(in[exact_mask]);
      if (has[exact_mask] && mask[offset(exact_mask)] == 0) continue;
      if constexpr (products) {
        const double weight = has[exact_weights] ? read(exact_weights) : 1;
        sum.add_product(has[exact_b] ? read(exact_a) * weight : read(exact_a),
                        has[exact_b] ? read(exact_b) : weight);
      } else {
        sum.add(read(exact_a));
      }
    }
  }
};

/// Each group sums a chunk of a row in scratch, and adds that to the row's accumulator. Those
/// additions are of integers, so their order does not matter.
template <class T, bool products>
struct AccumulateKernel {
  using bounds = shapes::Exact<products>;

  Terms<T, products> terms;
  ExactRows rows;
  Divider by_rows;
  Index length;
  Index chunk;  ///< Elements: a multiple of a tile.

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Divider::Result piece = by_rows.divide(task * team.groups() + group);
      const Index begin = piece.quotient * chunk;
      if (begin >= length) return;
      ExactAccumulator& sum = reinterpret_cast<ExactAccumulator*>(team.scratch)[group];
      for_words([&](int i) { sum.word[i] = 0; });

      const Place row = terms.walk.outer_at(rows.first + piece.remainder);
      const Index end = lesser(begin + chunk, length);
      for (Index first = begin; first < end; first += terms.size) {
        const auto count = static_cast<int>(lesser<Index>(end - first, terms.size));
        terms.add(sum, {row, first, terms.walk.at(first), count});
      }

      auto* const total = reinterpret_cast<std::uint64_t*>(rows.sums[piece.remainder].word);
      for_words([&](int i) {
        if (const std::int64_t word = sum.carried(i); word != 0) {
          add_to(total + i, static_cast<std::uint64_t>(word));
        }
      });
    });
  }

 private:
  template <class F>
  ULPZERO_KERNEL static void for_words(const F& f) {
    sync_lanes();
    each_lane_in_turn([&](int lane) {
      for (int i = lane; i < ExactAccumulator::words; i += lane_count) f(i);
    });
    sync_lanes();
  }
};

template <class T, bool products>
void run_accumulate(const Call& call, const ExactProblem& problem, const ExactRows& rows) {
  using Kernel = AccumulateKernel<T, products>;
  constexpr Index tile = Terms<T, products>::size;
  constexpr int sum_bytes = sizeof(ExactAccumulator);
  const Index length = problem.reduced.iterations();
  const Index elements = length * rows.count;

  const Index pieces = call.runs_alone(elements) ? 1 : call.busy_groups() * call.tuning().waves;
  Index chunk = divide_up(length, divide_up(pieces, rows.count));
  if (rows.count > 1) chunk = lesser(chunk, Kernel::bounds::turn * tile);
  // Each chunk adds 1 to the load of its row's accumulator.
  chunk = round_up(greater(chunk, divide_up(length, ExactAccumulator::max_load - 1)), tile);

  Kernel kernel{{Walk<exact_inputs>(problem.reduced, problem.kept), {}, {}},
                rows,
                Divider(rows.count),
                length,
                chunk};
  for (int operand = 0; operand < exact_inputs; ++operand) {
    kernel.terms.in[operand] = problem.in[operand];
    kernel.terms.has[operand] = problem.has[operand];
  }
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const Index tasks = divide_up(divide_up(length, chunk) * rows.count, groups);
  launch(call,
         {"accumulate", tasks, groups, groups * sum_bytes, greater(elements, rows.count * tile)},
         kernel);
}

struct RoundKernel {
  using bounds = shapes::Exact<false>;

  Walk<1> places;
  ExactRows rows;
  void* out;
  int width;
  int fraction;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      each_lane_in_turn([&](int lane) {
        const Index row = (task * team.groups() + group) * lane_count + lane;
        if (row >= rows.count) return;
        const std::uint64_t bits = rows.sums[row].round_to_bits(width, fraction);
        const Index at = places.at(rows.first + row).offset[0];
        if (width == 16) static_cast<std::uint16_t*>(out)[at] = static_cast<std::uint16_t>(bits);
        if (width == 32) static_cast<std::uint32_t*>(out)[at] = static_cast<std::uint32_t>(bits);
        if (width == 64) static_cast<std::uint64_t*>(out)[at] = bits;
      });
    });
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ExactKernels<this_side>::accumulate(const Call& call, const ExactProblem& problem,
                                         const ExactRows& rows) {
  with_floating(problem.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    if (problem.has[exact_weights] || problem.has[exact_b]) {
      return run_accumulate<T, true>(call, problem, rows);
    }
    run_accumulate<T, false>(call, problem, rows);
  });
}

template <>
void ExactKernels<this_side>::round(const Call& call, const ExactRows& rows, const Loops& places,
                                    void* out, DType dtype) {
  const int groups = call.usual_groups(kernel_groups<RoundKernel>(call));
  const Index tasks = divide_up(rows.count, Index{groups} * lane_count);
  with_floating(dtype, [&](auto type) {
    using F = Fields<TypeIn<decltype(type)>>;
    launch(call, {"round", tasks, groups, 0, rows.count * ExactAccumulator::words},
           RoundKernel{Walk<1>(places), rows, out, F::width, F::fraction_bits});
  });
}

}  // namespace ulpzero::detail
