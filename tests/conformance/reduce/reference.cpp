// Each reduction of one row, from its declaration in ops/reduce/reduce.hpp.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <map>
#include <numeric>

#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/conformance/reduce/reduce.hpp>

namespace ulpzero::conformance {
namespace {

template <class C>
struct Row {
  std::span<const C> x;
  std::span<const C> y;  ///< vecdot's second input.
  double parameter;
};

template <class C>
Result<C> exactly(C value) {
  return {value, value, 0};
}

template <class C>
Result<C> mean(const Row<C>& row) {
  const auto n = static_cast<Wide<C>>(row.x.size());
  const Result<C> total = sum_of(row.x);
  const Wide<C> precise = total.precise / n;
  return {total.value / static_cast<C>(n), precise,
          total.error / n + error_of<C>(2, std::abs(precise), 1)};
}

template <class C>
Result<C> vecdot(const Row<C>& row) {
  const std::size_t n = row.x.size();
  const WideSum<C> wide(n, [&](auto i) { return Wide<C>{row.x[i]} * row.y[i]; });
  return {tree(n, [&](auto i) { return row.x[i] * row.y[i]; }), wide.total,
          error_of<C>(levels(n) + 2, wide.magnitude, static_cast<Wide<C>>(n))};
}

template <class C>
Result<C> prod(const Row<C>& row) {
  if (row.x.empty()) return exactly(C{1});
  bool in_range = true;
  const auto times = [&](C a, C b) {
    in_range = in_range && std::isnormal(a * b);
    return a * b;
  };
  const C value = tree(0, row.x.size(), [&](auto i) { return row.x[i]; }, times);
  Wide<C> precise = 1;
  for (const C x : row.x) precise *= x;
  const auto n = static_cast<Wide<C>>(row.x.size());
  return {value, precise, in_range ? error_of<C>(2 * n, std::abs(precise)) : infinity};
}

template <class C>
Result<C> logsumexp(const Row<C>& row) {
  const std::size_t n = row.x.size();
  if (n == 0) return exactly(-std::numeric_limits<C>::infinity());
  const C greatest = extreme(row.x, +1);
  const C m = std::isfinite(greatest) ? greatest : 0;
  const WideSum<C> wide(n, [&](auto i) { return std::exp(Wide<C>{row.x[i]} - m); });
  const Wide<C> precise = m + std::log(wide.total);
  return {m + math::log(tree(n, [&](auto i) { return math::exp(row.x[i] - m); })), precise,
          error_of<C>(1, std::abs(precise) + 4 * levels(n) + 4)};
}

Result<double> square_root(const Result<double>& square) {
  const long double precise = std::sqrt(square.precise);
  const long double error = std::fmin(square.error / precise, std::sqrt(square.error));
  return {std::sqrt(square.value), precise, error + error_of<double>(1, precise)};
}

Result<double> var(const Row<double>& row) {
  const std::size_t n = row.x.size();
  const double divisor = static_cast<double>(n) - row.parameter;
  if (n == 0 || divisor <= 0) return exactly(nan);
  const Result<double> m = mean(row);
  const auto square = [](auto d) { return d * d; };
  const WideSum<double> wide(n, [&](auto i) { return square(row.x[i] - m.precise); });
  // An error e in the mean adds n e^2 to the sum of squares.
  const long double shift = n * square(m.error);
  return {tree(n, [&](auto i) { return square(row.x[i] - m.value); }) / divisor,
          wide.total / divisor,
          (shift + error_of<double>(levels(n) + 6, wide.total + shift, n)) / divisor};
}

Result<double> standard_deviation(const Row<double>& row) { return square_root(var(row)); }

Result<double> general_norm(std::span<const double> size, double ord) {
  const std::size_t n = size.size();
  const double total = tree(n, [&](auto i) { return math::exp(ord * math::log(size[i])); });
  const WideSum<double> wide(n, [&](auto i) { return std::pow(size[i] + 0.0L, ord + 0.0L); });
  const long double precise = std::pow(wide.total, 1.0L / ord);
  const long double roundings = (5 * levels(n) + 7 * std::abs(std::log(wide.total)) + 2);
  return {math::exp(math::log(total) / ord), precise,
          std::isnormal(total / static_cast<double>(n))
              ? error_of<double>(roundings / std::abs(ord) + 3, precise)
              : std::numeric_limits<long double>::infinity()};
}

Result<double> vector_norm(const Row<double>& row) {
  const double ord = row.parameter;
  if (row.x.empty()) return exactly(ord >= 0 ? 0 : infinity);
  if (ord == 2) return square_root(vecdot<double>({row.x, row.x, 0}));
  std::vector<double> size;
  for (const double x : row.x) size.push_back(ord == 0 ? static_cast<double>(x != 0) : std::abs(x));
  if (ord == 0 || ord == 1) return sum_of<double>(size);
  if (std::isinf(ord)) return exactly(extreme<double>(size, ord > 0 ? +1 : -1));
  return general_norm(size, ord);
}

template <class C, int direction>
Bits arg_extreme(const Row<C>& row) {
  std::size_t best = 0;
  for (std::size_t i = 0; i < row.x.size(); ++i) {
    if (std::isnan(row.x[i])) return i;
    if (direction > 0 ? row.x[i] > row.x[best] : row.x[i] < row.x[best]) best = i;
  }
  return best;
}

template <class C>
Bits count_nonzero(const Row<C>& row) {
  return row.x.size() - static_cast<std::size_t>(std::count(row.x.begin(), row.x.end(), C{0}));
}

/// The operators with a rounded result.
template <class C>
auto rounded_operators() {
  std::map<std::string, Result<C> (*)(const Row<C>&)> all{
      {"sum", [](const Row<C>& row) { return sum_of(row.x); }},
      {"min", [](const Row<C>& row) { return exactly(extreme(row.x, -1)); }},
      {"max", [](const Row<C>& row) { return exactly(extreme(row.x, +1)); }},
      {"prod", prod<C>},
      {"mean", mean<C>},
      {"vecdot", vecdot<C>},
      {"logsumexp", logsumexp<C>}};
  if constexpr (std::same_as<C, double>) {
    all.insert({{"var", var}, {"std", standard_deviation}, {"vector_norm", vector_norm}});
  }
  return all;
}

/// The operators with an integer or boolean result. Arithmetic on Bits wraps.
template <class C>
auto exact_operators() {
  using R = const Row<C>&;
  std::map<std::string, Bits (*)(R)> all{
      {"argmin", arg_extreme<C, -1>},
      {"argmax", arg_extreme<C, +1>},
      {"count_nonzero", count_nonzero<C>},
      {"any", [](R row) { return Bits{count_nonzero(row) != 0}; }},
      {"all", [](R row) { return Bits{count_nonzero(row) == row.x.size()}; }}};
  if constexpr (std::integral<C>) {
    all["min"] = [](R row) { return static_cast<Bits>(extreme(row.x, -1)); };
    all["max"] = [](R row) { return static_cast<Bits>(extreme(row.x, +1)); };
    all["sum"] = [](R row) {
      return std::accumulate(row.x.begin(), row.x.end(), Bits{0}, std::plus<Bits>{});
    };
    all["prod"] = [](R row) {
      return std::accumulate(row.x.begin(), row.x.end(), Bits{1}, std::multiplies<Bits>{});
    };
    all["vecdot"] = [](R row) {
      return std::inner_product(row.x.begin(), row.x.end(), row.y.begin(), Bits{0},
                                std::plus<Bits>{}, std::multiplies<Bits>{});
    };
  }
  return all;
}

template <class C>
void reduce_rows(const std::string& op, const Tensors& inputs, const Dims& axes, double parameter,
                 Answer& answer) {
  std::function<void(std::int64_t, const Row<C>&)> reduce_row;
  if (const auto exact = exact_operators<C>(); exact.contains(op)) {
    reduce_row = [&answer, f = exact.at(op)](auto at, auto& row) { answer.set_bits(at, f(row)); };
  } else if constexpr (std::floating_point<C>) {
    reduce_row = [&answer, f = rounded_operators<C>().at(op)](auto at, auto& row) {
      answer.set(at, f(row));
    };
  }
  const Tensor first = rows_of(inputs.front(), axes);
  const Tensor second = rows_of(inputs.back(), axes);
  const std::int64_t length = row_length(inputs.front().shape, axes);
  share_rows(answer.buffer().tensor().size(), length, [&](std::int64_t begin, std::int64_t end) {
    std::vector<C> x(static_cast<std::size_t>(length));
    std::vector<C> y(inputs.size() > 1 ? x.size() : 0);
    for (std::int64_t row = begin; row < end; ++row) {
      load_row(first, row, x);
      load_row(second, row, y);
      reduce_row(row, {x, y, parameter});
    }
  });
}

}  // namespace

void reduce_reference(const std::string& op, const Tensors& inputs, const Dims& axes,
                      double parameter, Answer& answer) {
  const DType type = inputs.front().dtype;
  const bool in_double =
      type == DType::float64 || op == "var" || op == "std" || op == "vector_norm";
  const auto reduce = !is_floating(type) ? reduce_rows<std::int64_t>
                      : in_double        ? reduce_rows<double>
                                         : reduce_rows<float>;
  reduce(op, inputs, axes, parameter, answer);
}

}  // namespace ulpzero::conformance
