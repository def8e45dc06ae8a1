#include <ulpzero/ops/normalize/norm_kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T, class C = Compute<T>>
struct Normalize : RowProgram<T, T, Add<double>, Add<double>> {
  static constexpr int inputs = 3;
  static constexpr int late_inputs = 2;
  static constexpr int optional_inputs = 2;
  static constexpr bool per_element = true;
  static constexpr bool several_axes = true;
  static constexpr bool row_hooks = true;
  using Values = Lanes<C>;
  using Wide = Lanes<double>;
  using Words = Lanes<Word<T>>;
  enum { saved_mean, saved_inverse_std, row_weight, row_bias, running_mean, running_var, tensors };

  struct Stats : PassStats<double, 2> {
    Values center;
    Values scale;
    Values shift;
  };

  Index count;
  Normalization settings;
  RowValues<C, tensors> per_row;

  ULPZERO_KERNEL static Words absent(int input) { return encode<T>(input == 1 ? C{1} : -C{0}); }

  [[nodiscard]] ULPZERO_FN bool skips(int pass) const {
    return settings.statistics == Statistics::given ||
           (pass == 0 && settings.statistics == Statistics::mean_square);
  }

  ULPZERO_KERNEL static Wide term(Pass<0> /*pass*/, Values& x, const Stats& /*stats*/) {
    const Wide wide = convert<double>(x);
    forget_derived(x);  // Widening it again costs less than holding a row of doubles.
    return wide;
  }
  ULPZERO_KERNEL Wide settle(Pass<0> /*pass*/, const Wide& sum, const Stats& /*stats*/) const {
    return sum / static_cast<double>(count);
  }

  ULPZERO_KERNEL static Wide term(Pass<1> /*pass*/, const Values& x, const Stats& stats) {
    const Wide deviation = convert<double>(x) - stats[0];
    return deviation * deviation;
  }
  ULPZERO_KERNEL static Wide settle(Pass<1> /*pass*/, const Wide& squares, const Stats& /*stats*/) {
    return squares;
  }

  ULPZERO_KERNEL void end(const RowSet& rows, Stats& stats) const {
    const bool given = settings.statistics == Statistics::given;
    Wide mean = stats[0];
    Wide variance = rows.for_each(stats[1], [&](auto x) { return x / static_cast<double>(count); });
    Wide weight(1);
    Wide bias(-0.0);
    if (given || per_row[row_weight].present() || per_row[row_bias].present()) {
      rows.read([&](Index row, const auto& put) {
        const Spot<tensors> at = per_row.walk.at(row);
        const auto load = [&](int i, C absent) -> double {
          return per_row[i].load_or(at.offset[i], absent);
        };
        put(weight, load(row_weight, 1));
        put(bias, load(row_bias, -C{0}));
        if (!given) return;
        put(mean, load(running_mean, 0));
        put(variance, load(running_var, 0));
      });
    }

    const Wide inverse_std = rows.for_each(
        variance, [&](auto x) { return decltype(x)(1) / math::sqrt(x + settings.eps); });
    const Wide scale = inverse_std * weight;
    stats.center = convert<C>(mean);
    stats.scale = convert<C>(scale);
    stats.shift = settings.statistics == Statistics::mean_square
                      ? Values(-C{0})
                      : convert<C>((convert<double>(stats.center) - mean) * scale + bias);

    const bool saves = per_row[saved_mean].present() || per_row[saved_inverse_std].present() ||
                       per_row[running_mean].present() || per_row[running_var].present();
    if (given || !saves) return;
    rows.write([&](Index row, int lane) {
      save(per_row.walk.at(row), lane_of(mean, lane), lane_of(stats[1], lane),
           lane_of(inverse_std, lane));
    });
  }

  ULPZERO_KERNEL void save(const Spot<tensors>& at, double mean, double squares,
                           double inverse_std) const {
    per_row[saved_mean].store_computed(at.offset[saved_mean], mean);
    per_row[saved_inverse_std].store_computed(at.offset[saved_inverse_std], inverse_std);
    const auto move_towards = [&](int i, double latest) {
      const double old = per_row[i].load(at.offset[i]);
      per_row[i].store(at.offset[i], (1 - settings.momentum) * old + settings.momentum * latest);
    };
    if (per_row[running_mean].present()) move_towards(running_mean, mean);
    if (per_row[running_var].present()) {
      move_towards(running_var, squares / static_cast<double>(count - 1));
    }
  }

  template <class Place>
  ULPZERO_KERNEL static Words result(const Values& x, const Stats& stats, const Words* affine,
                                     const Place& /*place*/) {
    const Values normal = math::fma(x - stats.center, stats.scale, stats.shift);
    return encode<T>(math::fma(normal, decode<T>(affine[0]), decode<T>(affine[1])));
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void NormKernels<this_side>::forward(Call& call, const RowProblem& rows, const PerRow& per_row,
                                     const Normalization& settings) {
  with_floating(rows.dtype, [&](auto type) {
    using Program = Normalize<TypeIn<decltype(type)>>;
    run_rows(call, rows, Program{{}, rows.reduced.iterations(), settings, per_row});
  });
}

}  // namespace ulpzero::detail
