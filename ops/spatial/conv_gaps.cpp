#include <ulpzero/ops/spatial/conv_gaps.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/index/shares.hpp>
#include <ulpzero/ops/schedules/contraction_tile_plan.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {
namespace {

using namespace kernel;  // NOLINT(google-build-using-namespace)
using enum Contraction::Operand;

/// Raises the alarm if an element has the bits of `pattern` wherever `mask` has one.
template <class Bits>
struct FindBits {
  const Bits* data;
  Bits mask;
  Bits pattern;
  Alarm alarm;

  void run(Index first, const Index* offset, const Index* step, Index count) const {
    Bits found = 0;
    const auto test = [&](Index stride) {
      for (Index i = 0; i < count; ++i)
        found |= (data[offset[0] + i * stride] & mask) == pattern ? 1 : 0;
    };
    step[0] == 1 ? test(1) : test(step[0]);
    if (found != 0) raise(alarm, first);
  }
};

bool has_bits(const Call& call, const ConstTensor& tensor, std::uint64_t mask,
              std::uint64_t pattern) {
  Loops loops;
  for (int i = 0; i < tensor.rank(); ++i) loops.push({tensor.shape[i], {tensor.strides[i]}});
  loops.sort_by_stride(0);
  loops.merge();
  std::uint64_t first = Alarm::silent;
  with_width(tensor.dtype, [&](auto type) {
    using Bits = TypeIn<decltype(type)>;
    const FindBits<Bits> find{static_cast<const Bits*>(tensor.data),
                              static_cast<Bits>(mask),
                              static_cast<Bits>(pattern),
                              {&first, nullptr}};
    run_map_in_shares<1>(call, "check", loops, shapes::Indexing::share, find, {});
  });
  return first != Alarm::silent;
}

/// The place of the loop that moves a coordinate, or -1.
int place_of(const Loops& loops, int operand) {
  const Loop* const found =
      std::ranges::find_if(loops, [&](const Loop& loop) { return loop.stride[operand] != 0; });
  return found == loops.end() ? -1 : static_cast<int>(found - loops.begin());
}

/// Evenly spaced iterations of a loop.
struct Kept {
  Index first;
  Index every;
  Index extent;  ///< Of the whole loop.

  [[nodiscard]] Index before(Index i) const { return i > first ? divide_up(i - first, every) : 0; }
  [[nodiscard]] Index count() const { return before(extent); }

  /// Narrows the loop of a nest that moves this coordinate, if there is one.
  void narrow(Contraction& problem, Loops Contraction::* nest, int operand) const {
    const int place = place_of(problem.*nest, operand);
    if (place < 0) return;
    Loop loop{count()};
    for (int n = 0; loop.extent > 1 && n < max_operands; ++n)
      loop.stride[n] = (problem.*nest)[place].stride[n] * every;
    problem = part_of(problem, nest, place, first, loop);
  }
};

Loop loop_of(const Loops& loops, int operand) {
  const int place = place_of(loops, operand);
  return place < 0 ? Loop{} : loops[place];
}

/// Keeps the columns of one phase along an axis, and the terms that miss its gaps, which it
/// returns. The axis then has a step of 1.
Kept take_phase(Contraction& problem, ImageAxis Image::* which, int operand, Index phase) {
  const Index step = (*problem.image.*which).step;
  Kept{phase, step, loop_of(problem.n, operand).extent}.narrow(problem, &Contraction::n, operand);
  const Loop taps = loop_of(problem.k, operand);
  const Index first = (*problem.image.*which).first;
  Kept kept{0, step / std::gcd(step, taps.stride[operand]), taps.extent};
  while (kept.first < taps.extent && (first + kept.first * taps.stride[operand]) % step != 0)
    ++kept.first;
  if (kept.count() == 0) return kept;
  kept.narrow(problem, &Contraction::k, operand);
  for (Loops* nest : {&problem.n, &problem.k}) {
    for (Loop& loop : *nest) loop.stride[operand] /= step;
  }
  ImageAxis& axis = *problem.image.*which;
  axis = {axis.first / step, 1, axis.extent, axis.stride};
  return kept;
}

/// Where the whole problem's chunks begin and end among the terms that are kept. One at the end
/// that has none would add +0, and is dropped.
std::vector<Index> cuts_of(Index all_terms, const Kept& y, const Kept& x) {
  const auto before = [&](Index term) {
    const Index row = term / x.extent % y.extent;
    const Index in_row = y.before(row + 1) > y.before(row) ? x.before(term % x.extent) : 0;
    return (term / (y.extent * x.extent) * y.count() + y.before(row)) * x.count() + in_row;
  };
  std::vector<Index> cuts;
  if (all_terms <= contraction_chunk) return cuts;
  for (Index term = 0; before(term) < before(all_terms); term += contraction_chunk)
    cuts.push_back(before(term));
  cuts.push_back(before(all_terms));
  return cuts;
}

class Phases {
 public:
  explicit Phases(const Contraction& problem)
      : problem_(problem),
        down_(lesser(problem.image->y.step, loop_of(problem.n, of_y).extent)),
        across_(lesser(problem.image->x.step, loop_of(problem.n, of_x).extent)) {}

  /// A filter of at most half a chunk leaves terms in each chunk but the last.
  [[nodiscard]] bool suit(const Call& call) const {
    const Index taps = loop_of(problem_.k, of_y).extent * loop_of(problem_.k, of_x).extent;
    return !call.on_device() && down_ * across_ > 1 && count_outputs(problem_) > 0 &&
           2 * taps <= contraction_chunk && fits_sources(problem_) &&
           count_outputs(problem_) / (down_ * across_) * problem_.k.iterations() >=
               call.tuning().thread_grain;
  }

  /// Calls use(part) for each phase that has terms, and returns whether all do.
  template <class Use>
  bool for_each(const Use& use) const {
    bool all = true;
    for (Index phase = 0; phase < down_ * across_; ++phase) {
      Contraction part = problem_;
      const Kept y = take_phase(part, &Image::y, of_y, phase / across_);
      const Kept x = take_phase(part, &Image::x, of_x, phase % across_);
      if (y.count() * x.count() == 0) {
        all = false;
        continue;
      }
      const std::vector<Index> cuts = cuts_of(problem_.k.iterations(), y, x);
      if (cuts.size() > 2) part.cuts = cuts;
      use(part);
    }
    return all;
  }

 private:
  const Contraction& problem_;
  Index down_;
  Index across_;
};

}  // namespace

void contract_over_gaps(Call& call, const Contraction& problem, const ConstTensor& a,
                        const Tensor& out) {
  const Phases phases(problem);
  const Format format = format_of(out.dtype);
  const auto run = [&](const Contraction& part) { contract(call, part); };
  if (!phases.suit(call)) return run(problem);
  if (problem.workspace->measuring()) {
    phases.for_each(run);
    return run(problem);
  }
  if (has_bits(call, a, format.infinity, format.infinity)) return run(problem);
  if (!phases.for_each([](const Contraction& /*part*/) {})) run_fill(call, out, 0);
  phases.for_each(run);
  // Products of float16 never underflow in float, though a result may when it is stored.
  if (out.dtype != DType::float16 && has_bits(call, out, ~std::uint64_t{0}, format.sign))
    run(problem);
}

}  // namespace ulpzero::detail
