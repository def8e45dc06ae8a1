#include <map>

#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

void run(const std::string& op, Executor exec, const Draw& draw, const Distribution& d,
         const Tensors& in, const Tensor& out) {
  if (op == "random_uniform") return random_uniform(exec, draw, out, {d.first, d.second});
  if (op == "random_normal") return random_normal(exec, draw, out, {d.first, d.second});
  if (op == "random_integers") return random_integers(exec, draw, out, {d.low, d.high});
  if (op == "random_bernoulli") return random_bernoulli(exec, draw, out, {d.p});
  dropout(exec, draw, in[0], out, {d.p});
}

void describe(Case& c, const Distribution& d) {
  if (c.op == "random_uniform") {
    c.tag(spell(d.first) + "_to_" + spell(d.second));
  } else if (c.op == "random_normal") {
    c.tag("mean" + spell(d.first) + "_std" + spell(d.second));
  } else if (c.op == "random_integers") {
    c.tag(std::to_string(d.low) + "_to_" + std::to_string(d.high));
    c.options = {{"low", d.low}, {"high", d.high}};
  } else {
    c.tag("p" + spell(d.p));
    c.options = {{"p", d.p}};
  }
}

}  // namespace

Case drawing(const Call& call, const Distribution& distribution, std::uint64_t offset) {
  static const std::map<std::string, ElementFormula> formulas{
      {"random_uniform", uniform_element},
      {"random_normal", normal_element},
      {"random_integers", integer_element},
      {"random_bernoulli", bernoulli_element},
      {"dropout", dropout_element}};
  refuse_axis(call);
  const bool has_input = call.op == "dropout";
  Case c =
      has_input ? like_its_input(call) : without_input(call.op, call.dtype, call.shape, call.out);
  describe(c, distribution);
  if (offset != 0) c.tag("from" + std::to_string(offset));
  c.may_equal_poison = distribution.low < 0 || distribution.high > 0xA5;

  const Draw draw{usual_draw.seed, usual_draw.stream, offset};
  c.run = [op = call.op, draw, distribution](Executor exec, const Tensors& in, const Tensors& out) {
    run(op, exec, draw, distribution, in, out[0]);
  };
  const auto element = [formula = formulas.at(call.op), type = call.dtype, distribution, offset](
                           std::int64_t i, Bits x) {
    return formula(type, distribution, offset + static_cast<std::uint64_t>(i), x);
  };
  c.reference = [=](const Tensors& in, std::vector<Answer>& out) {
    const Elements x(has_input ? in[0] : Tensor());
    for_each_position(
        out[0], [&](std::int64_t i) { out[0].set_bits(i, element(i, has_input ? x.load(i) : 0)); });
  };
  if (c.tier() == Tier::huge) {
    // The input of a huge dropout is a constant.
    c.spot = [element, x = encode(call.dtype, call.values.a)](std::int64_t i) {
      return element(i, x);
    };
  }
  return c;
}

Family random_family() {
  return {.operators = {"random_uniform", "random_normal", "random_integers", "random_bernoulli",
                        "dropout"},
          .plain = [](const Call& call, std::int64_t) { return drawing(call); },
          .parts = {add_random_cases, add_random_workloads},
          .kind = Family::Kind::mapping};
}

}  // namespace ulpzero::conformance
