#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <vector>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/tests/conformance/instance.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

inline constexpr DType f32 = DType::float32;

/// Decorates a test that calls operators on float32.
inline const doctest::skip needs_float32(!is_built(f32));

/// The device and, where that is something else, the CPU.
inline std::vector<Executor> executors() {
  if (build_info().backend == "cpu") return {Executor::host()};
  return {Executor::device(), Executor::host()};
}

inline std::string digest_of_run(Executor exec, const Case& c) {
  const Instance instance(exec, c);
  instance.run();
  return instance.digest();
}

/// One float32 case for each operator.
inline std::vector<Case> each_operator(const Dims& shape, int axis, std::int64_t indices,
                                       const Values& values = varied()) {
  std::vector<Case> cases;
  for (const Family& family : families()) {
    for (const std::string& op : family.operators) {
      cases.push_back(family.plain({op, f32, shape, axis, {}, values}, indices));
    }
  }
  return cases;
}

}  // namespace ulpzero::conformance

/// Checks that `text` holds `part`, and shows both if not.
#define CHECK_MENTIONS(text, part)                                                           \
  CHECK_MESSAGE(std::string(text).find(part) != std::string::npos, '"', text, "\" lacks \"", \
                std::string(part), '"')
