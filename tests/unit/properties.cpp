// Random calls, on which layout, batch and limits must change no bit.
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/generators.hpp>

namespace ulpzero::conformance {
namespace {

/// A dense call of any operator, of up to about 50,000 elements.
Case draw_case(int least_rank) {
  const std::vector<Case> all = each_operator({1}, 0, 1);
  const std::string op = draw_from(all).op;
  std::vector<DType> types;
  std::copy_if(floating_dtypes.begin(), floating_dtypes.end(), std::back_inserter(types), is_built);
  Call call{op, draw_from(types)};
  if (op.ends_with("prod")) call.values = near_one();

  const int rank = draw(least_rank, 4);
  for (int axis = 0, bits = 15; axis < rank; ++axis) {
    const int used = draw(0, bits);
    call.shape.push_back(draw((1 << used) / 2 + 1, 1 << used));
    bits -= used;
  }
  std::swap(call.shape[rank - 1], call.shape[draw(0, rank - 1)]);
  Dims axes{draw(least_rank - 1, rank - 1)};
  const bool takes_list =
      !op.contains("softmax") && !op.starts_with("take") && !op.starts_with("cumulative_");
  for (auto axis = static_cast<int>(axes[0]) + 1; takes_list && axis < rank; ++axis) {
    if (draw(0, 1) == 1) axes.push_back(axis);
  }
  call.axis = axes;

  const std::int64_t length = call.shape[static_cast<int>(axes[0])];
  Case c = plain_case(call, draw(1, 3 * static_cast<int>(length)));
  if (op.starts_with("take")) c.inputs[1].values = uniform(-length, length);
  RC_LOG() << c.name << '\n';
  return c;
}

TEST_SUITE("properties" * needs_float32) {
  TEST_CASE("the layout changes no bit") {
    check_property([] {
      const Case dense = draw_case(1);
      Case strided = dense;
      for (std::vector<Operand>* operands : {&strided.inputs, &strided.outputs}) {
        for (Operand& operand : *operands) {
          operand.layout = draw_layout(operand.shape.size());
          RC_LOG() << name_of(operand.layout) << '\n';
        }
      }
      const std::string right = digest_of_run(Executor::host(), dense);
      for (const Executor exec : executors()) RC_ASSERT(digest_of_run(exec, strided) == right);
    });
  }

  TEST_CASE("the limits change no bit") {
    check_property([] {
      const Case c = draw_case(1);
      const std::string right = digest_of_run(Executor::host(), c);
      const ScopedLimits scope(draw_from(limits_profiles));
      for (const Executor exec : executors()) RC_ASSERT(digest_of_run(exec, c) == right);
    });
  }

  TEST_CASE("the rest of the batch changes no bit") {
    check_property([] {
      const Case c = draw_case(2);  // Works along axes after the first.
      const int row = draw(0, static_cast<int>(c.inputs[0].shape[0]) - 1);
      const auto cut = [row](Tensor tensor) {
        tensor.data =
            static_cast<char*>(tensor.data) + row * tensor.strides[0] * size_of(tensor.dtype);
        tensor.shape[0] = 1;
        return tensor;
      };
      for (const Executor exec : executors()) {
        const Instance batch(exec, c);
        batch.run();
        Tensors in = batch.input_tensors();
        for (Tensor& tensor : in) {
          if (is_floating(tensor.dtype)) tensor = cut(tensor);
        }
        const Tensor in_batch = cut(batch.output_tensors()[0]);
        const Buffer alone(exec, {in_batch.dtype, in_batch.shape});
        c.run(exec, in, {alone.tensor()});
        RC_ASSERT(!first_difference(exec, alone.tensor(), in_batch));
      }
    });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
