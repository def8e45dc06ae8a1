#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/ops/loss/labelled.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Only smoothing with class weights needs a weight beside each logit.
template <class T, bool reads_weights, class C = Compute<T>>
struct CrossEntropy : RowProgram<T, T, Largest<C>, Add<C>, Add<C>> {
  static constexpr int inputs = reads_weights ? 2 : 1;
  static constexpr bool per_element = true;
  static constexpr bool row_hooks = true;
  static constexpr bool tuned = !reads_weights;
  using Values = Lanes<C>;
  using Words = Lanes<Word<T>>;
  enum { largest, weighted_logits, powers };

  struct Plain {
    Values x;
  };
  struct Weighted : Plain {
    Values weight;
  };
  using Item = std::conditional_t<reads_weights, Weighted, Plain>;

  struct Stats : PassStats<C, 3> {
    Lanes<SplitPosition> label;
    Values scale;
    Words filler;  ///< The gradient of a row whose scale is not finite.
    // With weights beside the logits u, a and b; otherwise the last two are the whole of 0 - u * t.
    Values upstream;
    Values at_label;
    Values at_each;
  };

  LabelledRows<C> labelled;
  Walk<labelled_operands> walk;

  [[nodiscard]] ULPZERO_FN bool skips(int pass) const {
    return pass == weighted_logits && !labelled.classes.smoothed;
  }
  [[nodiscard]] ULPZERO_KERNEL bool cancelled() const { return is_raised(labelled.classes.alarm); }

  ULPZERO_KERNEL static Item read(const Words* words) {
    Item item;
    item.x = decode<T>(words[0]);
    if constexpr (reads_weights) item.weight = decode<T>(words[1]);
    return item;
  }

  ULPZERO_KERNEL static Values weigh(const Item& item, const Values& value) {
    if constexpr (reads_weights) {
      return item.weight * value;
    } else {
      return value;
    }
  }

  /// A NaN reaches the sums whether or not it wins the maximum.
  ULPZERO_KERNEL static Values term(Pass<largest> /*pass*/, const Item& item,
                                    const Stats& /*stats*/) {
    return item.x;
  }
  ULPZERO_KERNEL static Values term(Pass<weighted_logits> /*pass*/, const Item& item,
                                    const Stats& stats) {
    return weigh(item, item.x - stats[largest]);
  }
  ULPZERO_KERNEL static Values term(Pass<powers> /*pass*/, Item& item, const Stats& stats) {
    item.x = exp_nonpositive(item.x - stats[largest]);
    return item.x;
  }
  template <int pass>
  ULPZERO_KERNEL static Values settle(Pass<pass> /*pass*/, const Values& total,
                                      const Stats& /*stats*/) {
    return pass == largest ? total + C{0} : total;  // The fold leaves the sign of a zero in doubt.
  }

  ULPZERO_KERNEL void end(const RowSet& rows, Stats& stats) const {
    const bool wants_loss = rows.stores && labelled.tensors[of_loss].present();
    Values picked(0);
    stats.label = {Lanes<int>(0), Lanes<int>(0)};
    stats.upstream = stats.at_label = Values(0);
    rows.read([&](Index row, const auto& put) {
      const Spot<labelled_operands> at = walk.at(row);
      const Index label = labelled.label(at.offset);
      const SplitPosition split = split_position(label);
      put(stats.label.first, split.first);
      put(stats.label.second, split.second);
      if (label < 0) return;
      put(stats.upstream, labelled.upstream(at.offset));
      put(stats.at_label, labelled.weight(label));
      if (wants_loss) put(picked, labelled.score(at.offset, label));
    });

    const Classes& classes = labelled.classes;
    auto all_weights = static_cast<C>(classes.count);
    if constexpr (reads_weights) all_weights = *static_cast<const C*>(classes.class_weight);
    stats.at_each = Values(0);
    if (classes.smoothed) {
      stats.at_label = stats.at_label * static_cast<C>(1 - classes.smoothing);
      stats.at_each = static_cast<C>(classes.smoothing / static_cast<double>(classes.count));
    }
    stats.scale = stats.upstream * (stats.at_label + stats.at_each * all_weights) / stats[powers];
    constexpr C nan = Ieee<C>::nan;
    const auto ignored = stats.label.first < 0;
    stats.scale = select(ignored, Values(nan), stats.scale);
    stats.filler = select(ignored, Words(0), Words(encode<T>(nan)));

    if (wants_loss) {
      const Values log_sum = math::log(stats[powers]);
      Values loss = stats.at_label * (log_sum - (picked - stats[largest]));
      if (classes.smoothed) {
        loss = loss + stats.at_each * (log_sum * all_weights - stats[weighted_logits]);
      }
      loss = select(ignored, Values(0), loss);
      rows.write([&](Index row, int lane) {
        labelled.tensors[of_loss].store(walk.at(row).offset[of_loss], lane_of(loss, lane));
      });
    }
    if constexpr (!reads_weights) {
      stats.at_label = against(stats, stats.at_each + stats.at_label);
      stats.at_each = against(stats, stats.at_each);
    }
  }

  ULPZERO_KERNEL static Values against(const Stats& stats, const Values& target) {
    return Values(0) - stats.upstream * target;
  }

  template <class Place>
  ULPZERO_KERNEL static Words result(const Item& item, const Stats& stats, const Words* /*late*/,
                                     const Place& place) {
    const auto at_label = place.is(stats.label);
    const auto filled = !(math::abs(stats.scale) < Ieee<C>::infinity);
    if constexpr (reads_weights) {
      const Values share = item.weight * stats.at_each;
      const Values target = against(stats, select(at_label, share + stats.at_label, share));
      return select(filled, stats.filler, encode<T>(math::fma(item.x, stats.scale, target)));
    } else {
      // A finite scale leaves no way to a NaN, so one comparison serves the row.
      const Values target = select(at_label, stats.at_label, stats.at_each);
      return select(filled, stats.filler,
                    encode<T>(math::fma(item.x, stats.scale, target), filled));
    }
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void LossKernels<this_side>::cross_entropy(Call& call, const RowProblem& rows,
                                           const PerRow& per_row, const Classes& classes) {
  const Walk<labelled_operands> walk(per_row.rows);
  with_floating(rows.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    if (rows.has(row_input + 1)) {
      return run_rows(call, rows, CrossEntropy<T, true>{{}, {classes, per_row}, walk});
    }
    run_rows(call, rows, CrossEntropy<T, false>{{}, {classes, per_row}, walk});
  });
}

}  // namespace ulpzero::detail
