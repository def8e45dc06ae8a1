// Exact sums are the same for blocks of any shape, and for cells in any order.
#include <ulpzero/tests/mpi/support.hpp>

namespace ulpzero::testing {

TEST_CASE("blocks with masks, weights and many fields give the exact sums of the whole") {
  Random random(7);
  for (const DType type : all_dtypes) {
    if (!is_floating(type) || !is_built(type)) continue;
    // The last has more fields than go with a header.
    for (const std::int64_t fields : {1, 3, 3, 20, 90}) {
      CAPTURE(type);
      CAPTURE(fields);
      const Executor exec = executor_for(random());
      const auto kind = static_cast<Values>(random() % kinds_of_values);
      const Array a = make_array(exec, type, {fields, 9, 8, 7}, kind, random);
      const Array b = make_array(exec, type, a.shape, Values::rough, random);
      const Array weights = make_array(exec, type, {9, 8, 7}, Values::rough, random);
      const Array mask = make_array(exec, DType::boolean, {9, 8, 7}, Values::rough, random);

      // Rank 0 has a slab, and the others cut the rest along another axis.
      const Slice across = cut(7, random);
      const auto block = [&](const Array& whole) {
        const ConstTensor x = whole;
        const bool first = own_rank() == 0;
        if (rank_count() == 1) return x;
        const Slice rest{own_rank() == 1 ? 0 : across.start, across.stop};
        return first ? slice(x, -3, {0, 4}) : slice(slice(x, -3, {4}), -1, rest);
      };

      const mpi::Partition ranks(MPI_COMM_WORLD);
      for (const int given : {0, 1, 2, 3}) {
        ExactSumOptions whole{.axis = {1, 2, 3}};
        ExactSumOptions own = whole;
        if (given % 2 == 1) whole.mask = mask, own.mask = block(mask);
        if (given / 2 == 1) whole.weights = weights, own.weights = block(weights);
        const Array expected(exec, type, {fields});
        const Array found(given == 1 ? Executor::host() : exec, type, {fields});
        exact_sum(exec, a, expected, whole);
        mpi::exact_sum(exec, ranks, block(a), found, own);
        CHECK((found.get() == expected.get()));
        exact_dot(exec, a, b, expected, whole);
        mpi::exact_dot(exec, ranks, block(a), block(b), found, own);
        CHECK((found.get() == expected.get()));
      }
    }
  }
}

TEST_CASE("terms cancel exactly across ranks") {
  const auto last = static_cast<float>(rank_count() - 1);
  const float terms[] = {own_rank() == 0 ? -last * 0x1p120F : 0x1p120F, 0x1p-149F};
  float found = 0;
  mpi::exact_sum(Executor::host(), mpi::Partition(MPI_COMM_WORLD), ConstTensor(terms, {2}),
                 Tensor(&found, {}));
  CHECK(found == (last + 1) * 0x1p-149F);
}

TEST_CASE("accumulators go through a user's own collectives") {
  ExactAccumulator sums[3];
  for (int i = 0; i < 3; ++i) {
    sums[i] += own_rank() == 0 ? -(rank_count() - 1) * 0x1p1000 : 0x1p1000;
    sums[i].add_product(0x1p-500, i * 0x1p-500);
  }
  MPI_Allreduce(MPI_IN_PLACE, sums, 3, mpi::exact_datatype(), mpi::exact_op(), MPI_COMM_WORLD);
  for (int i = 0; i < 3; ++i) CHECK(sums[i].round() == i * rank_count() * 0x1p-1000);
}

}  // namespace ulpzero::testing
