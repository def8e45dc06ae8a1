// Checks that a wrong call throws an error that names the operator and the values, leaves the
// output as it was, and does not spoil the next call.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <ulpzero/core/error.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {

using Words = std::vector<std::string>;

inline void check_throws(const std::string& op, ErrorKind kind, const Words& words,
                         const std::function<void()>& call) {
  try {
    call();
    FAIL_CHECK(op, " accepted the call");
  } catch (const Error& error) {
    const std::string message = error.what();
    CAPTURE(message);
    CHECK(error.kind() == kind);
    CHECK(message.starts_with("ulpzero::" + op + ": "));
    for (const std::string& word : words) CHECK_MENTIONS(message, word);
  }
}

/// Has `wrong` make a bad call on the operands of the sound case `c`.
inline void check_refused(const Case& c, ErrorKind kind, const Words& words,
                          const std::function<void(Executor, Tensors in, Tensor out)>& wrong) {
  CAPTURE(c.name);
  for (const Executor exec : executors()) {
    const std::string right = digest_of_run(exec, c);
    const Instance instance(exec, c);
    const std::string untouched = instance.digest();
    check_throws(c.op, kind, words,
                 [&] { wrong(exec, instance.input_tensors(), instance.output_tensors()[0]); });
    CHECK(instance.digest() == untouched);
    instance.run();
    CHECK(instance.digest() == right);
  }
}

inline void check_edit_refused(const Case& c, ErrorKind kind, const Words& words,
                               const std::function<void(Tensors& in, Tensor& out)>& edit) {
  check_refused(c, kind, words, [&](Executor exec, Tensors in, Tensor out) {
    edit(in, out);
    c.run(exec, in, {out});
  });
}

/// Runs the call of `wrong` on the operands of `c`.
inline void check_options_refused(const Case& c, const Words& words, const Case& wrong) {
  check_refused(
      c, ErrorKind::value, words,
      [&](Executor exec, const Tensors& in, const Tensor& out) { wrong.run(exec, in, {out}); });
}

}  // namespace ulpzero::conformance
