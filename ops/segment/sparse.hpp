// Products of a sparse matrix, in compressed rows, with a dense vector or matrix.
#pragma once

#include <cstdint>
#include <memory>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

/// Three vectors of any strides. Row r holds values[i] in column columns[i], for each i in
/// [offsets[r], offsets[r + 1]). Columns may repeat, and come in any order.
struct Csr {
  /// int32 or int64, one more than the rows, and as segment.hpp requires.
  ConstTensor offsets;
  /// int32 or int64. Each that a row uses must lie in [0, width): none counts from the end.
  ConstTensor columns;
  /// Floating, and as many as the columns.
  ConstTensor values;
};

/// y[r] = the sum tree over values[i] * x[columns[i]] for the i of row r, in order, with each
/// product rounded to the compute type; +0 for an empty row. The values, x and y have one type.
///
/// Bad offsets or columns throw from this call and leave y unchanged, so it waits for their check.
ULPZERO_API void spmv(Executor exec, const Csr& a, const ConstTensor& x, const Tensor& y);

/// The same for matrices x and y: each column of y has the bits of `spmv` of that column of x.
ULPZERO_API void spmm(Executor exec, const Csr& a, const ConstTensor& x, const Tensor& y);

namespace detail {
struct CheckedMatrix;
}

/// A matrix that is checked once, for a program that uses it at every step. Its products neither
/// check nor wait, and give the same bits.
///
/// It copies the offsets and refers to the columns and values, which must outlive its products. The
/// values may change between them. Should a column change to one outside the matrix, that row's
/// result is unspecified, and nothing is read out of bounds.
///
/// Copies share their memory. The last frees it, as does Kokkos::finalize, which it may outlive.
class ULPZERO_API CsrMatrix {
 public:
  /// Stands for no matrix, as one does once it is moved from. Operators refuse it.
  CsrMatrix() = default;
  /// It throws as `spmv` does with an x of this length, and waits for its work.
  explicit CsrMatrix(Executor exec, const Csr& a, std::int64_t width);

 private:
  friend struct detail::CheckedMatrix;
  std::shared_ptr<const detail::CheckedMatrix> checked_;
};

ULPZERO_API void spmv(Executor exec, const CsrMatrix& a, const ConstTensor& x, const Tensor& y);
ULPZERO_API void spmm(Executor exec, const CsrMatrix& a, const ConstTensor& x, const Tensor& y);

}  // namespace ulpzero
