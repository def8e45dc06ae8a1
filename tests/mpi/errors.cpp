// A mistake on one rank is an error on all, and a right call costs what it should.
#include <cmath>
#include <functional>
#include <string>

#include <ulpzero/backends/plan.hpp>
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/tests/mpi/support.hpp>

namespace {
int collectives = 0;
}

// MPI's profiling interface.
extern "C" ULPZERO_API int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count,
                                         MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  ++collectives;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

namespace ulpzero::testing {
namespace {

struct Fixture {
  Executor exec = Executor::device();
  Random random{3};
  Array x = make_array(exec, DType::float32, {2, 10}, Values::rough, random);
  Array out{exec, DType::float32, {2}};
  mpi::Partition partition{MPI_COMM_WORLD, 10};
  int odd = rank_count() / 2;

  void right() const { mpi::sum(exec, partition, x, out, {.axis = 1}); }

  /// One rank makes the `wrong` call, and the others the `usual` one.
  void refused(ErrorKind kind, const std::string& why, const std::function<void()>& wrong,
               const std::function<void()>& usual = {}) const {
    CAPTURE(why);
    const Bytes before = out.get();
    try {
      own_rank() == odd ? wrong() : usual ? usual() : right();
      FAIL_CHECK("nothing was thrown");
    } catch (const Error& error) {
      CHECK(error.kind() == kind);
      CHECK(error.what() == doctest::Contains(why.c_str()));
      CHECK(error.what() == doctest::Contains(("rank " + std::to_string(odd)).c_str()));
    }
    CHECK((out.get() == before));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Fixture, "a bad argument on one rank throws on all, and the next call works") {
  const auto sum_of = [&](const ConstTensor& in, const Tensor& to, Axes axis = 1) {
    return [=, this] { mpi::sum(exec, partition, in, to, {.axis = axis}); };
  };
  const Array wide(exec, DType::int32, {2});
  refused(ErrorKind::value, "rows of 9 elements, but the partition gives this rank 10",
          sum_of(slice(x.tensor(), 1, {1}), out));
  refused(ErrorKind::value, "axis 2 is outside x", sum_of(x, out, 2));
  refused(ErrorKind::value, "its data is null", sum_of({nullptr, x.dtype, x.shape}, out));
  refused(ErrorKind::type, "out is int32 but must be float32", sum_of(x, wide));
  refused(ErrorKind::value, "overlaps x", sum_of(x, {x.data, x.dtype, {2}}));
  refused(ErrorKind::value, "cannot be planned", [&] { plan([&] { right(); }); });
  refused(ErrorKind::value, "must be finite",
          [&] { mpi::var(exec, partition, x, out, {.axis = 1, .correction = INFINITY}); });
  refused(ErrorKind::value, "out has shape (2)",
          [&] { mpi::cumulative_sum(exec, partition, x, out); });
  refused(ErrorKind::type, "mask",
          [&] { mpi::exact_sum(exec, partition, x, out, {.axis = 1, .mask = x}); });
  refused(ErrorKind::memory, "scratch", [&] {
    release(exec);
    set_scratch_limit(0);
    right();
  });
  set_scratch_limit(std::nullopt);
  refused(
      ErrorKind::value, "count is -1", [] { mpi::Partition(MPI_COMM_WORLD, -1); },
      [] { mpi::Partition(MPI_COMM_WORLD, 1); });

  const Bytes before = out.get();
  right();
  CHECK((out.get() != before));
}

TEST_CASE_FIXTURE(Fixture, "ranks that disagree all throw") {
  if (rank_count() == 1) return;
  const ReduceOptions along{.axis = 1};
  refused(ErrorKind::value, "calls max of float32",
          [&] { mpi::max(exec, partition, x, out, along); });
  refused(ErrorKind::value, "calls exact_sum",
          [&] { mpi::exact_sum(exec, partition, x, out, {.axis = 1}); });
  refused(ErrorKind::value, "calls cumulative_sum",
          [&] { mpi::cumulative_sum(exec, partition, x, x); });
  refused(ErrorKind::value, "calls sum of int32", [&] {
    mpi::sum(exec, partition, Array(exec, DType::int32, {2, 10}), Array(exec, DType::int64, {2}),
             along);
  });
  refused(ErrorKind::value, "keeping (5000)", [&] {
    mpi::sum(exec, partition, Array(exec, x.dtype, {5000, 10}), Array(exec, x.dtype, {5000}),
             along);
  });
  const auto var_with = [&](double correction) {
    return [=, this] { mpi::var(exec, partition, x, out, {.axis = 1, .correction = correction}); };
  };
  refused(ErrorKind::value, "correction = 1", var_with(1), var_with(0));
  const auto scan = [&](bool reverse) {
    return [=, this] { mpi::cumulative_sum(exec, partition, x, x, {.reverse = reverse}); };
  };
  refused(ErrorKind::value, "reverse = 1", scan(true), scan(false));
}

TEST_CASE_FIXTURE(Fixture, "no extreme of nothing, and no partition of no communicator") {
  const mpi::Partition empty(MPI_COMM_WORLD, 0);
  CHECK_THROWS_WITH(mpi::argmin(exec, empty, slice(x.tensor(), 1, {0, 0}), out, {.axis = 1}),
                    doctest::Contains("empty"));
  CHECK_THROWS_WITH(mpi::Partition(MPI_COMM_NULL, 1), doctest::Contains("MPI_COMM_NULL"));
  CHECK_THROWS_WITH(mpi::Partition(MPI_COMM_WORLD, INT64_MAX), doctest::Contains("2^60"));
}

TEST_CASE_FIXTURE(Fixture, "a pass takes one collective, once the size of its message is known") {
  const auto count = [](const std::function<void()>& call) {
    const int before = collectives;
    call();
    return collectives - before;
  };
  const Array fields(exec, x.dtype, {30, 10});
  const Array sums(exec, x.dtype, {30});
  const auto many = [&] { mpi::exact_sum(exec, partition, fields, sums, {.axis = 1}); };
  CHECK(count([&] { right(); }) == 1);
  CHECK(count([&] { mpi::var(exec, partition, x, out, {.axis = 1}); }) == 2);
  CHECK(count(many) == 2);
  CHECK(count([&] { right(); }) == 1);
  CHECK(count(many) == 1);
}

TEST_CASE("a partition has its own communicator, and the offsets of all ranks") {
  MPI_Comm backwards = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -own_rank(), &backwards);
  const mpi::Partition partition(backwards, 1);
  MPI_Comm_free(&backwards);
  CHECK(partition.offset() == rank_count() - 1 - own_rank());
  CHECK(partition.offsets().back() == rank_count());

  const auto value = static_cast<float>(own_rank());
  std::int64_t position = -1;
  mpi::argmin(Executor::host(), partition, ConstTensor(&value, {1}), Tensor(&position, {}));
  CHECK(position == rank_count() - 1);
}

}  // namespace ulpzero::testing
