#include <ulpzero/ops/random/sampling.hpp>

#include <cstddef>
#include <cstdint>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/core/walk.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/random/sampling_kernels.hpp>
#include <ulpzero/ops/random/stream.hpp>
#include <ulpzero/ops/scalars.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// That `out` can take a draw of one of `count` things in each element.
void check_choices(const Call& call, const Draw& draw, const Tensor& out, Index count) {
  if (out.dtype == DType::int32 && count - 1 > INT32_MAX) {
    call.fail(ErrorKind::type, "out is int32, which cannot hold ", count - 1);
  }
  check_stream(call, draw, out);
}

[[noreturn]] void refuse(const Call& call, const Categorical& problem, const BadRow& bad) {
  if (bad.fault != BadRow::Fault::weight) {
    call.fail(ErrorKind::value, "the weights of row ", bad.row, " add up to ",
              bad.fault == BadRow::Fault::zero ? "0" : "inf");
  }
  const Format format = format_of(problem.dtype);
  const Index bytes = size_of(problem.dtype);
  const Index origin = Walk<1>(problem.rows).at(bad.row).offset[0];
  std::uint64_t bits = 0;
  Index j = bad.from - 1;
  while ((bits < format.infinity || bits == format.sign) && j + 1 < problem.classes.extent) {
    const Index offset = origin + ++j * problem.classes.stride[Categorical::in_weights];
    call.queue().copy(call.op(), &bits,
                      static_cast<const std::byte*>(problem.weights) + offset * bytes, bytes);
    call.queue().fence(call.op());
  }
  double weight = 0;
  in_standard_mode([&] { weight = value_of(problem.dtype, bits); });
  call.fail(ErrorKind::value, "weights has ", weight, " at position ",
            bad.row * problem.classes.extent + j, ", class ", j, " of row ", bad.row,
            ", but a weight must be finite and not negative");
}

}  // namespace

void random_permutation(Executor exec, const Draw& draw, const Tensor& out,
                        const PermutationOptions& options) {
  Call call("random_permutation", exec);
  check_indices(call, "out", out);
  check_output(call, out, out.dtype, out.shape);
  const int axis = check_axis(call, options.axis, "out", out.shape);
  check_choices(call, draw, out, out.shape[axis]);
  if (out.size() == 0) return;
  on_side<SamplingKernels>(call, [&](auto kernels) { kernels.permute(call, draw, out, axis); });
}

void random_categorical(Executor exec, const Draw& draw, const ConstTensor& weights,
                        const Tensor& out) {
  Call call("random_categorical", exec);
  check_input(call, "weights", weights);
  check_floating(call, "weights", weights);
  const int last = check_axis(call, -1, "weights", weights.shape);
  check_indices(call, "out", out);
  Dims shape = weights.shape;
  shape[last] = out.rank() == 0 ? 1 : out.shape[out.rank() - 1];
  check_output(call, out, out.dtype, shape);
  check_apart(call, out, "weights", weights);
  const Index classes = weights.shape[last];
  check_choices(call, draw, out, classes);
  if (out.size() == 0) return;
  if (classes == 0) {
    call.fail(ErrorKind::value, "weights has shape ", weights.shape, ", with no class to draw");
  }

  // The stride of an axis of one element may be anything.
  Categorical problem{weights.dtype,
                      weights.data,
                      out,
                      {},
                      {classes, {classes == 1 ? 0 : weights.strides[last]}},
                      {shape[last], {0, 0, out.strides[last]}}};
  for (int a = 0; a < last; ++a)
    problem.rows.push({shape[a], {weights.strides[a], 0, out.strides[a]}});
  on_side<SamplingKernels>(call, [&](auto kernels) {
    if (const auto bad = kernels.categorical(call, draw, problem)) refuse(call, problem, *bad);
  });
}

}  // namespace ulpzero
