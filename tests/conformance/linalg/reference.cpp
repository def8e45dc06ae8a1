// matmul, from its declaration.
#include <ulpzero/core/views.hpp>
#include <ulpzero/tests/conformance/linalg/dots.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>

namespace ulpzero::conformance {
namespace {

using Integer = std::int64_t;

/// Reads a tensor, repeated to `shape`, as matrices of so many rows and columns.
Dots::At<Bits> matrices(const Tensor& tensor, const Dims& shape, Integer rows, Integer columns) {
  const Elements elements({tensor.data, tensor.dtype, shape, broadcast_to(tensor, shape).strides});
  return [=](Integer batch, Integer i, Integer j) {
    return elements.load((batch * rows + i) * columns + j);
  };
}

}  // namespace

void matmul_reference(const Tensors& in, Answer& answer) {
  const Tensor& a = in[0];
  const Tensor& b = in[1];
  const Dims& out = answer.buffer().tensor().shape;
  const Integer m = a.rank() == 1 ? 1 : a.shape[a.rank() - 2];
  const Integer n = b.rank() == 1 ? 1 : b.shape[b.rank() - 1];
  const Integer k = a.shape[a.rank() - 1];
  Integer batches = 1;
  Dims a_shape;
  for (int axis = 0; axis < std::max(a.rank(), b.rank()) - 2; ++axis) {
    batches *= out[axis];
    a_shape.push_back(out[axis]);
  }
  Dims b_shape = a_shape;
  a_shape.push_back(m);
  a_shape.push_back(k);
  b_shape.push_back(k);
  if (b.rank() > 1) b_shape.push_back(n);

  Dots dots{batches,
            m,
            n,
            k,
            matrices(a, a_shape, m, k),
            matrices(b, b_shape, k, n),
            [=](Integer batch, Integer i, Integer j) { return (batch * m + i) * n + j; }};
  if (in.size() > 2) dots.bias = matrices(in[2], out, m, n);
  dots_reference(dots, answer);
}

}  // namespace ulpzero::conformance
