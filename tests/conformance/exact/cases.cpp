#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/exact/exact_sum.hpp>
#include <ulpzero/tests/conformance/exact/exact.hpp>
#include <ulpzero/tests/conformance/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/roles.hpp>

namespace ulpzero::conformance {
namespace {

/// Makes every element finite and mirrors the tensor, with `sign` flipped in the second half. Only
/// an odd middle element, made small, is then left of a sum.
void cancel(const Tensor& tensor, Bits sign) {
  const detail::Format format = detail::format_of(tensor.dtype);
  const Elements elements(tensor);
  for (std::int64_t i = 0, mirror = tensor.size() - 1; i <= mirror; ++i, --mirror) {
    Bits bits = elements.load(i);
    if ((bits & format.infinity) == format.infinity) bits ^= format.one;
    if (i == mirror) bits &= ~(format.sign >> 1);
    elements.store(i, bits);
    elements.store(mirror, bits ^ sign);
  }
}

void add_shapes(Table& table, const std::string& op) {
  for (const std::int64_t n : {0, 1, 7, 511, 512, 1025, 70001})
    table.push_back(exact({op, f32, {n}}));
  table.push_back(exact({op, f32, {}}));
  table.push_back(exact({op, f32, {0, 3}, 1}));
  table.push_back(exact({op, f32, {0, 3}, 0}));
  for (const DType type : {f32, f64}) {
    for (const Layout& layout : unusual_layouts()) {
      table.push_back(exact({op, type, {37, 131}, {}, layout}, {.mask = Dims{37, 131}}));
    }
    table.push_back(exact({op, type, {9001, 3}, 0}, {.mask = Dims{9001, 1}, .weights = Dims{3}}));
    table.push_back(exact({op, type, {5, 9, 11, 13}, {1, 2, 3}, {.pad = 2}},
                          {.weights = Dims{9, 11, 13}, .keepdims = true}));
    table.push_back(exact({op, type, {3, 70, 4}, 1, {}, varied(), {.left = true, .pad = 1}}));
  }
}

void add_values(Table& table, const std::string& op) {
  for (const DType type : floating_dtypes) {
    for (const Values& values : {varied(), subnormal(), special(1500), special(3), any_bits(),
                                 near_round(), rare(0, 1, 2000), constant(-0.0)}) {
      table.push_back(exact({op, type, {6, 700}, 1, {}, values}));
      table.push_back(
          exact({op, type, {40, 2}, 1, {}, values}, {.mask = Dims{40, 2}, .weights = Dims{40, 2}}));
    }
    for (const std::int64_t n : {3000, 3001}) {
      table.push_back(exact({op, type, {n}, {}, {}, any_bits()}, {.cancelling = true}));
    }
  }
}

void add_cases(Table& table) {
  for (const std::string op : {"exact_sum", "exact_dot"}) {
    add_shapes(table, op);
    add_values(table, op);
  }
  // More rows than have accumulators at one time.
  table.push_back(exact({"exact_sum", f64, {2400, 2}, 1}));
  for (const std::int64_t n : huge_marks) {
    table.push_back(exact({"exact_sum", DType::bfloat16, {n + 9}, {}, {}, window(0, 3, n - 2, 7)})
                        .gives(constant(21)));
  }
  table.push_back(
      exact({"exact_sum", f32, {two_to(33) + 1024}, {}, {.broadcast = {0}}, constant(3)})
          .gives(constant(3 * (0x1p33 + 1024))));
}

void add_benchmarks(Table& table) {
  for (const std::string op : {"exact_sum", "exact_dot"}) {
    table.push_back(exact({op, f64, {two_to(26)}, {}, {}, normal()}).extra_row());
  }
  table.push_back(exact({"exact_sum", f32, {two_to(26)}, {}, {}, normal()}).extra_row());
  table.push_back(exact({"exact_sum", f64, {4, 254, 254, 254}, {1, 2, 3}, {.pad = 2}, normal()},
                        {.mask = Dims{254, 254, 254}, .weights = Dims{254, 254, 254}})
                      .extra_row());
  table.push_back(reduction({"sum", f64, {two_to(26)}, {}, {}, normal()}).extra_row());
}

}  // namespace

Case exact(const Call& call, const ExactTerms& terms) {
  Case c(call);
  c.axes = call.axes();
  Roles roles;
  const auto add = [&](const char* name, DType type, const Dims& shape, const Values& values) {
    roles.add(c.inputs, name, {type, shape, shape == call.shape ? call.layout : Layout{}, values});
  };
  add("a", call.dtype, call.shape, call.values);
  if (call.op == "exact_dot") add("b", call.dtype, call.shape, call.values);
  if (terms.cancelling) {
    c.tag("cancelling");
    for (Operand& input : c.inputs) {
      const Bits sign = &input == c.inputs.data() ? detail::format_of(call.dtype).sign : 0;
      input.edit = [sign](const Tensor& tensor) { cancel(tensor, sign); };
    }
  }
  if (terms.mask) add("mask", DType::boolean, *terms.mask, uniform(0, 2));
  if (terms.weights) add("weights", call.dtype, *terms.weights, call.values);
  c.tag(terms.mask ? "mask_" + spell(*terms.mask) : "");
  c.tag(terms.weights ? "weights_" + spell(*terms.weights) : "");
  c.tag(terms.keepdims ? "keepdims" : "");
  c.outputs = reduction({"sum", call.dtype, call.shape, call.axis, {}, {}, call.out},
                        {.keepdims = terms.keepdims})
                  .outputs;

  c.run = [roles, axis = call.axis, keepdims = terms.keepdims](Executor exec, const Tensors& in,
                                                               const Tensors& out) {
    const ExactSumOptions options{axis, keepdims, roles.find(in, "mask"),
                                  roles.find(in, "weights")};
    if (const auto b = roles.find(in, "b")) return exact_dot(exec, in[0], *b, out[0], options);
    exact_sum(exec, in[0], out[0], options);
  };
  c.reference = [roles, axes = c.axes](const Tensors& in, std::vector<Answer>& out) {
    exact_reference({in[0], roles.find(in, "b"), roles.find(in, "mask"), roles.find(in, "weights")},
                    axes, out[0]);
  };
  return c;
}

Family exact_family() {
  return {.operators = {"exact_sum", "exact_dot"},
          .plain = [](const Call& call, std::int64_t) { return exact(call); },
          .parts = {add_cases, add_benchmarks}};
}

}  // namespace ulpzero::conformance
