#include <ulpzero/tests/conformance/values.hpp>

#include <array>
#include <charconv>

#include <ulpzero/core/math/log.hpp>

namespace ulpzero::conformance {

using Kind = Values::Kind;

Values varied(double scale) { return {.kind = Kind::varied, .a = scale}; }
Values normal() { return {.kind = Kind::normal}; }
Values near_one() { return {.kind = Kind::near_one}; }
Values subnormal() { return {.kind = Kind::subnormal}; }
Values special(std::int64_t period) { return {.kind = Kind::special, .period = period}; }
Values masked(std::int64_t period) { return {.kind = Kind::masked, .period = period}; }
Values poison() { return {.kind = Kind::poison}; }
Values constant(double value) { return window(value, value, 0, 0); }

Values rare(double usual, double seldom, std::int64_t period) {
  return {.kind = Kind::rare, .a = usual, .b = seldom, .period = period};
}

Values uniform(std::int64_t low, std::int64_t high) {
  return {.kind = Kind::uniform, .start = low, .length = high - low};
}

Values zipf(std::int64_t n) { return {.kind = Kind::zipf, .a = math::log(static_cast<double>(n))}; }

Values between(double low, double high) { return {.kind = Kind::between, .a = low, .b = high}; }
Values any_bits() { return {.kind = Kind::any_bits}; }
Values near_round() { return {.kind = Kind::near_round}; }
Values edges(std::int64_t length) { return {.kind = Kind::edges, .length = length}; }
Values patterns(std::int64_t step) { return {.kind = Kind::patterns, .period = step}; }

Values steps(double first, double step, std::int64_t length, std::int64_t period) {
  return {.kind = Kind::steps, .a = first, .b = step, .length = length, .period = period};
}

Values window(double outside, double inside, std::int64_t start, std::int64_t length) {
  return {.kind = Kind::window, .a = outside, .b = inside, .start = start, .length = length};
}

std::string name_of(const Values& values) {
  const std::string period = std::to_string(values.period);
  switch (values.kind) {
    case Kind::varied: return values.a == 1 ? "varied" : "varied" + spell(values.a);
    case Kind::normal: return "normal";
    case Kind::near_one: return "near_one";
    case Kind::subnormal: return "subnormal";
    case Kind::special: return "special" + period;
    case Kind::masked: return "masked" + period;
    case Kind::rare: return spell(values.a) + "_or_" + spell(values.b);
    case Kind::uniform: return values.start < 0 ? "signed" : "uniform";
    case Kind::zipf: return "zipf";
    case Kind::steps: return "steps" + period;
    case Kind::window:
      return values.length == 0 ? "all" + spell(values.a)
                                : spell(values.b) + "_at_" + std::to_string(values.start);
    case Kind::between: return spell(values.a) + "_to_" + spell(values.b);
    case Kind::any_bits: return "any_bits";
    case Kind::near_round: return "near_round";
    case Kind::edges: return "edges";
    case Kind::patterns: return values.period == 1 ? "every_value" : "one_in_" + period;
    case Kind::poison: break;
  }
  return "poison";
}

std::string spell(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace ulpzero::conformance
