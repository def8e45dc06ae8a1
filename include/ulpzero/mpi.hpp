// Reductions and scans over MPI ranks, with the bits of one call on one device. See docs/mpi.md.
//
// Every rank of the partition makes the same call, on its own part of the array. Each gets the
// result of a reduction, in an `out` that may also be host memory, whatever `exec` is. A call waits
// for `exec`. If it is wrong on any rank, or if the ranks disagree about the operator, the type,
// the kept axes or the options, all throw the same error.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <mpi.h>

#include <ulpzero/core/error.hpp>
#include <ulpzero/core/exact_accumulator.hpp>
#include <ulpzero/ops/exact/exact_sum.hpp>
#include <ulpzero/ops/reduce/reduce.hpp>
#include <ulpzero/ops/scan/scan.hpp>

namespace ulpzero::detail {
class Ranks;
}

namespace ulpzero::mpi {

/// How rows are split among ranks: into contiguous pieces, in the order of the ranks. A row is the
/// reduced axes, flattened in C order. It has a duplicate of the communicator, which its copies
/// share: make one call at a time on them.
class ULPZERO_API Partition {
 public:
  /// Collective. This rank has `count` elements of each row. Exact sums take no notice of that.
  explicit Partition(MPI_Comm comm, std::int64_t count = 0);
  // With no move, no Partition is ever empty.
  Partition(const Partition&) = default;
  Partition& operator=(const Partition&) = default;
  ~Partition() = default;

  /// Where each rank's piece starts, and then the length of a row.
  [[nodiscard]] std::span<const std::int64_t> offsets() const;
  /// Where this rank's starts.
  [[nodiscard]] std::int64_t offset() const;

  [[nodiscard]] detail::Ranks& ranks() const { return *ranks_; }

 private:
  std::shared_ptr<detail::Ranks> ranks_;
};

// Each has the formula of the operator of its name, over whole rows. So a position counts from the
// start of rank 0's piece, and only a row that is empty on all ranks is empty.

ULPZERO_API void sum(Executor exec, const Partition& partition, const ConstTensor& x,
                     const Tensor& out, const ReduceOptions& options = {});
ULPZERO_API void mean(Executor exec, const Partition& partition, const ConstTensor& x,
                      const Tensor& out, const ReduceOptions& options = {});
ULPZERO_API void vecdot(Executor exec, const Partition& partition, const ConstTensor& a,
                        const ConstTensor& b, const Tensor& out, const VecdotOptions& options = {});
ULPZERO_API void var(Executor exec, const Partition& partition, const ConstTensor& x,
                     const Tensor& out, const VarianceOptions& options = {});
ULPZERO_API void std(Executor exec, const Partition& partition, const ConstTensor& x,
                     const Tensor& out, const VarianceOptions& options = {});
ULPZERO_API void vector_norm(Executor exec, const Partition& partition, const ConstTensor& x,
                             const Tensor& out, const NormOptions& options = {});
ULPZERO_API void min(Executor exec, const Partition& partition, const ConstTensor& x,
                     const Tensor& out, const ReduceOptions& options = {});
ULPZERO_API void max(Executor exec, const Partition& partition, const ConstTensor& x,
                     const Tensor& out, const ReduceOptions& options = {});
ULPZERO_API void argmin(Executor exec, const Partition& partition, const ConstTensor& x,
                        const Tensor& out, const ReduceOptions& options = {});
ULPZERO_API void argmax(Executor exec, const Partition& partition, const ConstTensor& x,
                        const Tensor& out, const ReduceOptions& options = {});

/// `out` is this rank's piece of the result, in memory that `exec` reaches. It may be exactly x.
ULPZERO_API void cumulative_sum(Executor exec, const Partition& partition, const ConstTensor& x,
                                const Tensor& out, const ScanOptions& options = {});

// The terms of all ranks may be split in any way: into blocks of any shape, or cells in any order.

ULPZERO_API void exact_sum(Executor exec, const Partition& partition, const ConstTensor& x,
                           const Tensor& out, const ExactSumOptions& options = {});
ULPZERO_API void exact_dot(Executor exec, const Partition& partition, const ConstTensor& a,
                           const ConstTensor& b, const Tensor& out,
                           const ExactSumOptions& options = {});

/// The datatype of one ExactAccumulator, and the operation that joins them, for any of MPI's
/// reductions. MPI must be running. They are the library's: MPI_Finalize frees them.
ULPZERO_API MPI_Datatype exact_datatype();
ULPZERO_API MPI_Op exact_op();

}  // namespace ulpzero::mpi
