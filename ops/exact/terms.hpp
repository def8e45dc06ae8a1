#pragma once

#include <cstdint>

#include <ulpzero/backends/exact.hpp>
#include <ulpzero/ops/exact/kernels.hpp>
#include <ulpzero/ops/exact/slices.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Reads the tiles of a row, and adds their terms to an accumulator.
template <class T, bool products>
struct ExactTerms {
  using Place = Spot<exact_inputs>;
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

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
