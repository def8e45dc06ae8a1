#include <ulpzero/ops/schedules/contraction_tile.hpp>

#include <cstddef>
#include <type_traits>

#include <ulpzero/ops/schedules/contraction_tile_kernel.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T, class Shape>
class TileLaunch {
  using Engine = Multiplier<T, Shape>;

 public:
  /// Its cost is the greatest if the limits rule this shape out.
  static TileCut cut(const Call& call, const Contraction& problem) {
    const bool fits = Engine::groups * lane_count <= call.limits().team_threads &&
                      Engine::team_scratch <= call.limits().team_scratch;
    return fits ? cut_into_tiles(call, problem, Shape::kind, Engine::memory_bytes) : TileCut{};
  }

  static Index scratch_bytes(const Contraction& problem, const TileCut& cut) {
    return memory_bytes(cut) + (cut.runs > 1 ? totals_bytes(problem, cut.runs) : 0);
  }

  static void run(const Call& call, const Contraction& given, const TileCut& cut,
                  std::byte* scratch) {
    Contraction problem = cut.swap ? swapped(given) : given;
    const Factor a = arrange_factor(problem, Contraction::of_a, Shape::kind);
    const Factor b = arrange_factor(problem, Contraction::of_b, Shape::kind);
    std::byte* const totals = scratch + memory_bytes(cut);
    const Work work{"tiles", cut.tasks, Engine::groups, Engine::team_scratch,
                    count_elements(problem, Shape::kind)};
    launch(call, work,
           TileKernel<T, Shape>(cut.runs > 1 ? into_totals(problem, totals) : problem, cut, a, b,
                                scratch));
    if (cut.runs > 1) JoinKernels<this_side>::join(call, problem, totals, cut.runs);
  }

 private:
  static Index memory_bytes(const TileCut& cut) {
    return cut.tasks * Engine::memory_bytes(cut.rows, cut.columns, cut.levels);
  }
};

/// Calls use(launch, cut) for the quickest of the shapes.
template <class T, class... Shapes, class Use>
void with_quickest(ShapeList<Shapes...> /*shapes*/, const Call& call, const Contraction& problem,
                   const Use& use) {
  const TileCut cuts[] = {TileLaunch<T, Shapes>::cut(call, problem)...};
  const TileCut* best = cuts;
  for (const TileCut& cut : cuts) {
    if (cut.cost < best->cost) best = &cut;
  }
  const TileCut* cut = cuts;
  ((cut++ == best ? use(TileLaunch<T, Shapes>{}, *best) : void()), ...);
}

template <class Use>
void with_launch(const Call& call, const Contraction& problem, const Use& use) {
  with_floating(problem.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    with_quickest<T>(shapes::Products<sizeof(Compute<T>)>{}, call, problem, use);
  });
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

template <Side side>
bool TiledForm<side>::suits(const Call& /*call*/, const Contraction& problem) {
  namespace shapes = kernel::shapes;
  constexpr Index long_sum = 128;
  const Index terms = problem.k.iterations();
  const bool long_image = problem.image && problem.batch.size() == 0 && terms >= long_sum;
  return problem.m.iterations() >=
             (long_image ? shapes::least_image_lines : shapes::least_product_lines) &&
         problem.n.iterations() >= shapes::least_product_lines &&
         terms >= shapes::least_product_terms && fits_sources(problem);
}

template <Side side>
Index TiledForm<side>::scratch_bytes(const Call& call, const Contraction& problem) {
  Index bytes = 0;
  kernel::with_launch(call, problem, [&](auto launch, const TileCut& cut) {
    bytes = launch.scratch_bytes(problem, cut);
  });
  return bytes;
}

template <Side side>
void TiledForm<side>::run(const Call& call, const Contraction& problem, std::byte* scratch) {
  kernel::with_launch(call, problem, [&](auto launch, const TileCut& cut) {
    launch.run(call, problem, cut, scratch);
  });
}

template struct TiledForm<kernel::this_side>;

}  // namespace ulpzero::detail
