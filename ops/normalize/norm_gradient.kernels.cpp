#include <type_traits>

#include <ulpzero/ops/normalize/norm_kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T, class C = Compute<T>>
struct NormGradient : RowProgram<T, T, Twice<Add<C>>> {
  static constexpr int inputs = 3;
  static constexpr int optional_inputs = 1;
  static constexpr bool per_element = true;
  static constexpr bool several_axes = true;
  static constexpr bool row_hooks = true;
  using Values = Lanes<C>;
  using Words = Lanes<Word<T>>;
  enum { mean, spread, row_weight, weight_gradient, bias_gradient, tensors };

  struct Item {
    Values grad;
    Values x;
  };
  struct Stats : PassStats<Pair<C, C>, 1> {
    Values center;
    Values inverse_std;
    Values scale;
  };

  Index count;
  Normalization settings;
  bool row_gradients;
  RowValues<C, tensors> per_row;

  ULPZERO_KERNEL static Words absent(int /*input*/) { return encode<T>(C{1}); }

  [[nodiscard]] ULPZERO_FN bool frozen() const { return settings.statistics == Statistics::given; }
  [[nodiscard]] ULPZERO_FN bool skips(int /*pass*/) const { return frozen() && !row_gradients; }

  ULPZERO_KERNEL void begin(const RowSet& rows, Stats& stats) const {
    stats.center = stats.inverse_std = stats.scale = Values(0);
    rows.read([&](Index row, const auto& put) {
      const Spot<tensors> at = per_row.walk.at(row);
      put(stats.center, per_row[mean].load_or(at.offset[mean], 0));
      put(stats.inverse_std, per_row[spread].load(at.offset[spread]));
      put(stats.scale, per_row[row_weight].load_or(at.offset[row_weight], 1));
    });
    if (frozen()) {
      const Lanes<double> variance = convert<double>(stats.inverse_std);
      stats.inverse_std = convert<C>(Lanes<double>(1) / math::sqrt(variance + settings.eps));
    }
    stats.scale = stats.inverse_std * stats.scale;
  }

  ULPZERO_KERNEL static Item read(const Words* words) {
    return {decode<T>(words[0]) * decode<T>(words[2]), decode<T>(words[1])};
  }

  ULPZERO_KERNEL static Pair<Values, Values> term(Pass<0> /*pass*/, Item& item,
                                                  const Stats& stats) {
    item.x = (item.x - stats.center) * stats.inverse_std;
    return {item.grad * item.x, item.grad};
  }

  ULPZERO_KERNEL void end(const RowSet& rows, Stats& stats) const {
    Pair<Values, Values>& sums = stats[0];
    if (row_gradients) {
      rows.write([&](Index row, int lane) {
        const Spot<tensors> at = per_row.walk.at(row);
        per_row[weight_gradient].store(at.offset[weight_gradient], lane_of(sums.first, lane));
        per_row[bias_gradient].store(at.offset[bias_gradient], lane_of(sums.second, lane));
      });
    }
    const auto n = static_cast<C>(count);
    sums.first = sums.first / -n;
    sums.second = settings.statistics == Statistics::moments ? sums.second / n : Values(0);
  }

  ULPZERO_KERNEL Words result(const Item& item, const Stats& stats) const {
    const Values projected = math::fma(item.x, stats[0].first, item.grad - stats[0].second);
    return encode<T>(select(Lanes<int>(frozen() ? 1 : 0) != 0, item.grad, projected) * stats.scale);
  }
};

template <class T, class C = Compute<T>>
struct AffineGradient : RowProgram<T, T, Twice<Add<C>>> {
  static constexpr int inputs = 4;
  static constexpr int optional_inputs = 1;
  static constexpr bool row_hooks = true;
  static constexpr bool tuned = false;  // The other shapes are for rows that are contiguous.
  template <int input>
  using InputAt = std::conditional_t<(input < 2), T, C>;
  using Words = Lanes<Word<T>>;
  using Item = Lanes<Pair<C, C>>;

  RowValues<C, 2> gradients;

  ULPZERO_KERNEL static Item read(const Words* words) {
    const Lanes<C> grad = decode<T>(words[0]);
    return {grad * ((decode<T>(words[1]) - decode<C>(words[3])) * decode<C>(words[2])), grad};
  }
  ULPZERO_KERNEL static Item term(Pass<0> /*pass*/, const Item& item, const Item* /*stats*/) {
    return item;
  }
  ULPZERO_KERNEL void end(const RowSet& rows, const Item* sums) const {
    rows.write([&](Index row, int lane) {
      const Spot<2> at = gradients.walk.at(row);
      gradients[0].store(at.offset[0], lane_of(sums[0].first, lane));
      gradients[1].store(at.offset[1], lane_of(sums[0].second, lane));
    });
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void NormKernels<this_side>::gradient(Call& call, const RowProblem& rows, const PerRow& per_row,
                                      const Normalization& settings, bool row_gradients) {
  with_floating(rows.dtype, [&](auto type) {
    using Program = NormGradient<TypeIn<decltype(type)>>;
    run_rows(call, rows, Program{{}, rows.reduced.iterations(), settings, row_gradients, per_row});
  });
}

template <>
void NormKernels<this_side>::affine_gradient(Call& call, const RowProblem& columns,
                                             const PerRow& per_column) {
  with_floating(columns.dtype, [&](auto type) {
    run_rows(call, columns, AffineGradient<TypeIn<decltype(type)>>{{}, per_column});
  });
}

}  // namespace ulpzero::detail
