// However an array is split, the ranks get the bits of one call on all of it.
#include <cfenv>
#include <functional>
#include <limits>
#include <string>

#include <ulpzero/backends/limits.hpp>
#include <ulpzero/ops/movement/movement.hpp>
#include <ulpzero/tests/mpi/support.hpp>

namespace ulpzero::testing {
namespace {

/// An array that is split along the first of its reduced axes.
struct Layout {
  Dims shape;
  Dims axes;
  bool halo = false;  ///< Whether it is the inside of a larger array.
};

const Layout layouts[] = {
    {{1}, {0}},
    {{3}, {0}},
    {{1000}, {0}},
    {{4096}, {0}},
    {{70001}, {0}},
    {{3, 777}, {1}},
    {{1500, 3}, {0}},
    {{700, 67}, {0}},
    {{41, 6}, {1}},
    {{3, 90, 5}, {1}},
    {{23, 9, 31}, {0, 1, 2}, true},
    {{19, 4, 50}, {0, 2}, true},
    {{0}, {0}},
    {{0, 9}, {1}},
};

/// Two whole arrays, and this rank's parts.
struct Sample {
  Executor exec;
  const Layout& layout;
  Array stores[2];
  ConstTensor a, b, own_a, own_b;
  Slice part;

  Sample(Executor where, DType type, const Layout& form, Values kind, Random& random)
      : exec(where),
        layout(form),
        stores{make_array(exec, type, padded(), kind, random),
               make_array(exec, type, padded(), Values::rough, random)},
        a(inside(stores[0])),
        b(flip(inside(stores[1]))),
        part(cut(layout.shape[axis()], random)) {
    own_a = slice(a, axis(), part);
    own_b = slice(b, axis(), part);
  }

  [[nodiscard]] int axis() const { return static_cast<int>(layout.axes[0]); }

  [[nodiscard]] std::int64_t count() const {
    std::int64_t length = 1;
    for (const std::int64_t each : layout.axes) length *= own_a.shape[static_cast<int>(each)];
    return length;
  }

  [[nodiscard]] Dims kept(bool keepdims) const {
    Dims shape;
    for (int each = 0; each < a.rank(); ++each) {
      const bool reduced = std::ranges::count(layout.axes, each) != 0;
      if (!reduced || keepdims) shape.push_back(reduced ? 1 : a.shape[each]);
    }
    return shape;
  }

 private:
  [[nodiscard]] Dims padded() const {
    Dims shape;
    for (const std::int64_t extent : layout.shape) shape.push_back(extent + (layout.halo ? 2 : 0));
    return shape;
  }
  [[nodiscard]] ConstTensor inside(ConstTensor x) const {
    for (int each = 0; layout.halo && each < x.rank(); ++each) x = slice(x, each, {1, -1});
    return x;
  }
};

void check_reductions(const Sample& s, const mpi::Partition& partition, Random& random) {
  const DType type = s.a.dtype;
  const DType summed = is_floating(type) ? type : DType::int64;
  const bool keepdims = random() % 2 == 0;
  const Executor result_side = random() % 2 == 0 ? s.exec : Executor::host();
  const auto compare = [&](const std::string& name, DType out_type,
                           const std::function<void(const Tensor&)>& alone,
                           const std::function<void(const Tensor&)>& together) {
    const Array expected(s.exec, out_type, s.kept(keepdims));
    const Array found(result_side, out_type, s.kept(keepdims));
    alone(flip(expected.tensor()));
    together(flip(found.tensor()));
    CHECK_MESSAGE((found.get() == expected.get()), name);
  };
  const auto same = [&]<class Options>(const char* name, DType out_type, auto* alone,
                                       auto* together, Options options) {
    options.axis = s.layout.axes;
    options.keepdims = keepdims;
    compare(
        name, out_type, [&](const Tensor& out) { alone(s.exec, s.a, out, options); },
        [&](const Tensor& out) { together(s.exec, partition, s.own_a, out, options); });
  };

  same("sum", summed, sum, mpi::sum, ReduceOptions{});
  const VecdotOptions dot{s.layout.axes, keepdims};
  compare(
      "vecdot", summed, [&](const Tensor& out) { vecdot(s.exec, s.a, s.b, out, dot); },
      [&](const Tensor& out) { mpi::vecdot(s.exec, partition, s.own_a, s.own_b, out, dot); });
  if (partition.offsets().back() > 0) {
    same("min", type, min, mpi::min, ReduceOptions{});
    same("max", type, max, mpi::max, ReduceOptions{});
    same("argmin", DType::int64, argmin, mpi::argmin, ReduceOptions{});
    same("argmax", DType::int64, argmax, mpi::argmax, ReduceOptions{});
  }
  if (!is_floating(type)) return;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double orders[] = {0, 1, 2.5, -1, infinity, -infinity};
  same("mean", type, mean, mpi::mean, ReduceOptions{});
  same("var", type, var, mpi::var, VarianceOptions{.correction = 1});
  same("std", type, ulpzero::std, mpi::std, VarianceOptions{});
  same("vector_norm", type, vector_norm, mpi::vector_norm, NormOptions{});
  same("vector_norm with ord", type, vector_norm, mpi::vector_norm,
       NormOptions{.ord = orders[random() % std::size(orders)]});
}

void check_scan(const Sample& s, const mpi::Partition& partition, Random& random) {
  const ScanOptions options{s.axis(), random() % 2 == 0, random() % 2 == 0};
  CAPTURE(options.exclusive);
  CAPTURE(options.reverse);
  const DType summed = is_floating(s.a.dtype) ? s.a.dtype : DType::int64;
  const Array whole(s.exec, summed, s.a.shape);
  cumulative_sum(s.exec, s.a, whole, options);

  // In a whole array, to see that nothing is written beside the piece.
  const Array expected(s.exec, summed, s.a.shape);
  const Array found(s.exec, summed, s.a.shape);
  const auto own = [&](const Array& array) { return slice(array.tensor(), s.axis(), s.part); };
  const bool in_place = summed == s.a.dtype && random() % 2 == 0;
  if (in_place) copy(s.exec, s.own_a, own(found));
  mpi::cumulative_sum(s.exec, partition, in_place ? own(found) : s.own_a, own(found), options);
  copy(s.exec, own(whole), own(expected));
  CHECK((found.get() == expected.get()));
}

void check_sample(DType type, const Layout& layout, Values kind, std::uint64_t seed) {
  CAPTURE(type);
  CAPTURE(layout.shape);
  CAPTURE(seed);
  Random random(seed);
  set_limits_profile(random() % 4 == 0 ? "tiny" : "native");
  const Sample sample(executor_for(seed), type, layout, kind, random);
  const mpi::Partition partition(MPI_COMM_WORLD, sample.count());
  check_reductions(sample, partition, random);
  if (layout.axes.size() == 1 && (is_floating(type) || is_built(DType::int64))) {
    check_scan(sample, partition, random);
  }
  set_limits_profile("native");
}

/// Gives each layout `rounds` kinds of values in each type.
void check_all(int rounds) {
  std::uint64_t seed = 0;
  for (const DType type : all_dtypes) {
    if (!is_built(type)) continue;
    for (const Layout& layout : layouts) {
      for (int round = 0; round < rounds; ++round) {
        const auto kind =
            round == 0 ? Values::rough : static_cast<Values>(1 + seed % (kinds_of_values - 1));
        check_sample(type, layout, kind, ++seed);
      }
      ++seed;
    }
  }
}

}  // namespace

TEST_CASE("any split gives the bits of one device") { check_all(2); }

TEST_CASE("thorough: and with every kind of values, several times" * doctest::skip()) {
  check_all(13);
}

TEST_CASE("the caller's rounding mode changes nothing") {
  for (const int mode : {FE_UPWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    check_sample(DType::float32, layouts[5], Values::rough, mode);
    CHECK(std::fegetround() == mode);
  }
  std::fesetround(FE_TONEAREST);
}

TEST_CASE("long pieces take many tiles in each group") {
  // Seeds take turns at the executors.
  for (const int seed : {1, 2}) check_sample(DType::float32, {{1500001}, {0}}, Values::rough, seed);
}

TEST_CASE("thorough: positions pass 2^32" * doctest::skip()) {
  // Rank 0 has many copies of 0.1, and each later one a single 0.1 and then a larger value.
  constexpr std::int64_t many = (std::int64_t{1} << 32) + 12345;
  const Executor exec = Executor::device();
  const float values[] = {0.1F, 0.1F, 7.0F};
  const Array store(exec, DType::float32, {3});
  copy_bytes(exec, store.data, values, sizeof(values));
  const auto repeated = [&](std::int64_t n) {
    return ConstTensor(store.data, store.dtype, {n}, {0});
  };
  const std::int64_t count = own_rank() == 0 ? many : 2;
  const mpi::Partition partition(MPI_COMM_WORLD, count);

  const Array found(exec, DType::float32, {});
  const Array expected(exec, DType::float32, {});
  mpi::sum(exec, partition, repeated(count), found);
  if (own_rank() == rank_count() - 1) {
    sum(exec, repeated(partition.offsets().back()), expected);
    CHECK((found.get() == expected.get()));
  }
  std::int64_t position = -1;
  mpi::argmax(exec, partition, own_rank() == 0 ? repeated(count) : slice(store.tensor(), 0, {1}),
              Tensor(&position, {}));
  CHECK(position == (rank_count() > 1 ? many + 1 : 0));
}

}  // namespace ulpzero::testing
