#include <array>

#include <ulpzero/tests/conformance/movement/movement.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

using Answers = std::vector<Answer>;

Case plain(const Call& call, std::int64_t /*indices*/) {
  if (call.op == "concat") {
    const int axis = call.single_axis(0);
    const bool inside = axis >= -call.shape.size() && axis < call.shape.size();
    return joining(call, {inside ? call.shape[axis < 0 ? axis + call.shape.size() : axis] : 0});
  }
  if (call.op == "copy") return copying(call);
  if (call.op == "astype")
    return conversion(call, call.dtype == DType::float32 ? DType::int32 : DType::float32);
  if (call.op == "tril" || call.op == "triu") return triangle(call, 0);
  if (call.op == "pad") {
    Dims ones;
    for (int axis = 0; axis < call.shape.size(); ++axis) ones.push_back(1);
    return padding(call, PadMode::constant, ones, ones);
  }
  refuse_axis(call);
  return call.op == "fill" ? filling(call.dtype, call.shape, 1)
                           : counting(call.dtype, call.shape, 0, 1);
}

}  // namespace

Case copying(const Call& call) {
  Case c = like_its_input(call);
  c.run = [](Executor exec, const Tensors& in, const Tensors& out) { copy(exec, in[0], out[0]); };
  c.reference = [](const Tensors& in, Answers& out) { copy_reference(in[0], out[0]); };
  return c;
}

Case conversion(const Call& call, DType to) {
  Case c = like_its_input(call);
  c.tag("to_" + std::string(name_of(to)));
  c.converts_to = c.outputs[0].dtype = to;
  c.may_equal_poison = is_integer(to);
  c.run = [](Executor exec, const Tensors& in, const Tensors& out) { astype(exec, in[0], out[0]); };
  c.reference = [](const Tensors& in, Answers& out) { astype_reference(in[0], out[0]); };
  return c;
}

Case filling(DType type, const Dims& shape, double value, const Layout& layout) {
  Case c = without_input("fill", type, shape, layout);
  c.tag("with_" + spell(value));
  c.run = [scalar = scalar_for(type, value)](Executor exec, const Tensors&, const Tensors& out) {
    ulpzero::fill(exec, scalar, out[0]);
  };
  c.reference = [bits = encode(type, value)](const Tensors&, Answers& out) {
    for_each_position(out[0], [&](std::int64_t i) { out[0].set_bits(i, bits); });
  };
  return c;
}

Case counting(DType type, const Dims& shape, double start, double step, const Layout& layout) {
  Case c = without_input("arange", type, shape, layout);
  c.tag("from_" + spell(start) + "_by_" + spell(step));
  c.may_equal_poison = is_integer(type);
  c.run = [options = ArangeOptions{scalar_for(type, start), scalar_for(type, step)}](
              Executor exec, const Tensors&, const Tensors& out) { arange(exec, out[0], options); };
  c.reference = [=](const Tensors&, Answers& out) { arange_reference(start, step, out[0]); };
  return c;
}

Case joining(const Call& call, const std::vector<std::int64_t>& lengths) {
  const ConcatOptions options{.axis = call.single_axis(0)};
  Call along = call;
  along.axis = options.axis;
  Case c(along);
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  c.outputs = {{call.dtype, call.shape, call.out}};
  const auto axis = static_cast<int>(c.axes[0]);
  std::string others = "and";
  for (const std::int64_t length : lengths) {
    Operand& part = c.inputs.emplace_back(Operand{call.dtype, call.shape, {}, call.values});
    others += "_" + std::to_string(length);
    if (axis < 0 || axis >= call.shape.size()) continue;  // The operator's error says it best.
    part.shape[axis] = length;
    c.outputs[0].shape[axis] += length;
  }
  c.tag(lengths.empty() ? "alone" : lengths.size() > 6 ? "and_many" : others);
  c.run = [options](Executor exec, const Tensors& in, const Tensors& out) {
    concat(exec, std::vector<ConstTensor>(in.begin(), in.end()), out[0], options);
  };
  c.reference = [axis](const Tensors& in, Answers& out) { concat_reference(in, axis, out[0]); };
  return c;
}

Case padding(const Call& call, PadMode mode, const Dims& before, const Dims& after, double value) {
  Case c = like_its_input(call);
  const std::string name =
      std::array{"constant", "edge", "reflect", "wrap"}.at(static_cast<std::size_t>(mode));
  c.tag(name + "_" + spell(before, "none") + "_" + spell(after, "none"));
  if (value != 0) c.tag("with_" + spell(value));
  c.options = {{"mode", name}, {"before", spell(before)}, {"after", spell(after)}};
  for (const Dims& widths : {before, after}) {
    for (int axis = 0; axis < widths.size(); ++axis) c.outputs[0].shape[axis] += widths[axis];
  }
  c.run = [options = PadOptions{before, after, mode, scalar_for(call.dtype, value)}](
              Executor exec, const Tensors& in, const Tensors& out) {
    pad(exec, in[0], out[0], options);
  };
  c.reference = [=](const Tensors& in, Answers& out) {
    pad_reference(in[0], mode, before, value, out[0]);
  };
  return c;
}

Case triangle(const Call& call, std::int64_t k) {
  Case c = like_its_input(call);
  c.tag("k" + std::to_string(k));
  const bool lower = call.op == "tril";
  c.run = [=](Executor exec, const Tensors& in, const Tensors& out) {
    (lower ? tril : triu)(exec, in[0], out[0], {.k = k});
  };
  c.reference = [=](const Tensors& in, Answers& out) {
    triangle_reference(in[0], lower, k, out[0]);
  };
  return c;
}

Family movement_family() {
  return {.operators = {"astype", "copy", "fill", "arange", "concat", "pad", "tril", "triu"},
          .plain = plain,
          .parts = {add_movement_cases, add_movement_workloads},
          .kind = Family::Kind::mapping};
}

}  // namespace ulpzero::conformance
