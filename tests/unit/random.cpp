// The random operators as streams and as distributions. Each statistic may be off by five of its
// standard deviations, and the seeds are fixed.
#include <algorithm>
#include <cmath>

#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

using Sample = std::vector<double>;

constexpr std::int64_t count = 200'000;

Sample sample_of(const Case& c) {
  const Instance instance(Executor::device(), c);
  instance.run();
  return values_of<double>(instance.outputs()[0]);
}

Sample sample_of(const std::string& op, DType type, const Distribution& distribution,
                 std::int64_t length = count, std::int64_t offset = 0) {
  return sample_of(drawing({op, type, {length}, {}, {}, constant(3)}, distribution,
                           static_cast<std::uint64_t>(offset)));
}

/// Checks the mean of term(i) against what independent terms of this mean and variance give.
template <class Term>
void check_mean(const Term& term, double mean, double variance) {
  double total = 0;
  for (std::size_t i = 0; i + 1 < count; ++i) total += term(i);
  CHECK(std::abs(total / (count - 1) - mean) <= 5 * std::sqrt(variance / count));
}

template <class Event>
void check_chance(const Event& event, double p) {
  check_mean(event, p, p * (1 - p));
}

TEST_CASE("the reference's Philox gives the known answers of Random123") {
  CHECK(philox({}, {}) == Counter{0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8});
  CHECK(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}) ==
        Counter{0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD});
  CHECK(philox({0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}, {0xA4093822, 0x299F31D0}) ==
        Counter{0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1});
}

TEST_SUITE("random" * needs_float32) {
  TEST_CASE("a short draw is a prefix of a long one, and an offset gives a slice") {
    for (const std::string& op : random_family().operators) {
      const bool integers = op == "random_integers";
      for (const DType type :
           {integers ? DType::int32 : f32, integers ? DType::int64 : DType::float64}) {
        if (!is_built(type)) continue;
        CAPTURE(op);
        CAPTURE(type);
        const Distribution distribution{.high = two_to(4 * size_of(type) + 1)};
        const Sample whole = sample_of(op, type, distribution, 100'000);
        for (const std::int64_t offset : {0, 1, 2, 3, 4, 1001}) {
          for (const std::int64_t length : {1, 7, 40960, 40961}) {
            const Sample part = sample_of(op, type, distribution, length, offset);
            CHECK(std::equal(part.begin(), part.end(), whole.begin() + offset));
          }
        }
      }
    }
  }

  TEST_CASE("each half of the seed and of the stream gives other numbers") {
    const auto uniform_of = [](const Draw& draw) {
      const Buffer out(Executor::device(), {f32, {count}});
      random_uniform(Executor::device(), draw, out.tensor(), {.low = -1});
      return values_of<double>(out);
    };
    const Sample x = uniform_of({});
    constexpr std::uint64_t high = two_to(32);
    for (const Draw& draw : {Draw{.seed = 1}, {.seed = high}, {.stream = 1}, {.stream = high}}) {
      const Sample y = uniform_of(draw);
      check_mean([&](std::size_t i) { return x[i] * y[i]; }, 0, 1.0 / 9);
    }
  }

  TEST_CASE("uniform") {
    for (const DType type : floating_dtypes) {
      if (!is_built(type)) continue;
      CAPTURE(type);
      const Sample x = sample_of("random_uniform", type, {-1, 1});
      CHECK(*std::min_element(x.begin(), x.end()) >= -1);
      CHECK(*std::max_element(x.begin(), x.end()) < 1);
      check_mean([&](std::size_t i) { return x[i]; }, 0, 1.0 / 3);
      check_mean([&](std::size_t i) { return x[i] * x[i]; }, 1.0 / 3, 4.0 / 45);
      check_mean([&](std::size_t i) { return x[i] * x[i + 1]; }, 0, 1.0 / 9);
    }
  }

  TEST_CASE("normal") {
    for (const DType type : {f32, DType::float64}) {
      if (!is_built(type)) continue;
      CAPTURE(type);
      Sample z = sample_of("random_normal", type, {5, 2});
      for (double& value : z) value = (value - 5) / 2;
      check_mean([&](std::size_t i) { return z[i]; }, 0, 1);
      check_mean([&](std::size_t i) { return z[i] * z[i]; }, 1, 2);
      check_mean([&](std::size_t i) { return std::pow(z[i], 4); }, 3, 96);
      check_mean([&](std::size_t i) { return z[i] * z[i + 1]; }, 0, 1);
      for (const double level : {-3.0, -1.0, 0.5, 2.0, 3.5}) {
        check_chance([&](std::size_t i) { return z[i] > level; },
                     std::erfc(level / std::sqrt(2)) / 2);
      }
    }
  }

  TEST_CASE("integers" * doctest::skip(!is_built(DType::int32))) {
    const Sample x = sample_of("random_integers", DType::int32, {.low = -3, .high = 4});
    for (int value = -4; value <= 4; ++value) {
      check_chance([&](std::size_t i) { return x[i] == value; }, std::abs(value) < 4 ? 1.0 / 7 : 0);
    }
  }

  TEST_CASE("dropout zeroes what Bernoulli picks, and keeps the mean") {
    for (const double p : {0.0, 0.25, 1.0}) {
      const Sample picked = sample_of("random_bernoulli", f32, {.p = p});
      const Sample kept = sample_of("dropout", f32, {.p = p});
      check_chance([&](std::size_t i) { return picked[i]; }, p);
      check_chance([&](std::size_t i) { return kept[i] == (picked[i] == 1 ? 0 : 3 / (1 - p)); }, 1);
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
