// The checks of refusals.hpp, for calls with several outputs.
#pragma once

#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {

/// Has `wrong` make a bad call on the tensors of a sound case. No output may change, and the next
/// call must work.
inline void check_call_spoiled(const Case& c, ErrorKind kind, const Words& words,
                               const Case::Run& wrong) {
  CAPTURE(c.name);
  for (const Executor exec : executors()) {
    const std::string right = digest_of_run(exec, c);
    const Instance instance(exec, c);
    const std::string untouched = instance.digest();
    check_throws(c.op, kind, words,
                 [&] { wrong(exec, instance.input_tensors(), instance.output_tensors()); });
    CHECK(instance.digest() == untouched);
    instance.run();
    CHECK(instance.digest() == right);
  }
}

/// The same, where `edit` spoils the tensors.
inline void check_spoiled(const Case& c, ErrorKind kind, const Words& words,
                          const std::function<void(Executor, Tensors& in, Tensors& out)>& edit) {
  check_call_spoiled(c, kind, words, [&](Executor exec, Tensors in, Tensors out) {
    edit(exec, in, out);
    c.run(exec, in, out);
  });
}

inline Tensor& operand(Tensors& in, Tensors& out, std::size_t i) {
  return i < in.size() ? in[i] : out[i - in.size()];
}

/// Gives each tensor in turn another type, and then a first extent of 3, which must be wrong.
inline void check_types_and_shapes_refused(const Case& c) {
  for (std::size_t i = 0; i < c.inputs.size() + c.outputs.size(); ++i) {
    CAPTURE(i);
    check_spoiled(c, ErrorKind::type, {"uint8"}, [i](Executor, Tensors& in, Tensors& out) {
      operand(in, out, i).dtype = DType::uint8;
    });
    check_spoiled(c, ErrorKind::value, {"shape", "(3"},
                  [i](Executor, Tensors& in, Tensors& out) { operand(in, out, i).shape[0] = 3; });
  }
}

/// Has each output of a float32 case overlap itself, and then each tensor before it.
inline void check_overlaps_refused(const Case& c) {
  const std::size_t all = c.inputs.size() + c.outputs.size();
  for (std::size_t i = c.inputs.size(); i < all; ++i) {
    check_spoiled(c, ErrorKind::value, {"itself"},
                  [i](Executor, Tensors& in, Tensors& out) { operand(in, out, i).strides[0] = 0; });
    for (std::size_t other = 0; other < i; ++other) {
      check_spoiled(c, ErrorKind::value, {"overlaps"}, [=](Executor, Tensors& in, Tensors& out) {
        operand(in, out, i).data = static_cast<float*>(operand(in, out, other).data) + 1;
      });
    }
  }
}

}  // namespace ulpzero::conformance
