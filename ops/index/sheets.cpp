#include <ulpzero/ops/index/sheets.hpp>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include <ulpzero/ops/index/indices.hpp>
#include <ulpzero/ops/index/sheet.hpp>
#include <ulpzero/ops/schedules/segment_extremes.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

using Sizes = shapes::Sheets;

/// Beside a Selection's operands: the number of a destination on its sheet.
constexpr int on_sheet = 3;

SheetLayout layout_of(const Sheets& plan) {
  return {plan.sheet_lines * plan.part, plan.sheet_lines * plan.along.extent, plan.total_bytes,
          plan.ordered};
}

/// The first `count` of a register's worth of elements, `step` apart.
template <class T>
ULPZERO_FN Lanes<Word<T>> load_some(const T* data, Index offset, Index step, int count) {
  if (step == 1) prefetch(data, offset + Index{2048 / sizeof(T)}, lane_count);
  return load_spread(data + offset, {step, count});
}

/// Calls use(offsets, count) for each register's worth of a nest of two loops.
template <class Use>
ULPZERO_FN void for_registers(const Loop& outer, const Loop& inner, const Index* origin,
                              const Use& use) {
  for (Index i = 0; i < outer.extent; ++i) {
    for (Index j = 0; j < inner.extent; j += lane_count) {
      Index offset[on_sheet + 1];
      for (int n = 0; n <= on_sheet; ++n)
        offset[n] = origin[n] + i * outer.stride[n] + j * inner.stride[n];
      use(offset, static_cast<int>(lesser<Index>(inner.extent - j, lane_count)));
    }
  }
}

template <class Program>
struct SheetKernel {
  using Input = typename Program::Input;
  using Fold = typename Program::Fold;
  using Total = typename Fold::Total;

  Program program;
  const Sheets& plan;
  SheetLayout layout;
  Walk<3> outer;
  Indices indices;
  Index stride;
  const Input* source;
  Input* out;
  Accumulation::Old old;
  bool mean;
  std::byte* scratch;
  std::atomic<Index>& next;

  /// Each task has the memory of one sheet, and takes sheets for as long as any are left.
  void operator()(Team& /*team*/, Index task) const {
    const Index count = plan.count();
    const Index batch = divide_up(count, 16 * plan.threads);
    for (Index first = 0; (first = next.fetch_add(batch, std::memory_order_relaxed)) < count;) {
      for (Index i = first; i < lesser(first + batch, count); ++i)
        run(i, scratch + task * layout.bytes);
    }
  }

 private:
  ULPZERO_FN void run(Index number, std::byte* memory) const {
    const Index blocks = divide_up(plan.lines.extent, plan.sheet_lines);
    const Index first_line = number / plan.parts % blocks * plan.sheet_lines;
    const Index first = number % plan.parts * plan.part;
    const Spot<3> spot = outer.at(number / plan.parts / blocks);
    Index origin[on_sheet + 1] = {};
    for (int n = 0; n < on_sheet; ++n)
      origin[n] = spot.offset[n] + first_line * plan.lines.stride[n];
    origin[in_table] += first * stride;

    Loop lines = plan.lines;
    lines.extent = lesser(plan.sheet_lines, lines.extent - first_line);
    Loop part{lesser(plan.part, indices.length - first), {0, stride}};
    part.stride[on_sheet] = plan.across ? lines.extent : 1;
    lines.stride[on_sheet] = plan.across ? 1 : part.extent;

    Sheet<Fold> sheet(layout, memory, lines.extent * part.extent);
    deal(sheet, origin, lines, part, first);
    Loop& inner = plan.across ? lines : part;
    Loop& around = plan.across ? part : lines;
    if (around.stride[in_table] == inner.extent * inner.stride[in_table])
      inner.extent *= std::exchange(around.extent, 1);
    for_registers(around, inner, origin, [&](const Index* offset, int count) {
      finish(sheet, offset, inner.stride[in_table], count);
    });
  }

  [[nodiscard]] ULPZERO_FN Lanes<int> load_indices(Index offset, Index step, int count) const {
    if (!indices.wide) {
      const auto* const data = static_cast<const std::uint32_t*>(indices.data);
      return reinterpret<int>(load_some(data, offset, step, count));
    }
    const auto* const data = static_cast<const std::uint64_t*>(indices.data);
    return reinterpret<int>(convert<std::uint32_t>(load_some(data, offset, step, count)));
  }

  /// Gives the sheet the entries that name a part of these lines, from destination `first` on.
  ULPZERO_FN void deal(Sheet<Fold>& sheet, const Index* origin, const Loop& lines, const Loop& part,
                       Index first) const {
    const bool by_lines = lines.extent > 1 && (plan.along.extent == 1 ||
                                               (plan.across && lines.extent >= lane_count / 2));
    const Loop inner = by_lines ? lines : plan.along;
    const Lanes<int> spread = lane_numbers() * static_cast<int>(inner.stride[on_sheet]);
    const auto length = static_cast<int>(indices.length);
    std::uint32_t keys[Sheet<Fold>::room];
    Total terms[Sheet<Fold>::room];
    int size = 0;
    for_registers(by_lines ? plan.along : lines, inner, origin, [&](const Index* at, int count) {
      const Lanes<int> given = load_indices(at[in_indices], inner.stride[in_indices], count);
      const auto place = reinterpret<std::uint32_t>(select(given < 0, given + length, given)) -
                         static_cast<std::uint32_t>(first);
      const auto chosen = place < static_cast<std::uint32_t>(part.extent) && lane_numbers() < count;
      const auto line = reinterpret<std::uint32_t>(spread + static_cast<int>(at[on_sheet]));
      store_chosen(keys + size, place * static_cast<std::uint32_t>(part.stride[on_sheet]) + line,
                   chosen);
      const auto words = load_some(source, at[in_taken], inner.stride[in_taken], count);
      size += store_chosen(terms + size, program.term(words), chosen);
      if (size >= Sizes::block) sheet.add(keys, terms, std::exchange(size, 0));
    });
    sheet.add(keys, terms, size);
  }

  ULPZERO_FN void finish(const Sheet<Fold>& sheet, const Index* at, Index step, int count) const {
    using enum Accumulation::Old;
    Lanes<int> counts = select(lane_numbers() < count, sheet.counts(at[on_sheet]), Lanes<int>(0));
    const auto named = counts > 0;
    if (old != cleared && !any(named)) return;
    Lanes<Total> total = sheet.totals(at[on_sheet], counts);
    Lanes<Word<Input>> before(0);
    if (old != cleared) before = load_some(out, at[in_table], step, count);
    if (old == joined) {
      total = Fold::join(program.term(before), total);
      counts = counts + 1;
    }
    if constexpr (Fold::ordered) {
      if (mean) total = total / convert<Total>(counts);
    }
    const auto results = convert<Word<Input>>(program.result(total, 0));
    store_spread(out + at[in_table], select(named, results, before), {step, count});
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

std::optional<Sheets> Sheets::plan(const Call& call, const Accumulation& problem) {
  const Selection& selection = problem.selection;
  const Index columns = selection.columns.iterations();
  // Wide indices are narrowed, which only those that have been checked can bear.
  if (call.on_device() || problem.sorted != nullptr || problem.out.dtype != selection.dtype ||
      columns > Sizes::most_columns || (problem.drops && selection.wide_indices)) {
    return std::nullopt;
  }
  const std::optional<TableLines> split = lines_of(selection);
  if (!split) return std::nullopt;
  Sheets plan;
  plan.along = split->along;
  plan.outer = split->across;
  const Index length = selection.length;
  if (length > Index{Sizes::most_parts} * Sizes::largest ||
      length > Sizes::most_idle * plan.along.extent) {
    return std::nullopt;
  }
  plan.outer.sort_by_stride(in_table);
  plan.outer.merge();
  const Index lines = plan.outer.iterations();
  plan.lines = plan.outer.pop();
  plan.across = lines > 1 &&
                (length == 1 || std::abs(plan.lines.stride[in_table]) < std::abs(selection.stride));
  if (plan.across && columns > 1) return std::nullopt;
  const Index threads = call.runs_alone(lines * plan.along.extent) ? 1 : call.limits().units;

  const Index wanted = greater<Index>(Sizes::usual / length, plan.across ? Sizes::neighbours : 1);
  plan.sheet_lines = lesser(plan.lines.extent, wanted);
  if (!plan.across) plan.sheet_lines = lesser(plan.sheet_lines, divide_up(lines, threads));
  if (plan.sheet_lines * plan.along.extent >= INT32_MAX) return std::nullopt;
  // Few sheets are cut until each thread has as many.
  const Index whole = plan.count();
  Index parts = divide_up(plan.sheet_lines * length, Sizes::largest);
  while (whole * parts < 4 * threads && whole * parts % threads != 0) ++parts;
  if (parts > lesser<Index>(Sizes::most_parts, divide_up(length, lane_count))) return std::nullopt;
  plan.part = divide_up(length, parts);
  plan.parts = divide_up(length, plan.part);
  plan.threads = lesser(threads, plan.count());
  with_program(selection.dtype, problem.folding(), [&]<class Program>(const Program& /*program*/) {
    plan.total_bytes = sizeof(typename Program::Fold::Total);
    plan.ordered = Program::Fold::ordered;
  });
  // A tally's threads share the indices. It is quicker if its counters stay in the cache too, or if
  // a sheet's slots would keep filling up.
  const bool crowded = plan.along.extent >= Sizes::slots * length;
  if (plan.ordered && plan.parts > 1 && (length <= Sizes::cached || crowded)) return std::nullopt;
  const Index entries = lines * plan.along.extent;
  if ((plan.scratch_bytes() - Sizes::free_bytes) / Sizes::entry_bytes > entries)
    return std::nullopt;
  return plan;
}

Index Sheets::scratch_bytes() const { return threads * layout_of(*this).bytes; }

void Sheets::fold(const Call& call, const Accumulation& problem, std::byte* scratch,
                  Alarm unless) const {
  if (!call.planning() && is_raised(unless)) return;
  const Selection& selection = problem.selection;
  const bool mean = problem.folding() == Folding::mean;
  std::atomic<Index> next = 0;
  with_program(
      selection.dtype, mean ? Folding::sum : problem.folding(),
      [&]<class Program>(const Program& program) {
        using Input = typename Program::Input;
        launch(call, {"sheets", threads, 1, 0, outer.iterations() * lines.extent * along.extent},
               SheetKernel<Program>{
                   program, *this, layout_of(*this), Walk<3>(outer), indices_of(selection),
                   selection.stride, static_cast<const Input*>(problem.source),
                   static_cast<Input*>(problem.out.data), problem.old, mean, scratch, next});
      });
}

}  // namespace ulpzero::detail
