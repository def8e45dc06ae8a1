// The formulas of ops/elementwise/logic.hpp.
#include <ulpzero/ops/elementwise/logic.hpp>

#include <cmath>

#include <ulpzero/tests/conformance/elementwise/operator.hpp>

namespace ulpzero::conformance {
namespace {

using Int = std::int64_t;

void run_where(Executor exec, const Arguments& x, const Tensor& out) {
  where(exec, *x[0]->tensor(), *x[1], *x[2], out);
}

}  // namespace

void add_logic(Operators& all) {
  const auto test = [&](const char* name, auto function, auto formula) {
    all.emplace_back(name, function).numbers(formula).and_bool().gives_bool();
  };
  test("equal", equal, [](auto x, auto y) { return x == y; });
  test("not_equal", not_equal, [](auto x, auto y) { return x != y; });
  test("less", less, [](auto x, auto y) { return x < y; });
  test("less_equal", less_equal, [](auto x, auto y) { return x <= y; });
  test("greater", greater, [](auto x, auto y) { return x > y; });
  test("greater_equal", greater_equal, [](auto x, auto y) { return x >= y; });
  test("isnan", isnan, [](auto x) { return std::isnan(x); });
  test("isinf", isinf, [](auto x) { return std::isinf(x); });
  test("isfinite", isfinite, [](auto x) { return std::isfinite(x); });
  all.emplace_back("signbit", signbit).floats([](auto x) { return std::signbit(x); }).gives_bool();

  const auto both = [](Int x, Int y) { return x & y; };
  const auto either = [](Int x, Int y) { return x | y; };
  const auto one = [](Int x, Int y) { return x ^ y; };
  const auto inverse = [](Int x) { return ~x; };
  all.emplace_back("logical_and", logical_and).integers(both).only_bool();
  all.emplace_back("logical_or", logical_or).integers(either).only_bool();
  all.emplace_back("logical_xor", logical_xor).integers(one).only_bool();
  all.emplace_back("logical_not", logical_not).integers(inverse).only_bool();
  all.emplace_back("bitwise_and", bitwise_and).integers(both).and_bool();
  all.emplace_back("bitwise_or", bitwise_or).integers(either).and_bool();
  all.emplace_back("bitwise_xor", bitwise_xor).integers(one).and_bool();
  all.emplace_back("bitwise_invert", bitwise_invert).integers(inverse).and_bool();
  all.emplace_back("bitwise_left_shift", bitwise_left_shift)
      .integers([](Int x, Int count) { return Bits(count) < 64 ? Bits(x) << count : 0; })
      .on_integers(normal(), uniform(-2, 67));
  all.emplace_back("bitwise_right_shift", bitwise_right_shift)
      .integers([](Int x, Int count) { return x >> (Bits(count) < 64 ? count : 63); })
      .on_integers(normal(), uniform(-2, 67));

  Operator& choice = all.emplace_back("where", 3, run_where);
  choice.on_bits([](DType, Bits condition, Bits x, Bits y) { return condition != 0 ? x : y; });
  choice.and_bool().takes_integers = true;
}

}  // namespace ulpzero::conformance
