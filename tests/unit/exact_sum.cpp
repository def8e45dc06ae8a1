// Exact sums against MPFR, and what the conformance cases cannot ask of them.
#include <mpfr.h>

#include <bit>
#include <cmath>
#include <random>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/exact/accumulate.hpp>
#include <ulpzero/tests/conformance/exact/exact.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

using Doubles = std::vector<double>;

/// The bits of the sum of a[i] * b[i], rounded once. There is at least one term.
Bits mpfr_dot(DType type, const Doubles& a, const Doubles& b) {
  MPFR_DECL_INIT(sum, 4400);
  MPFR_DECL_INIT(term, 106);
  mpfr_set_zero(sum, -1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    mpfr_set_d(term, a[i], MPFR_RNDN);
    mpfr_mul_d(term, term, b[i], MPFR_RNDN);
    RC_ASSERT(mpfr_add(sum, sum, term, MPFR_RNDN) == 0);
  }
  return encode(type, type == f32 ? mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN));
}

/// Elements from a drawn range of binades, with many or few bits, and perhaps special ones.
std::vector<Bits> draw_elements(DType type, std::size_t count) {
  const int fraction = type == f32 ? 23 : 52;
  const int top = type == f32 ? 254 : 2046;
  const int low = draw_from(std::array{0, top / 4, top / 2, top - 3, draw(0, top)});
  const auto width = static_cast<Bits>(std::min(draw_from(std::array{0, 3, 110, top}), top - low));
  const int bits = draw_from(std::array{0, 2, fraction});
  const bool special = draw(0, 7) == 7;
  const detail::Format format = detail::format_of(type);

  std::mt19937_64 random(static_cast<Bits>(draw(0, 1 << 30)));
  std::vector<Bits> elements(count);
  for (Bits& element : elements) {
    element = (static_cast<Bits>(low) + random() % (width + 1)) << fraction;
    element |= (random() % (Bits{1} << bits)) << (fraction - bits);
    if (special && random() % count < 2) {
      element = std::array<Bits, 4>{0, 0, format.infinity, format.nan + 1}.at(random() % 4);
    }
    element |= random() & format.sign;
  }
  return elements;
}

Operand holding(DType type, const std::vector<Bits>& bits) {
  return {type, {std::ssize(bits)}, {}, constant(0), [bits](const Tensor& tensor) {
            for (std::int64_t i = 0; const Bits each : bits) Elements(tensor).store(i++, each);
          }};
}

void assert_matches_mpfr(DType type) {
  const auto count = static_cast<std::size_t>(draw(1, draw_from(std::array{4, 1500})));
  const bool dot = draw(0, 1) == 1;
  std::vector<Bits> a = draw_elements(type, count);
  std::vector<Bits> b = dot ? draw_elements(type, count) : std::vector(count, encode(type, 1));
  // If their count is even, all but a few of the terms come back with the other sign.
  for (auto i = static_cast<std::size_t>(draw(0, 3)); count % 2 == 0 && i < count; ++i) {
    a.push_back(a[i] ^ detail::format_of(type).sign);
    b.push_back(b[i]);
  }
  Doubles x;
  Doubles y;
  ExactAccumulator parts[3];
  for (std::size_t i = 0; i < a.size(); ++i) {
    x.push_back(decode<double>(type, a[i]));
    y.push_back(decode<double>(type, b[i]));
    if (dot) {
      parts[i % 3].add_product(x[i], y[i]);
    } else {
      parts[i % 3] += x[i];
    }
  }
  const Bits expected = mpfr_dot(type, x, y);
  const ExactAccumulator& all = (parts[2] += parts[0]) += parts[1];
  RC_ASSERT(expected == (type == f32 ? std::bit_cast<std::uint32_t>(all.round<float>())
                                     : std::bit_cast<Bits>(all.round())));

  for (const Executor exec : executors()) {
    const Buffer left(exec, holding(type, a));
    const Buffer right(exec, holding(type, b));
    const Buffer out(exec, {type, {}});
    if (dot) {
      exact_dot(exec, left.tensor(), right.tensor(), out.tensor());
    } else {
      exact_sum(exec, left.tensor(), out.tensor());
    }
    RC_ASSERT(out.at(0) == expected);
  }
}

TEST_SUITE("exact sums" * needs_float32) {
  TEST_CASE("the accumulator and the operators match MPFR") {
    for (const DType type : {f32, DType::float64}) {
      if (is_built(type)) check_property([type] { assert_matches_mpfr(type); });
    }
  }

  TEST_CASE("the least product breaks a tie") {
    for (const double least : {-0x1p-1074, 0.0, 0x1p-1074}) {
      ExactAccumulator sum;
      sum += 0x1p1023;
      sum += 0x1p970;
      sum.add_product(least, 0x1p-1074);
      CHECK(sum.round() == (least > 0 ? 0x1.0000000000001p1023 : 0x1p1023));
    }
  }

  TEST_CASE("digits carry before they overflow") {
    constexpr double full = 0x1.fffffffffffffp51;
    ExactAccumulator sum;
    for (int i = 0; i < 1 << 24; ++i) sum += -full;
    CHECK(sum.round() == -full * 0x1p24);
    for (int i = 0; i < 38; ++i) sum += ExactAccumulator(sum);
    CHECK(sum.round() == -full * 0x1p62);
  }

  TEST_CASE("the accumulators of the parts join to the whole") {
    constexpr std::int64_t words = ExactAccumulator::words;
    for (const Executor exec : executors()) {
      const Buffer x(exec, {f32, {3, 2000}, {}, varied()});
      const Buffer whole(exec, {f32, {}});
      const Buffer rows(exec, {DType::int64, {3, words}});
      exact_dot(exec, x.tensor(), x.tensor(), whole.tensor());
      exact_accumulate(exec, x.tensor(), x.tensor(), rows.tensor(), {.axis = 1});
      ExactAccumulator sums[3];
      copy_bytes(exec, sums, rows.tensor().data, sizeof(sums));
      fence(exec);
      CHECK(encode(f32, ((sums[0] += sums[1]) += sums[2]).round<float>()) == whole.at(0));

      const Buffer strided(exec, {DType::int64, {3, words}, {.left = true}});
      check_throws("exact_accumulate", ErrorKind::value, {"strides (1, 3)"},
                   [&] { exact_accumulate(exec, x.tensor(), {}, strided.tensor(), {.axis = 1}); });
    }
  }

  TEST_CASE("a mask or weights that do not fit") {
    const Case c = exact({"exact_sum", f32, {6, 5}, 1}, {.mask = Dims{6, 5}, .weights = Dims{5}});
    check_edit_refused(c, ErrorKind::type, {"mask", "uint8"},
                       [](Tensors& in, Tensor&) { in[1].dtype = DType::uint8; });
    check_edit_refused(c, ErrorKind::value, {"weights", "(4", "(6, 5)"},
                       [](Tensors& in, Tensor&) { in[2].shape[0] = 4; });
    check_edit_refused(c, ErrorKind::value, {"weights", "overlaps"},
                       [](Tensors& in, Tensor& out) { in[2].data = out.data; });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
