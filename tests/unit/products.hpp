// What the tests of matmul and of the convolutions share.
#pragma once

#include <limits>

#include <ulpzero/tests/unit/anywhere.hpp>

namespace ulpzero::conformance {

inline DType draw_floating_type() {
  const DType type = draw_from(floating_dtypes);
  return is_built(type) ? type : f32;
}

/// Extents, in any order, whose product is at most 2^bits.
inline Dims draw_extents(int count, int bits) {
  Dims extents;
  for (int axis = 0; axis < count; ++axis) {
    const int used = draw(0, std::min(bits, 12));
    bits -= used;
    extents.push_back(draw((1 << used) / 2 + 1, 1 << used));
    std::swap(extents[axis], extents[axis - draw(0, axis)]);
  }
  return extents;
}

/// Gives the least int64 to each axis of extent 1, and to each axis of an empty tensor.
inline void check_idle_strides_ignored(const Case& c) {
  CAPTURE(c.name);
  const auto spoiled = [](Tensors tensors) {
    for (Tensor& tensor : tensors) {
      for (int axis = 0; axis < tensor.rank(); ++axis) {
        if (tensor.shape[axis] == 1 || tensor.size() == 0)
          tensor.strides[axis] = std::numeric_limits<std::int64_t>::min();
      }
    }
    return tensors;
  };
  for (const Executor exec : executors()) {
    const Instance instance(exec, c);
    c.run(exec, spoiled(instance.input_tensors()), spoiled(instance.output_tensors()));
    CHECK(instance.digest() == digest_of_run(exec, c));
  }
}

inline void check_scratch_bounded(const Case& c) {
  CAPTURE(c.name);
  for (const Executor exec : executors()) CHECK(c.plan(exec).scratch_bytes < two_to(28));
}

}  // namespace ulpzero::conformance
