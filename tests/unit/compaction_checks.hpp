// What the tests of compactions and of counts share.
#pragma once

#include <ulpzero/tests/conformance/compaction/compaction.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {

/// Has an input hold these numbers from `first` on, in C order.
inline Case holding(Case c, std::size_t input, const std::vector<double>& numbers,
                    std::int64_t first = 0) {
  c.inputs[input].edit = [=](const Tensor& tensor) {
    std::int64_t position = first;
    for (const double number : numbers) {
      Elements(tensor).store(position++, encode(tensor.dtype, number));
    }
  };
  return c;
}

/// That the first outputs start with these numbers.
inline void check_gives(const Case& c, const std::vector<std::vector<double>>& outputs) {
  CAPTURE(c.name);
  for (const Executor exec : executors()) {
    const Instance instance(exec, c);
    instance.run();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      std::vector<double> found = values_of<double>(instance.outputs()[i]);
      found.resize(outputs[i].size());
      CHECK_MESSAGE(found == outputs[i], "output ", i);
    }
  }
}

/// That the data of `wrong` are refused, with no output changed, and that `sound` then works.
inline void check_data_refused(const Case& wrong, ErrorKind kind, const Words& words,
                               const Case& sound) {
  CAPTURE(wrong.name);
  for (const Executor exec : executors()) {
    const std::string right = digest_of_run(exec, sound);
    const Instance instance(exec, wrong);
    const std::string untouched = instance.digest();
    check_throws(wrong.op, kind, words, [&] { instance.run(); });
    CHECK(instance.digest() == untouched);
    CHECK(digest_of_run(exec, sound) == right);
  }
}

/// A call on up to about 2^bits elements, in any layout.
inline Call draw_call(const std::string& op, DType type, int bits) {
  Call call{op, type};
  for (int axes = draw(0, 3); axes > 0; --axes) {
    const int used = axes == 1 ? bits : draw(0, bits);
    call.shape.push_back(draw(1, 1 << used));
    bits -= used;
  }
  call.layout = draw_layout(call.shape.size());
  return call;
}

inline DType draw_built_type() {
  std::vector<DType> types;
  std::copy_if(all_dtypes.begin(), all_dtypes.end(), std::back_inserter(types), is_built);
  return draw_from(types);
}

/// Holds a drawn case to its reference, under a drawn profile.
inline void assert_conforms(const Case& c) {
  const Outcome outcome =
      check(c, {.profile = draw(0, 1) == 0 ? "native" : "tiny", .digests = nullptr});
  RC_LOG() << c.name << ": " << outcome.reason << '\n';
  RC_ASSERT(outcome.status == Status::passed);
}

}  // namespace ulpzero::conformance
