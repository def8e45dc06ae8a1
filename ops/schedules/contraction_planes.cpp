#include <ulpzero/ops/schedules/contraction_planes.hpp>

#include <algorithm>
#include <cstdlib>

#include <ulpzero/backends/thin_products.hpp>
#include <ulpzero/ops/schedules/contraction_form.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

using enum Contraction::Operand;
using Sizes = shapes::PlaneProducts;
using Nest = PlaneForm::Nest;

/// The coordinates that so many places reach along an axis.
Index reach_of(Index places, const Loop& along, const Loop& taps, int operand) {
  return (places - 1) * along.stride[operand] + (taps.extent - 1) * std::abs(taps.stride[operand]) +
         1;
}

/// Places of one image.
struct Patch {
  Index image;
  Index y;
  Index x;
  int rows;
  int columns;
};

/// Moves lines of a register's worth of planes, to or from values of the compute type.
template <class T>
struct Planes {
  using Bits = Unsigned<sizeof(T)>;
  using C = Compute<T>;

  Bits* data;
  Index stride;
  int count;

  ULPZERO_APART void load(Lanes<C>* to, Index offset, Index step, int length) const {
    if (count < lane_count) std::fill_n(to, length, Lanes<C>(0));
    auto* const words = reinterpret_cast<Bits*>(to);
    stage<true, Bits, const Bits>(words, data + offset, step, stride, 0, length, count);
    if constexpr (sizeof(T) < sizeof(C)) {
      for (int i = length - 1; i >= 0; --i)
        to[i] = load_pack<T, lane_count>(words + i * lane_count);
    }
  }

  /// It spoils the values.
  ULPZERO_APART void store(Lanes<C>* from, Index offset, Index step, int length) const {
    auto* const words = reinterpret_cast<Bits*>(from);
    for (int i = 0; i < length; ++i) store_pack<T, lane_count>(words + i * lane_count, from[i]);
    stage<false, const Bits, Bits>(words, data + offset, step, stride, 0, length, count);
  }

  /// Calls move(first, offset, step, length) for the lines of a rectangle, as one if they join up.
  template <class Move>
  ULPZERO_FN static void for_lines(const Nest& nest, int operand, const Patch& at,
                                   const Move& move) {
    const Index down = nest.y.stride[operand];
    const Index step = nest.x.stride[operand];
    const Index origin = at.image * nest.images.stride[operand] + at.y * down + at.x * step;
    if (down == at.columns * step) return move(0, origin, step, at.rows * at.columns);
    for (int row = 0; row < at.rows; ++row)
      move(row * at.columns, origin + row * down, step, at.columns);
  }
};

/// sums[j] = fma(factors[i], image[own[j] + terms[i]], sums[j]), for each j and then each i.
template <class C>
ULPZERO_APART void add_terms(Lanes<C>* sums, const int* own, int count, const Lanes<C>* image,
                             const Lanes<C>* factors, const int* terms, int depth) {
  constexpr int chains = Sizes::chains(sizeof(C));
  for (int first = 0; first < count; first += chains) {
    Lanes<C> totals[chains];
    const Lanes<C>* from[chains];
    ULPZERO_UNROLL
    for (int j = 0; j < chains; ++j) {
      totals[j] = sums[lesser(first + j, count - 1)];
      from[j] = image + own[lesser(first + j, count - 1)];
    }
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < depth; ++i) {
      ULPZERO_UNROLL
      for (int j = 0; j < chains; ++j) totals[j] = fma(factors[i], from[j][terms[i]], totals[j]);
    }
    ULPZERO_UNROLL
    for (int j = 0; j < chains; ++j) sums[lesser(first + j, count - 1)] = totals[j];
  }
}

template <class T>
struct PlaneKernel {
  using C = Compute<T>;

  const PlaneForm& form;
  const Contraction& problem;
  C* totals;

  [[nodiscard]] Index packs() const { return divide_up(problem.batch[0].extent, lane_count); }
  [[nodiscard]] Index pieces() const {
    const Nest& places = form.places;
    if (form.sums_places) return divide_up(count_chunks(problem), Sizes::task_chunks);
    return places.images.extent * divide_up(places.y.extent, form.rows) *
           divide_up(places.x.extent, form.columns);
  }

  void operator()(Team& /*team*/, Index task) const {
    // Tasks that follow each other read on in memory.
    const bool packs_first =
        std::abs(problem.batch[0].stride[of_b]) < std::abs(problem.image->x.stride);
    const Index first = (packs_first ? task % packs() : task / pieces()) * lane_count;
    const Index piece = packs_first ? task / packs() : task % pieces();
    Stage stage;
    form.sums_places ? sum_places(stage, first, piece) : sum_taps(stage, first, piece);
  }

 private:
  struct Stage {
    Lanes<C> image[Sizes::patch];
    Lanes<C> of_places[Sizes::patch];
    Lanes<C> of_taps[Sizes::most_taps];
    int places[Sizes::patch];  ///< Offsets in the image.
    int taps[Sizes::most_taps];
  };

  [[nodiscard]] ULPZERO_FN Planes<T> planes(const void* data, int operand, Index first,
                                            Index row = 0) const {
    const Loop& batch = problem.batch[0];
    return {static_cast<Unsigned<sizeof(T)>*>(const_cast<void*>(data)) +
                (first * batch.stride[operand] + row * problem.m.innermost().stride[operand]),
            batch.stride[operand],
            static_cast<int>(lesser<Index>(batch.extent - first, lane_count))};
  }

  ULPZERO_FN void load_factors(Lanes<C>* to, Index first, Index row, const Nest& nest,
                               const Patch& at) const {
    const Planes<T> a = planes(problem.a, of_a, first, row);
    a.for_lines(nest, of_a, at, [&](int i, auto... line) { a.load(to + i, line...); });
  }

  /// With the offsets of the places and of the taps.
  ULPZERO_FN void load_image(Stage& stage, Index first, const Patch& at) const {
    const Nest& places = form.places;
    const Nest& taps = form.taps;
    const auto height = static_cast<int>(reach_of(at.rows, places.y, taps.y, of_y));
    const auto width = static_cast<int>(reach_of(at.columns, places.x, taps.x, of_x));
    const Index up = lesser<Index>((taps.y.extent - 1) * taps.y.stride[of_y], 0);
    const Index back = lesser<Index>((taps.x.extent - 1) * taps.x.stride[of_x], 0);
    const auto list = [&](int* offsets, const Nest& nest, Index rows, Index columns, Index origin) {
      for (Index row = 0; row < rows; ++row) {
        for (Index column = 0; column < columns; ++column)
          *offsets++ = static_cast<int>(origin + row * nest.y.stride[of_y] * width +
                                        column * nest.x.stride[of_x]);
      }
    };
    list(stage.places, places, at.rows, at.columns, 0);
    for (Index plane = 0; plane < taps.images.extent; ++plane)
      list(stage.taps + plane * taps.area(), taps, taps.y.extent, taps.x.extent,
           (plane * height - up) * width - back);

    const Image& image = *problem.image;
    const Index top = image.y.first + at.y * places.y.stride[of_y] + up;
    const Index left = image.x.first + at.x * places.x.stride[of_x] + back;
    const auto begin = static_cast<int>(std::clamp<Index>(-left, 0, width));
    const auto end = static_cast<int>(std::clamp<Index>(image.x.extent - left, begin, width));
    const Planes<T> b = planes(problem.b, of_b, first);
    const Index origin = at.image * places.images.stride[of_b] + (left + begin) * image.x.stride;
    for (Index y = top; y < top + height; ++y) {
      const bool inside = y >= 0 && y < image.y.extent && begin < end;
      for (Index plane = 0; plane < taps.images.extent; ++plane) {
        Lanes<C>* const line = stage.image + (plane * height + y - top) * width;
        std::fill(line, line + (inside ? begin : end), Lanes<C>(0));
        std::fill(line + end, line + width, Lanes<C>(0));
        if (!inside) continue;
        b.load(line + begin, origin + plane * taps.images.stride[of_b] + y * image.y.stride,
               image.x.stride, end - begin);
      }
    }
  }

  ULPZERO_FN void sum_taps(Stage& stage, Index first, Index piece) const {
    const Nest& places = form.places;
    const Index across = divide_up(places.x.extent, form.columns);
    const Index down = divide_up(places.y.extent, form.rows);
    const Index y = piece / across % down * form.rows;
    const Index x = piece % across * form.columns;
    const Patch at{piece / across / down, y, x,
                   static_cast<int>(lesser(places.y.extent - y, form.rows)),
                   static_cast<int>(lesser(places.x.extent - x, form.columns))};
    load_image(stage, first, at);

    const Nest& taps = form.taps;
    const int count = at.rows * at.columns;
    Lanes<C>* const sums = stage.of_places;
    for (Index row = 0; row < problem.m.iterations(); ++row) {
      for (Index plane = 0; plane < taps.images.extent; ++plane) {
        load_factors(
            stage.of_taps + plane * taps.area(), first, row, taps,
            {plane, 0, 0, static_cast<int>(taps.y.extent), static_cast<int>(taps.x.extent)});
      }
      std::fill_n(sums, count, Lanes<C>(0));
      add_terms<C>(sums, stage.places, count, stage.image, stage.of_taps, stage.taps,
                   static_cast<int>(taps.size()));
      if (problem.bias != nullptr) {
        planes(problem.bias, of_bias, first, row).load(stage.of_taps, 0, 0, 1);
        for (int i = 0; i < count; ++i) sums[i] = sums[i] + stage.of_taps[0];
      }
      const Planes<T> out = planes(problem.out, of_out, first, row);
      out.for_lines(places, of_out, at, [&](int i, auto... line) { out.store(sums + i, line...); });
    }
  }

  /// Leaves the totals of each chunk.
  ULPZERO_FN void sum_places(Stage& stage, Index first, Index piece) const {
    constexpr Index chunk = contraction_chunk;
    const Nest& places = form.places;
    const Index width = places.x.extent;
    const auto taps = static_cast<int>(form.taps.size());
    const Index rows = problem.m.iterations();
    const Index batches = problem.batch[0].extent;
    const Planes<C> out{reinterpret_cast<Word<C>*>(totals), rows * taps,
                        static_cast<int>(lesser<Index>(batches - first, lane_count))};
    Index term = piece * Sizes::task_chunks * chunk;
    const Index end = lesser(term + Sizes::task_chunks * chunk, problem.k.iterations());
    while (term < end) {
      Patch at{term / places.area(), term / width % places.y.extent, term % width, 1, 0};
      at.columns = static_cast<int>(std::min({width - at.x, form.columns, end - term}));
      if (at.columns == width)
        at.rows =
            static_cast<int>(std::min({places.y.extent - at.y, form.rows, (end - term) / width}));
      load_image(stage, first, at);
      const int count = at.rows * at.columns;
      for (Index row = 0; row < rows; ++row) {
        load_factors(stage.of_places, first, row, places, at);
        Lanes<C>* const sums = stage.of_taps + row * taps;
        for (int done = 0; done < count;) {
          const Index in_chunk = (term + done) % chunk;
          if (in_chunk == 0) std::fill_n(sums, taps, Lanes<C>(0));
          const auto depth = static_cast<int>(lesser<Index>(count - done, chunk - in_chunk));
          add_terms<C>(sums, stage.taps, taps, stage.image, stage.of_places + done,
                       stage.places + done, depth);
          done += depth;
          if (in_chunk + depth < chunk && term + done < end) continue;
          out.store(sums, (((term + done - 1) / chunk * batches + first) * rows + row) * taps, 1,
                    taps);
        }
      }
      term += count;
    }
  }
};

/// Absent unless the loops are at most one over images, one along y and one along x, in that order.
std::optional<Nest> nest_of(Loops loops) {
  Nest nest;
  if (loops.innermost().stride[of_x] != 0) nest.x = loops.pop();
  if (loops.innermost().stride[of_y] != 0) nest.y = loops.pop();
  nest.images = loops.pop();
  const bool apart = (nest.x.stride[of_y] | nest.y.stride[of_x] | nest.images.stride[of_y] |
                      nest.images.stride[of_x]) == 0;
  return loops.size() == 0 && apart ? std::optional(nest) : std::nullopt;
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

std::optional<PlaneForm> PlaneForm::plan(const Call& call, const Contraction& problem) {
  using namespace kernel;
  if (call.on_device() || !problem.image || problem.m.size() > 1 || problem.batch.size() != 1 ||
      2 * problem.batch[0].extent < lane_count || !is_plain(problem, problem.image->y, of_y) ||
      !is_plain(problem, problem.image->x, of_x)) {
    return std::nullopt;
  }
  const std::optional<Nest> n = nest_of(problem.n);
  const std::optional<Nest> k = nest_of(problem.k);
  if (!n || !k) return std::nullopt;
  const bool sums_places = problem.k.iterations() > problem.n.iterations();
  PlaneForm form{sums_places ? *k : *n, sums_places ? *n : *k, sums_places, 0, 0};
  const Nest& places = form.places;
  const Nest& taps = form.taps;
  if (greater(taps.images.extent, problem.m.iterations()) > Sizes::most_planes ||
      taps.size() * problem.m.iterations() > Sizes::most_taps || places.y.stride[of_y] < 0 ||
      places.x.stride[of_x] < 0 || !problem.cuts.empty() ||
      (sums_places && problem.bias != nullptr) ||
      form.scratch_bytes(problem) > contraction_scratch) {
    return std::nullopt;
  }

  const auto fits = [&](Index rows, Index columns) {
    return reach_of(rows, places.y, taps.y, of_y) * reach_of(columns, places.x, taps.x, of_x) <=
           Sizes::patch / taps.images.extent;
  };
  // A patch of few rows would stage most of them again for the next. Terms must come row by row.
  const Index fewest = sums_places ? 1 : lesser(places.y.extent, taps.y.extent);
  form.columns = places.x.extent;
  while (form.columns > 1 && !fits(fewest, form.columns)) form.columns = divide_up(form.columns, 2);
  if (!fits(fewest, form.columns)) return std::nullopt;
  form.rows = fewest;
  while (form.rows < places.y.extent && fits(form.rows + 1, form.columns)) ++form.rows;
  return form;
}

Index PlaneForm::scratch_bytes(const Contraction& problem) const {
  return sums_places ? totals_bytes(problem, count_chunks(problem)) : 0;
}

void PlaneForm::run(const Call& call, const Contraction& problem, std::byte* scratch) const {
  using namespace kernel;
  with_floating(problem.dtype, [&](auto type) {
    using Kernel = PlaneKernel<TypeIn<decltype(type)>>;
    const Kernel kernel{*this, problem, reinterpret_cast<typename Kernel::C*>(scratch)};
    const Index elements = problem.batch[0].extent * places.size();
    launch(call, {"planes", kernel.packs() * kernel.pieces(), 1, 0, 2 * elements}, kernel);
  });
  if (!sums_places) return;
  Contraction plain = problem;
  plain.image.reset();
  JoinKernels<Side::host>::join(call, plain, scratch, count_chunks(problem));
}

}  // namespace ulpzero::detail
