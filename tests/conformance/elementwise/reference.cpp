// Applies an operator's formula to each element.
#include <ulpzero/tests/conformance/reference.hpp>

#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>

namespace ulpzero::conformance {
namespace {

using Triple = std::array<Bits, 3>;

template <class C>
C evaluate(Formula<C> formula, DType type, const Triple& x) {
  return formula(decode<C>(type, x[0]), decode<C>(type, x[1]), decode<C>(type, x[2]));
}

template <class C>
void set_floating(const Operator& op, const FloatingRule<C, Wide<C>>& rule, DType type,
                  const Triple& x, std::int64_t position, Answer& answer) {
  const C value = evaluate(rule.value, type, x);
  if (op.predicate) return answer.set_bits(position, value != 0 ? 1 : 0);
  if (rule.precise == nullptr) return answer.set_bits(position, encode(type, value));

  const Wide<C> precise = evaluate(rule.precise, type, x);
  const Wide<C> scale = rule.scale != nullptr ? std::abs(evaluate(rule.scale, type, x)) : 0;
  const Wide<C> magnitude = std::max(std::abs(precise), scale);
  answer.set(position, Result<C>{value, precise, error_of<C>(2 * op.ulps, magnitude, op.ulps)});
  // No bound applies to the special values, which must be those of the C library.
  const bool same = value == precise && std::signbit(value) == std::signbit(precise);
  const bool special = scale == 0 && (std::isinf(precise) || precise == 0);
  if (std::isnan(precise) ? !std::isnan(value) : special && !same) {
    answer.note_inaccuracy(value, precise, 0);
  }
}

}  // namespace

void elementwise_reference(const Operator& op, DType type, const Tensors& operands,
                           Answer& answer) {
  const std::vector<Elements> inputs(operands.begin(), operands.end());
  for_each_position(answer, [&](std::int64_t position) {
    Triple x{};
    for (std::size_t i = 0; i < inputs.size(); ++i) x.at(i) = inputs[i].load(position);
    if (op.stored != nullptr) {
      answer.set_bits(position, op.stored(type, x[0], x[1], x[2]));
    } else if (!is_floating(type)) {
      const auto result = static_cast<Bits>(evaluate(op.integer, type, x));
      answer.set_bits(position, type == DType::boolean ? result & 1 : result);
    } else if (type == DType::float64) {
      set_floating(op, op.twice, type, x, position, answer);
    } else {
      set_floating(op, op.single, type, x, position, answer);
    }
  });
}

}  // namespace ulpzero::conformance
