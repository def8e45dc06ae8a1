#include <cstddef>

#include <ulpzero/bindings/mpi/checks.hpp>
#include <ulpzero/core/overlap.hpp>
#include <ulpzero/mpi.hpp>
#include <ulpzero/ops/distributed/ranks.hpp>

namespace ulpzero::mpi {
namespace {

constexpr const char* constructor = "mpi::Partition";

void join(void* earlier, void* later, int* count, MPI_Datatype* type) {
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  for (std::ptrdiff_t i = 0; i < *count; ++i) {
    detail::join_messages(static_cast<const std::byte*>(earlier) + i * bytes,
                          static_cast<std::byte*>(later) + i * bytes);
  }
}

class Communicator final : public detail::Ranks {
 public:
  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  ~Communicator() override {
    if (!is_running()) return;
    if (type_ != MPI_DATATYPE_NULL) MPI_Type_free(&type_);
    if (op_ != MPI_OP_NULL) MPI_Op_free(&op_);
    for (MPI_Comm* const comm : {&reversed_, &comm_}) {
      if (*comm != MPI_COMM_NULL) MPI_Comm_free(comm);
    }
  }

  /// Not the constructor, so that the destructor frees what a failure leaves.
  void open(MPI_Comm comm, std::int64_t count) {
    check(constructor, MPI_Comm_dup(comm, &comm_));
    check(constructor, MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
    check(constructor, MPI_Op_create(join, /*commute=*/0, &op_));
    int size = 0;
    check(constructor, MPI_Comm_size(comm_, &size));
    check(constructor, MPI_Comm_rank(comm_, &rank));
    offsets.resize(static_cast<std::size_t>(size) + 1);
    check(constructor, MPI_Allgather(&count, 1, MPI_INT64_T, &offsets[1], 1, MPI_INT64_T, comm_));
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      if (offsets[i] < 0 || offsets[i] > detail::max_size - offsets[i - 1]) {
        detail::fail(ErrorKind::value, constructor, "on rank ", i - 1, ", count is ", offsets[i],
                     offsets[i] < 0 ? " but must not be negative"
                                    : ", which takes a row past the limit of 2^60 elements");
      }
      offsets[i] += offsets[i - 1];
    }
  }

  void join_all(const char* op, std::span<std::byte> message) override {
    check(op, MPI_Allreduce(MPI_IN_PLACE, message.data(), 1, type_of(op, message), op_, comm_));
  }

  void join_before(const char* op, std::span<std::byte> message, bool reverse) override {
    MPI_Datatype type = type_of(op, message);
    if (reverse && reversed_ == MPI_COMM_NULL) {
      check(op, MPI_Comm_split(comm_, 0, -rank, &reversed_));
    }
    check(op, MPI_Exscan(MPI_IN_PLACE, message.data(), 1, type, op_, reverse ? reversed_ : comm_));
  }

  void broadcast(const char* op, std::span<std::byte> message, int root) override {
    check(op, MPI_Bcast(message.data(), 1, type_of(op, message), root, comm_));
  }

 private:
  /// A message is a single element, so that MPI cannot cut it up. Most have the size of the last.
  MPI_Datatype type_of(const char* op, std::span<const std::byte> message) {
    check_running(op);
    if (message.size() == type_bytes_) return type_;
    type_bytes_ = 0;
    if (type_ != MPI_DATATYPE_NULL) check(op, MPI_Type_free(&type_));
    check(op, MPI_Type_contiguous(static_cast<int>(message.size() / 8), MPI_UINT64_T, &type_));
    check(op, MPI_Type_commit(&type_));
    type_bytes_ = message.size();
    return type_;
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  MPI_Comm reversed_ = MPI_COMM_NULL;
  MPI_Op op_ = MPI_OP_NULL;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  std::size_t type_bytes_ = 0;
};

}  // namespace

Partition::Partition(MPI_Comm comm, std::int64_t count) {
  check_running(constructor);
  if (comm == MPI_COMM_NULL) detail::fail(ErrorKind::value, constructor, "comm is MPI_COMM_NULL");
  int between_groups = 0;
  check(constructor, MPI_Comm_test_inter(comm, &between_groups));
  if (between_groups != 0) {
    detail::fail(ErrorKind::value, constructor, "comm is an intercommunicator");
  }
  const auto communicator = std::make_shared<Communicator>();
  communicator->open(comm, count);
  ranks_ = communicator;
}

std::span<const std::int64_t> Partition::offsets() const { return ranks_->offsets; }

std::int64_t Partition::offset() const {
  return ranks_->offsets[static_cast<std::size_t>(ranks_->rank)];
}

}  // namespace ulpzero::mpi
