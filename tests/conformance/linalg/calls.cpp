#include <algorithm>
#include <stdexcept>

#include <ulpzero/ops/linalg/matmul.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

Dims product_shape(const Dims& a, const Dims& b) {
  const auto from_end = [](const Dims& shape, int place) {
    return place > shape.size() ? 1 : shape[shape.size() - place];
  };
  Dims shape;
  for (int place = std::max(a.size(), b.size()); place > 2; --place)
    shape.push_back(from_end(from_end(a, place) == 1 ? b : a, place));
  if (a.size() > 1) shape.push_back(from_end(a, 2));
  if (b.size() > 1) shape.push_back(from_end(b, 1));
  return shape;
}

/// The shape is a's, and `indices` counts the columns of b.
Case plain_product(const Call& call, std::int64_t indices) {
  refuse_axis(call);
  if (call.shape.empty()) throw std::invalid_argument(call.op + " needs a shape with an axis");
  return matmul_case({.dtype = call.dtype,
                      .a = call.shape,
                      .b = {call.shape[call.shape.size() - 1], indices > 0 ? indices : 8},
                      .values = call.values,
                      .a_layout = call.layout,
                      .out_layout = call.out});
}

}  // namespace

void tag_layout(Case& c, const char* prefix, const Layout& layout) {
  if (const std::string name = name_of(layout); !name.empty()) c.tag(prefix + name);
}

Case matmul_case(const Product& p) {
  Case c = without_axis({"matmul", p.dtype, p.a, {}, {}, poison()});
  c.tag(spell(p.b));
  if (p.bias) c.tag("bias" + spell(*p.bias, "_scalar"));
  c.tag(name_of(p.values));
  if (p.b_values) c.tag("b_" + name_of(*p.b_values));
  tag_layout(c, "a_", p.a_layout);
  tag_layout(c, "b_", p.b_layout);
  tag_layout(c, "out_", p.out_layout);
  tag_layout(c, "bias_", p.bias_layout);

  c.inputs = {{p.dtype, p.a, p.a_layout, p.values},
              {p.dtype, p.b, p.b_layout, p.b_values.value_or(p.values)}};
  if (p.bias) c.inputs.push_back({p.dtype, *p.bias, p.bias_layout, p.values});
  c.outputs = {{p.dtype, product_shape(p.a, p.b), p.out_layout}};
  c.options["multiply_adds"] = static_cast<double>(c.outputs[0].descriptor().size()) *
                               static_cast<double>(p.a[p.a.size() - 1]);
  c.run = [](Executor exec, const Tensors& in, const Tensors& out) {
    MatmulOptions options;
    if (in.size() > 2) options.bias = in[2];
    matmul(exec, in[0], in[1], out[0], options);
  };
  c.reference = [](const Tensors& in, std::vector<Answer>& out) { matmul_reference(in, out[0]); };
  return c;
}

Family linalg_family() {
  return {.operators = {"matmul"},
          .plain = plain_product,
          .parts =
              {
                  add_matmul_cases,
                  add_tiled_cases,
                  add_matmul_workloads,
                  add_thin_cases,
              },
          .kind = Family::Kind::layer};
}

}  // namespace ulpzero::conformance
