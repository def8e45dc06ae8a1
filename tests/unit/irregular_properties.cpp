// Random calls of the operators that sort, select, scatter or work on segments, each in a random
// layout and under random limits, against its reference.
#include <ulpzero/tests/unit/anywhere.hpp>

namespace ulpzero::conformance {
namespace {

/// Of up to about 30,000 elements, with indices anywhere in their axis.
Case draw_case() {
  Dims shape;
  for (int axis = draw(2, 3), bits = 15; axis > 0; --axis) {
    const int used = draw(0, bits);
    shape.push_back(draw((1 << used) / 2 + 1, 1 << used));
    bits -= used;
  }
  std::swap(shape[shape.size() - 1], shape[draw(0, shape.size() - 1)]);
  const Values values = draw_from(std::array{varied(), special(9), uniform(-3, 4)});
  const std::int64_t longest = *std::max_element(shape.begin(), shape.end());
  const int count = draw(1, static_cast<int>(std::min<std::int64_t>(2 * longest, 300)));
  Case c = draw_from(each_irregular(shape, count, values));
  if (c.op == "random_categorical") c.inputs[0].values = varied();  // No row of zeros.
  if (c.options.contains("length")) {
    const auto length = std::get<std::int64_t>(c.options["length"]);
    c.inputs[1].values = uniform(-length, length);
  }
  return c;
}

TEST_CASE("irregular operators match their references in any layout and limits" * needs_float32) {
  check_property([] {
    const Case c = draw_case();
    RC_PRE(c.built());
    assert_passes_anywhere(c);
  });
}

}  // namespace
}  // namespace ulpzero::conformance
