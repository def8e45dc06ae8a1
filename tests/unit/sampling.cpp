// Permutations and weighted draws: their distributions, under fixed seeds, and what they refuse.
#include <ulpzero/ops/random/sampling.hpp>

#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include <ulpzero/tests/conformance/selection/selection.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

using Numbers = std::vector<std::int64_t>;
using Weights = std::vector<double>;

Numbers result_of(const Case& c) {
  const Instance instance(Executor::device(), c);
  instance.run();
  return values_of<std::int64_t>(instance.outputs()[0]);
}

Numbers permutations(const Dims& shape, std::uint64_t offset = 0) {
  return result_of(permutation_case({"random_permutation", DType::int32, shape}, offset));
}

Case drawing_from(const Weights& weights, std::int64_t draws, DType type = f32) {
  Case c = categorical_case({"random_categorical", type, {std::ssize(weights)}}, draws);
  c.inputs[0].edit = [weights](const Tensor& x) {
    std::int64_t j = 0;
    for (const double weight : weights) Elements(x).store(j++, encode(x.dtype, weight));
  };
  return c;
}

/// Pearson's test, within five standard deviations. An outcome of weight 0 must not occur.
void check_frequencies(const Numbers& outcomes, const Weights& weights) {
  Weights counts(weights.size());
  for (const std::int64_t outcome : outcomes) ++counts.at(static_cast<std::size_t>(outcome));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double statistic = 0;
  double freedom = -1;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    const double expected = weights[j] / total * static_cast<double>(outcomes.size());
    if (expected == 0) {
      CHECK(counts[j] == 0);
    } else {
      statistic += (counts[j] - expected) * (counts[j] - expected) / expected;
      ++freedom;
    }
  }
  CHECK(std::abs(statistic - freedom) <= 5 * std::sqrt(2 * freedom));
}

/// Draws from three rows of 100 ones, with these changes by position.
void check_weights_refused(DType type, const std::map<std::int64_t, double>& changes,
                           const Words& words, const Layout& layout = {}) {
  const Case c =
      categorical_case({"random_categorical", type, {3, 100}, {}, layout, constant(1)}, 9);
  check_refused(c, ErrorKind::value, words, [&](Executor exec, const Tensors&, const Tensor& out) {
    Operand weights = c.inputs[0];
    weights.edit = [&](const Tensor& x) {
      for (const auto& [at, weight] : changes) Elements(x).store(at, encode(type, weight));
    };
    random_categorical(exec, {}, Buffer(exec, weights).tensor(), out);
  });
}

TEST_SUITE("sampling" * needs_float32) {
  TEST_CASE("all 120 orders of five are equally likely") {
    const Numbers drawn = permutations({24000, 5});
    Numbers ranks;
    for (auto row = drawn.begin(); row != drawn.end(); row += 5) {
      std::int64_t rank = 0;
      for (int i = 0; i < 5; ++i) {
        rank = rank * (5 - i) + std::count_if(row + i, row + 5, [&](auto x) { return x < row[i]; });
      }
      ranks.push_back(rank);
    }
    check_frequencies(ranks, Weights(120, 1));
  }

  TEST_CASE("a long permutation has every number, and sends each part everywhere") {
    constexpr std::int64_t length = 50000;
    Numbers drawn = permutations({length});
    Numbers moves;
    for (const std::int64_t to : drawn) moves.push_back(std::ssize(moves) / 5000 * 10 + to / 5000);
    check_frequencies(moves, Weights(100, 1));
    Numbers all(length);
    std::iota(all.begin(), all.end(), 0);
    std::sort(drawn.begin(), drawn.end());
    CHECK(drawn == all);
  }

  TEST_CASE("an offset continues the rows of an earlier call") {
    const Numbers whole = permutations({4, 33});
    CHECK(permutations({1, 33}, 99) == Numbers(whole.begin() + 99, whole.end()));
  }

  TEST_CASE("classes are drawn in proportion to their weights, and none of weight zero") {
    Weights weights(300);
    for (std::size_t j = 0; j < weights.size(); ++j) weights[j] = static_cast<double>(j * j % 7);
    for (const DType type : floating_dtypes) {
      if (is_built(type)) check_frequencies(result_of(drawing_from(weights, 60000, type)), weights);
    }
  }

  TEST_CASE("small weights behind a large one keep their share") {
    // A running sum in float would stand still after the first.
    Weights weights(1 + two_to(20), 0x1p-25);
    weights[0] = 1;
    Numbers parts = result_of(drawing_from(weights, 60000));
    for (std::int64_t& j : parts) j = (j + two_to(15) - 1) / two_to(15);
    Weights shares(33, 0x1p-10);
    shares[0] = 1;
    check_frequencies(parts, shares);
  }

  TEST_CASE("the least subnormal weights draw as ordinary ones do" *
            doctest::skip(!is_built(DType::float64))) {
    constexpr double least = std::numeric_limits<double>::denorm_min();
    CHECK(result_of(drawing_from({least, 0, 2 * least}, 999, DType::float64)) ==
          result_of(drawing_from({1, 0, 2}, 999, DType::float64)));
  }

  TEST_CASE("the first bad weight is refused, with its position and value") {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const DType type : floating_dtypes) {
      if (!is_built(type)) continue;
      for (const Layout& layout : {Layout{}, Layout{.left = true}}) {
        check_weights_refused(type, {{131, -0.0}, {133, -0.5}, {180, -2}, {200, -3}},
                              {"-0.5", "position 133", "class 33 of row 1"}, layout);
      }
      check_weights_refused(type, {{299, infinity}}, {"inf", "position 299"});
      check_weights_refused(type, {{0, std::nan("")}}, {"nan", "position 0"});
    }
  }

  TEST_CASE("a row with no usable total is refused") {
    std::map<std::int64_t, double> zeros;
    for (std::int64_t at = 200; at < 300; ++at) zeros[at] = 0;
    check_weights_refused(f32, zeros, {"row 2", "add up to 0"});
    if (!is_built(DType::float64)) return;
    check_weights_refused(DType::float64, {{101, 1e308}, {199, 1e308}}, {"row 1", "add up to inf"});
  }

  TEST_CASE("wrong shapes, types and offsets are refused") {
    const Case draws =
        categorical_case({"random_categorical", f32, {3, 5}, {}, {}, constant(1)}, 4, DType::int32);
    check_edit_refused(draws, ErrorKind::value, {"no class"},
                       [](Tensors& in, Tensor&) { in[0].shape[1] = 0; });
    check_edit_refused(draws, ErrorKind::value, {"(2, 4)", "(3, 4)"},
                       [](Tensors&, Tensor& out) { out.shape[0] = 2; });
    check_edit_refused(draws, ErrorKind::type, {"weights", "int32"},
                       [](Tensors& in, Tensor&) { in[0].dtype = DType::int32; });
    check_edit_refused(draws, ErrorKind::type, {"out is int32", "2147483648"},
                       [](Tensors& in, Tensor&) {
                         in[0].shape[1] = two_to(31) + 1;
                         in[0].strides[1] = 0;
                       });

    const Call call{"random_permutation", DType::int32, {3, 5}};
    const Case order = permutation_case(call);
    check_edit_refused(order, ErrorKind::type, {"out", "float32"},
                       [](Tensors&, Tensor& out) { out.dtype = f32; });
    check_edit_refused(order, ErrorKind::value, {"may overlap itself"},
                       [](Tensors&, Tensor& out) { out.strides[0] = 0; });
    check_options_refused(order, {"end of the stream"},
                          permutation_case(call, (std::uint64_t{1} << 63) - 14));
  }
}

}  // namespace
}  // namespace ulpzero::conformance
