#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/tests/conformance/instance.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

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

/// One float32 case for each operator that works along an axis.
inline std::vector<Case> each_operator(const Dims& shape, int axis, std::int64_t indices,
                                       const Values& values = varied()) {
  std::vector<Case> cases;
  for (const Family& family : families()) {
    if (family.kind != Family::Kind::along_axis) continue;
    for (const std::string& op : family.operators) {
      cases.push_back(family.plain({op, f32, shape, axis, {}, values}, indices));
    }
  }
  return cases;
}

/// One case for each of the other operators, in the first type that the table has it in.
inline std::vector<Case> each_mapping(const Dims& shape, const Values& values = varied()) {
  std::vector<Case> cases;
  for (const Family& family : families()) {
    if (family.kind != Family::Kind::mapping) continue;
    for (const std::string& op : family.operators) {
      for (const DType type : {f32, DType::int32, DType::boolean}) {
        const auto same = [&](const Case& c) { return c.dtype == type && c.op == op; };
        if (std::none_of(table().begin(), table().end(), same)) continue;
        const Case c = family.plain({op, type, shape, {}, {}, values}, 0);
        if (c.built()) cases.push_back(c);
        break;
      }
    }
  }
  return cases;
}

/// The plain case of each operator of a kind, with its default axis.
inline std::vector<Case> each_of_kind(Family::Kind kind, const Dims& shape, std::int64_t indices,
                                      const Values& values) {
  std::vector<Case> cases;
  for (const Family& family : families()) {
    if (family.kind != kind) continue;
    for (const std::string& op : family.operators) {
      cases.push_back(family.plain({op, f32, shape, {}, {}, values}, indices));
    }
  }
  return cases;
}

/// One float32 case for each norm and loss.
inline std::vector<Case> each_layer(const Dims& shape, const Values& values = varied()) {
  return each_of_kind(Family::Kind::layer, shape, 0, values);
}

/// One case for each operator that sorts, selects, scatters or works on segments.
inline std::vector<Case> each_irregular(const Dims& shape, std::int64_t indices,
                                        const Values& values = varied()) {
  return each_of_kind(Family::Kind::irregular, shape, indices, values);
}

/// The elements of a tensor, in C order.
template <class Number>
std::vector<Number> values_of(const Buffer& buffer) {
  const Buffer copy = buffer.host_copy();
  const Elements elements(copy.tensor());
  std::vector<Number> values;
  values.reserve(static_cast<std::size_t>(copy.tensor().size()));
  for (std::int64_t i = 0; i < copy.tensor().size(); ++i) {
    values.push_back(decode<Number>(copy.tensor().dtype, elements.load(i)));
  }
  return values;
}

}  // namespace ulpzero::conformance

/// Checks that `text` holds `part`, and shows both if not.
#define CHECK_MENTIONS(text, part)                                                           \
  CHECK_MESSAGE(std::string(text).find(part) != std::string::npos, '"', text, "\" lacks \"", \
                std::string(part), '"')
