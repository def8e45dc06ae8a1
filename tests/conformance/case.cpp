#include <ulpzero/tests/conformance/case.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

namespace ulpzero::conformance {

std::string_view name_of(Tier tier) {
  return std::array{"quick", "large", "huge"}.at(static_cast<std::size_t>(tier));
}

Dims Call::axes() const {
  Dims list;
  if (const std::optional<Dims>& given = axis.list()) {
    for (const std::int64_t a : *given) list.push_back(a < 0 ? a + shape.size() : a);
  } else {
    for (int a = 0; a < shape.size(); ++a) list.push_back(a);
  }
  return list;
}

int Call::single_axis(int fallback) const {
  const Dims list = axis.list().value_or(Dims{fallback});
  if (list.size() != 1) throw std::invalid_argument(op + " takes one axis");
  return static_cast<int>(list[0]);
}

Case::Case(const Call& call) : name(call.op), op(call.op), dtype(call.dtype), axes(call.axes()) {
  tag(std::string(name_of(call.dtype)));
  tag(spell(call.shape, "scalar"));
  if (const std::optional<Dims>& list = call.axis.list()) tag("axis" + spell(*list, "_none"));
  if (call.values.kind != Values::Kind::poison) tag(name_of(call.values));
  tag(name_of(call.layout));
  if (const std::string out = name_of(call.out); !out.empty()) tag("out_" + out);
}

void refuse_axis(const Call& call) {
  if (call.axis.list()) throw std::invalid_argument(call.op + " takes no axis");
}

Case without_axis(const Call& call) {
  refuse_axis(call);
  Case c(call);
  c.axes = {};
  return c;
}

Case like_its_input(const Call& call) {
  Case c = without_axis(call);
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  c.outputs = {{call.dtype, call.shape, call.out}};
  return c;
}

Case without_input(const std::string& op, DType type, const Dims& shape, const Layout& layout) {
  Case c = without_axis({op, type, shape, {}, {}, poison(), layout});
  c.outputs = {{type, shape, layout}};
  return c;
}

Scalar scalar_for(DType type, double value) {
  return is_floating(type) ? Scalar(value) : Scalar(static_cast<std::int64_t>(value));
}

bool Case::built() const { return is_built(dtype) && is_built(converts_to.value_or(dtype)); }

std::int64_t Case::elements() const {
  std::int64_t most = 0;
  for (const Operand& operand : inputs) most = std::max(most, operand.descriptor().size());
  for (const Operand& operand : outputs) most = std::max(most, operand.descriptor().size());
  return most;
}

Tier Case::tier() const {
  constexpr std::int64_t quick_limit = 3'000'000;
  const std::int64_t size = elements();
  if (size >= std::numeric_limits<std::int32_t>::max()) return Tier::huge;
  // A product of small tensors may still be much work.
  const auto work = options.find("multiply_adds");
  const bool costly = work != options.end() && std::get<double>(work->second) > 0x1p25;
  return size > quick_limit || costly ? Tier::large : Tier::quick;
}

Plan Case::plan(Executor exec) const {
  Tensors in;
  Tensors out;
  for (const Operand& operand : inputs) in.push_back(operand.descriptor());
  for (const Operand& operand : outputs) out.push_back(operand.descriptor());
  return ulpzero::plan([&] { run(exec, in, out); });
}

Case& Case::tag(const std::string& part) {
  if (!part.empty()) name.append("/").append(part);
  return *this;
}

Case& Case::founds(const std::string& part) {
  founding = true;
  return tag(part);
}

Case& Case::gives(const Values& values) {
  closed_form = values;
  return *this;
}

Case& Case::in_place(std::size_t input) {
  overwritten = input;
  outputs.front().layout = inputs.at(input).layout;
  return tag("in_place" + std::to_string(input));
}

Case& Case::core_row(double target_us) {
  benchmark = Benchmark{target_us, true};
  return *this;
}

Case& Case::extra_row(std::optional<double> target_us) {
  benchmark = Benchmark{target_us, false};
  return *this;
}

}  // namespace ulpzero::conformance
