// ExactAccumulator in users' own collectives.
#include <ulpzero/bindings/mpi/checks.hpp>
#include <ulpzero/mpi.hpp>

namespace ulpzero::mpi {
namespace {

void join(void* terms, void* sums, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i) {
    static_cast<ExactAccumulator*>(sums)[i].join(static_cast<const ExactAccumulator*>(terms)[i]);
  }
}

struct Handles {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op op = MPI_OP_NULL;

  explicit Handles(const char* name) {
    check(name, MPI_Type_contiguous(ExactAccumulator::words, MPI_INT64_T, &type));
    check(name, MPI_Type_commit(&type));
    check(name, MPI_Op_create(join, /*commute=*/1, &op));
    // MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF.
    int key = MPI_KEYVAL_INVALID;
    check(name, MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free, &key, nullptr));
    check(name, MPI_Comm_set_attr(MPI_COMM_SELF, key, this));
    check(name, MPI_Comm_free_keyval(&key));
  }

  static int free(MPI_Comm /*comm*/, int /*key*/, void* handles, void* /*state*/) {
    MPI_Op_free(&static_cast<Handles*>(handles)->op);
    return MPI_Type_free(&static_cast<Handles*>(handles)->type);
  }
};

const Handles& handles(const char* name) {
  check_running(name);
  static Handles made(name);
  return made;
}

}  // namespace

MPI_Datatype exact_datatype() { return handles("mpi::exact_datatype").type; }

MPI_Op exact_op() { return handles("mpi::exact_op").op; }

}  // namespace ulpzero::mpi
