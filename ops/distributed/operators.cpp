#include <ulpzero/ops/distributed/operators.hpp>

#include <cstdint>
#include <tuple>
#include <utility>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/distributed/exchange.hpp>
#include <ulpzero/ops/distributed/share.hpp>
#include <ulpzero/ops/exact/accumulate.hpp>
#include <ulpzero/ops/reduce/arguments.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero::detail {
namespace {

constexpr const char* names[] = {"mpi::sum",    "mpi::mean",        "mpi::vecdot", "mpi::var",
                                 "mpi::std",    "mpi::vector_norm", "mpi::min",    "mpi::max",
                                 "mpi::argmin", "mpi::argmax"};

Index count_of(const Dims& shape) { return ConstTensor(nullptr, {}, shape, {}).size(); }

Exchange::Option flag(const char* name, bool value) { return {name, value ? 1 : 0}; }

/// A reduction's formula, and what else follows from its options and its input's type.
struct Recipe {
  Formula formula;
  DType out_type;
  std::optional<std::uint64_t> empty;  ///< The bits that no elements give, unless that is an error.
};

Recipe check_recipe(const Call& call, Statistic what, const ConstTensor& x, double number) {
  const DType dtype = x.dtype;
  const Format format = format_of(dtype);
  const auto floating = [&](const Formula& formula, std::uint64_t empty) {
    check_floating(call, "x", x);
    return Recipe{formula, dtype, empty};
  };
  switch (what) {
    case Statistic::sum: return {{Formula::sum, dtype}, sum_type(dtype), 0};
    case Statistic::vecdot: return {{Formula::vecdot, dtype}, sum_type(dtype), 0};
    case Statistic::mean: return floating({Formula::mean, dtype}, format.nan);
    case Statistic::var:
    case Statistic::std: {
      check_correction(call, number);
      const auto kind = what == Statistic::var ? Formula::var : Formula::std;
      return floating({.kind = kind, .dtype = dtype, .number = number}, format.nan);
    }
    case Statistic::min: return {{Formula::extreme, dtype, Extreme::min}, dtype, {}};
    case Statistic::max: return {{Formula::extreme, dtype, Extreme::max}, dtype, {}};
    case Statistic::argmin: return {{Formula::arg_extreme, dtype, Extreme::min}, DType::int64, {}};
    case Statistic::argmax: return {{Formula::arg_extreme, dtype, Extreme::max}, DType::int64, {}};
    case Statistic::vector_norm: break;
  }
  const NormOrder order = check_order(call, number);
  Formula norm{.kind = Formula::power_norm, .dtype = dtype, .number = number};
  if (order.extreme) norm = {Formula::extreme, dtype, *order.extreme};
  if (order.plain) norm = {.kind = Formula::plain_norm, .dtype = dtype, .plain_ord = *order.plain};
  return floating(norm, order.negative ? format.infinity : 0);
}

}  // namespace

void reduce_over(Ranks& ranks, Statistic what, Executor exec, const ConstTensor& x,
                 const Tensor& out, const StatisticOptions& options) {
  const char* const op = names[static_cast<int>(what)];
  const char* const name = options.b != nullptr ? "a" : "x";
  const Index length = ranks.offsets.back();
  Exchange exchange(op, ranks);
  std::optional<Share> share;
  Recipe recipe{};

  exchange.join_all([&] {
    const Call& call = share.emplace(op, exec).call();
    check_input(call, name, x);
    ConstTensor a = x;
    std::optional<ConstTensor> b;
    if (options.b != nullptr) std::tie(a, b) = check_pair(call, x, *options.b, options.axis);
    recipe = check_recipe(call, what, x, options.number);
    recipe.formula.length = length;
    const unsigned reduced = check_axes(call, options.axis, name, a.shape);
    const Interval range = share->check_range(ranks, name, a, reduced);
    if (length == 0 && !recipe.empty) {
      call.fail(ErrorKind::value, "x is empty here and on every other rank, so there is no result");
    }
    share->check_result(out, recipe.out_type, shape_after(a.shape, reduced, options.keepdims));
    check_apart(call, out, name, a);
    if (b) check_apart(call, out, "b", *b);

    const Dims kept = shape_after(a.shape, reduced, false);
    const Summaries layout(recipe.formula, count_of(kept));
    const auto keepdims = flag("keepdims", options.keepdims);
    if (what == Statistic::var || what == Statistic::std || what == Statistic::vector_norm) {
      const char* const option = what == Statistic::vector_norm ? "ord" : "correction";
      exchange.set_terms(layout, range, reduced, kept, {keepdims, {option, options.number}});
    } else {
      exchange.set_terms(layout, range, reduced, kept, {keepdims});
    }
    std::optional<RowProblem> problem;
    if (a.size() > 0) problem = make_row_problem({&a, or_null(b)}, nullptr, reduced);
    share->prepare(layout, problem, range);
    share->fold(0, exchange.summaries());
  });

  if (length == 0) return run_fill(share->writer(), out, *recipe.empty);
  share->settle(0, exchange.summaries());
  if (share->layout().passes() == 1) return;
  exchange.join_all([&] { share->fold(1, exchange.summaries()); });
  share->settle(1, exchange.summaries());
}

void exact_sum_over(Ranks& ranks, Executor exec, const ConstTensor& a,
                    const std::optional<ConstTensor>& b, const Tensor& out,
                    const ExactSumOptions& options) {
  const char* const op = b ? "mpi::exact_dot" : "mpi::exact_sum";
  const char* const name = b ? "a" : "x";
  Exchange exchange(op, ranks);
  std::optional<Share> share;

  exchange.join_all([&] {
    const Call& call = share.emplace(op, exec).call();
    check_input(call, name, a);
    check_floating(call, name, a);
    const unsigned reduced = check_axes(call, options.axis, name, a.shape);
    share->check_result(out, a.dtype, shape_after(a.shape, reduced, options.keepdims));

    Dims kept = shape_after(a.shape, reduced, false);
    const Summaries layout({Formula::exact, a.dtype}, count_of(kept));
    exchange.set_terms(
        layout, {}, reduced, kept,
        {flag("keepdims", options.keepdims), flag("weights", options.weights.has_value())});
    share->prepare(layout, std::nullopt, {});
    kept.push_back(ExactAccumulator::words);
    ExactSumOptions local = options;
    local.keepdims = false;
    exact_accumulate(exec, a, b, Tensor(share->device_totals(), DType::int64, kept), local);
    share->fetch(exchange.summaries(), layout.bytes());
  });
  share->settle(0, exchange.summaries());
}

void cumulative_sum_over(Ranks& ranks, Executor exec, const ConstTensor& x, const Tensor& out,
                         const ScanOptions& options) {
  const char* const op = "mpi::cumulative_sum";
  const Index length = ranks.offsets.back();
  Exchange exchange(op, ranks);
  std::optional<Share> share;

  exchange.join_before(options.reverse, [&] {
    const Call& call = share.emplace(op, exec).call();
    check_input(call, "x", x);
    const int axis = check_axis(call, options.axis, "x", x.shape);
    const unsigned reduced = 1U << axis;
    Interval range = share->check_range(ranks, "x", x, reduced);
    check_output(call, out, sum_type(x.dtype), x.shape);
    check_apart_or_same(call, out, "x", x);
    if (options.reverse) range = {length - range.end, length - range.begin};

    const Dims kept = shape_after(x.shape, reduced, false);
    const Summaries layout({.kind = Formula::sum, .dtype = x.dtype, .length = length},
                           count_of(kept));
    exchange.set_terms(layout, range, reduced, kept,
                       {flag("exclusive", options.exclusive), flag("reverse", options.reverse)});
    std::optional<RowProblem> problem;
    if (x.size() > 0) {
      const ConstTensor from = options.reverse ? ulpzero::flip(x, axis) : x;
      const Tensor to = options.reverse ? ulpzero::flip(out, axis) : out;
      problem = make_row_problem({&from}, &to, reduced);
    }
    share->prepare(layout, problem, range, true);
    share->fold(0, exchange.summaries());
  });
  share->scan(exchange.summaries(), options.exclusive);
}

void rethrow_on_all(Ranks& ranks, const char* op) {
  Exchange(op, ranks).join_all([] { throw; });
}

}  // namespace ulpzero::detail
