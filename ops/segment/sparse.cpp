#include <ulpzero/ops/segment/sparse.hpp>

#include <optional>
#include <utility>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/segment/kernels.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

void check_rank(const Call& call, const char* name, const ConstTensor& tensor, int rank) {
  if (tensor.rank() != rank)
    call.fail(ErrorKind::value, name, " has shape ", tensor.shape, " but must have rank ", rank);
}

void check_matrix(const Call& call, const Csr& a) {
  check_offsets(call, a.offsets);
  check_indices(call, "columns", a.columns);
  check_rank(call, "columns", a.columns, 1);
  check_input(call, "values", a.values);
  check_floating(call, "values", a.values);
  check_shape(call, "values", a.values, a.columns.shape);
}

/// `arguments` holds the inputs that y must be apart from besides x, the columns and the values.
void check_operands(const Call& call, Arguments arguments, const Csr& a, const ConstTensor& x,
                    const Tensor& y, int rank) {
  check_tensor(call, "x", x);
  check_type(call, "x", x, a.values.dtype);
  check_rank(call, "x", x, rank);
  arguments.input("columns", a.columns);
  arguments.input("values", a.values);
  arguments.input("x", x);
  Dims shape = x.shape;
  shape[0] = a.offsets.size() - 1;
  arguments.output("y", y, x.dtype, shape);
}

void await_check(Call& call, const Csr& a, Index width) {
  const std::optional<Index> position = call.wait_for_alarm();
  if (!position) return;
  const Index entry = *position - a.offsets.size();
  if (entry < 0) refuse_offset(call, a.offsets, *position, a.columns.size());
  call.fail(ErrorKind::index, "column ", read_index(call, a.columns, entry), " at position ", entry,
            " is outside a matrix of width ", width);
}

void multiply(const char* op, int rank, Executor exec, const Csr& a, const ConstTensor& x,
              const Tensor& y) {
  Call call(op, exec);
  check_matrix(call, a);
  Arguments arguments(call);
  arguments.input("offsets", a.offsets);
  check_operands(call, arguments, a, x, y, rank);
  const bool reads = x.size() > 0 && y.size() > 0;
  on_side<SparseKernels>(call, [&](auto kernels) {
    if (reads) return kernels.multiply(call, a, x, y);
    kernels.check_only(call, a, x.shape[0]);
  });
  await_check(call, a, x.shape[0]);
  if (!reads && y.size() > 0) run_fill(call, y, 0);
}

void multiply(const char* op, int rank, Executor exec, const CsrMatrix& matrix,
              const ConstTensor& x, const Tensor& y) {
  Call call(op, exec);
  const CheckedMatrix& a = CheckedMatrix::open(call, matrix);
  check_operands(call, Arguments(call), a.csr, x, y, rank);
  if (x.shape[0] != a.width)
    call.fail(ErrorKind::value, "x has shape ", x.shape, " but the matrix has width ", a.width);
  if (y.size() == 0) return;
  if (x.size() == 0) return run_fill(call, y, 0);
  on_side<SparseKernels>(call, [&](auto kernels) { kernels.multiply(call, a, x, y); });
}

}  // namespace

const CheckedMatrix& CheckedMatrix::open(const Call& call, const CsrMatrix& matrix) {
  if (!matrix.checked_)
    call.fail(ErrorKind::value,
              "the CsrMatrix is empty: it was given no matrix, or was moved from");
  matrix.checked_->memory.check(call);
  return *matrix.checked_;
}

CsrMatrix::CsrMatrix(Executor exec, const Csr& a, std::int64_t width) {
  Call call("CsrMatrix", exec);
  check_matrix(call, a);
  if (width < 0) call.fail(ErrorKind::value, "width is ", width, " but must not be negative");
  auto checked = std::make_shared<CheckedMatrix>(call, a, width);
  on_side<SparseKernels>(call, [&](auto kernels) { kernels.prepare(call, *checked); });
  await_check(call, a, width);
  checked_ = std::move(checked);
}

void spmv(Executor exec, const Csr& a, const ConstTensor& x, const Tensor& y) {
  multiply("spmv", 1, exec, a, x, y);
}

void spmm(Executor exec, const Csr& a, const ConstTensor& x, const Tensor& y) {
  multiply("spmm", 2, exec, a, x, y);
}

void spmv(Executor exec, const CsrMatrix& a, const ConstTensor& x, const Tensor& y) {
  multiply("spmv", 1, exec, a, x, y);
}

void spmm(Executor exec, const CsrMatrix& a, const ConstTensor& x, const Tensor& y) {
  multiply("spmm", 2, exec, a, x, y);
}

}  // namespace ulpzero
