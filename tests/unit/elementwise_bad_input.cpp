// Wrong calls of the elementwise, movement and random operators.
#include <limits>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/elementwise/arithmetic.hpp>
#include <ulpzero/ops/elementwise/logic.hpp>
#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>
#include <ulpzero/tests/conformance/movement/movement.hpp>
#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

Call of(const char* op, DType type = f32) { return {op, type, {6, 5}}; }

const std::vector<Case>& sound_cases() {
  static const std::vector<Case> cases = each_mapping({6, 5});
  return cases;
}

TEST_SUITE("bad input to elementwise operators" * doctest::skip(!is_built(f32) || !is_built(i32))) {
  TEST_CASE("an output of the wrong shape or type") {
    for (const Case& c : sound_cases()) {
      if (c.inputs.empty()) continue;
      check_edit_refused(c, ErrorKind::value, {"out", "(1, "},
                         [](Tensors&, Tensor& out) { out.shape[0] = 1; });
      if (c.op == "astype") continue;
      check_edit_refused(c, ErrorKind::type, {"out", "uint8"},
                         [](Tensors&, Tensor& out) { out.dtype = DType::uint8; });
    }
  }

  TEST_CASE("an output larger than the inputs broadcast to") {
    check_edit_refused(elementwise(of("add")), ErrorKind::value, {"(6, 5)", "(1, 5)"},
                       [](Tensors& in, Tensor&) { in[0].shape[0] = in[1].shape[0] = 1; });
  }

  TEST_CASE("shapes that do not broadcast, and mixed types") {
    for (const Case& c : sound_cases()) {
      if (c.inputs.size() < 2) continue;
      check_edit_refused(c, ErrorKind::value, {"(6, 3)", "(6, 5)"},
                         [](Tensors& in, Tensor&) { in.back().shape[1] = 3; });
      if (c.dtype == DType::boolean) continue;
      check_edit_refused(c, ErrorKind::type, {"float32", "int32"}, [](Tensors& in, Tensor&) {
        in.back().dtype = in.back().dtype == f32 ? i32 : f32;
      });
    }
    check_edit_refused(elementwise(of("where")), ErrorKind::type, {"condition", "uint8", "bool"},
                       [](Tensors& in, Tensor&) { in[0].dtype = DType::uint8; });
  }

  TEST_CASE("a type that the operator does not take") {
    for (const Operator& op : elementwise_operators()) {
      for (const DType type : all_dtypes) {
        if (op.takes(type) && is_built(type)) continue;
        const Case c = elementwise(op, {op.name, type, {6, 5}});
        check_throws(op.name, ErrorKind::type, {std::string(name_of(type))},
                     [&] { (void)c.plan(Executor::host()); });
      }
    }
  }

  TEST_CASE("an output that overlaps itself or part of an input") {
    for (const Case& c : sound_cases()) {
      check_edit_refused(c, ErrorKind::value, {"overlap"},
                         [](Tensors&, Tensor& out) { out.strides[0] = 0; });
      for (std::size_t i = 0; i < c.inputs.size(); ++i) {
        check_edit_refused(c, ErrorKind::value, {"overlap"}, [i](Tensors& in, Tensor& out) {
          in[i].data = static_cast<char*>(out.data) + 8;
        });
      }
    }
  }

  TEST_CASE("an input that is the output, but flipped, transposed or broadcast") {
    const Case c = elementwise({"add", f32, {6, 6}});
    const auto refuse = [&](const auto& view) {
      check_edit_refused(c, ErrorKind::value, {"overlap", "x2"},
                         [&](Tensors& in, Tensor& out) { in[1] = view(out); });
    };
    refuse([](const Tensor& out) { return flip(out, 1); });
    refuse([](const Tensor& out) { return permute_dims(out, {1, 0}); });
    refuse([](const Tensor& out) { return slice(out, 0, {0, 1}); });
  }

  TEST_CASE("a malformed descriptor") {
    for (const Case& c : sound_cases()) {
      for (std::size_t i = 0; i <= c.inputs.size(); ++i) {
        const auto refuse = [&](const std::string& word, const auto& spoil) {
          check_edit_refused(c, ErrorKind::value, {word},
                             [&](Tensors& in, Tensor& out) { spoil(i < in.size() ? in[i] : out); });
        };
        refuse("-5)", [](Tensor& tensor) { tensor.shape[1] = -5; });
        refuse("strides (5)", [](Tensor& tensor) { tensor.strides = {5}; });
        refuse("null", [](Tensor& tensor) { tensor.data = nullptr; });
        refuse("overflow", [](Tensor& tensor) { tensor.strides[0] = two_to(62); });
      }
    }
  }

  TEST_CASE("a scalar that the type cannot hold") {
    const Case sum = elementwise(of("add", i32));
    const auto refuse = [&](ErrorKind kind, const Words& words, const Scalar& scalar) {
      check_refused(sum, kind, words, [&](Executor exec, const Tensors& in, const Tensor& out) {
        add(exec, in[0], scalar, out);
      });
    };
    refuse(ErrorKind::value, {"x2", "2147483648", "int32"}, two_to(31));
    refuse(ErrorKind::value, {"x2", "-2147483649", "int32"}, -two_to(31) - 1);
    refuse(ErrorKind::type, {"x2", "1.5", "int32"}, 1.5);
    check_throws("Scalar", ErrorKind::value, {"int64"}, [] { (void)Scalar(~std::uint64_t{0}); });

    const Dims shape{6, 5};
    check_options_refused(elementwise(of("clip", i32)), {"max", "2147483648"},
                          elementwise(of("clip", i32), {{}, {}, {.scalar = 0x1p31}}));
    check_options_refused(filling(i32, shape, 1), {"value", "2147483648"},
                          filling(i32, shape, 0x1p31));
    check_options_refused(counting(i32, shape, 0, 1), {"start", "2147483648"},
                          counting(i32, shape, 0x1p31, 1));
    for (const DType type : {DType::uint8, DType::boolean}) {
      if (!is_built(type)) continue;
      check_options_refused(filling(type, shape, 1), {"-1"}, filling(type, shape, -1));
      check_options_refused(filling(type, shape, 1), {"256"}, filling(type, shape, 256));
    }
  }

  TEST_CASE("a comparison of two scalars") {
    check_refused(elementwise(of("less")), ErrorKind::type, {"scalars"},
                  [](Executor exec, const Tensors&, const Tensor& out) { less(exec, 1, 2, out); });
  }

  TEST_CASE("widths that cannot pad") {
    const Case c = padding(of("pad"), PadMode::edge, {1, 5}, {1, 5});
    const auto refuse = [&](const Words& words, const PadOptions& options) {
      check_refused(c, ErrorKind::value, words,
                    [&](Executor exec, const Tensors& in, const Tensor& out) {
                      pad(exec, in[0], out, options);
                    });
    };
    refuse({"width 5", "axis 1", "length 5"}, {{1, 5}, {1, 5}, PadMode::reflect});
    refuse({"width 6", "axis 1", "length 5"}, {{1, 4}, {1, 6}, PadMode::reflect});
    refuse({"before", "(-1, 5)"}, {{-1, 5}, {3, 5}});
    refuse({"after", "(5)", "(6, 5)"}, {{1, 5}, {5}});
    refuse({"after"}, {{1, 5}, {1, std::numeric_limits<std::int64_t>::max()}});
    refuse({"mode 9"}, {{1, 5}, {1, 5}, static_cast<PadMode>(9)});
    check_edit_refused(c, ErrorKind::value, {"axis 0", "empty"}, [](Tensors& in, Tensor& out) {
      in[0].shape[0] = 0;
      out.shape[0] = 2;
    });
  }

  TEST_CASE("parts that cannot be joined, and a triangle of a vector") {
    const Case joined = joining(of("concat"), {2});
    check_options_refused(joined, {"axis 2"}, joining({"concat", f32, {6, 5}, 2}, {2}));
    check_edit_refused(joined, ErrorKind::value, {"no parts"},
                       [](Tensors& in, Tensor&) { in.clear(); });
    check_edit_refused(joined, ErrorKind::value, {"part 1", "(10)", "(6, 5)"},
                       [](Tensors& in, Tensor&) { in[1] = {in[1].data, f32, {10}}; });
    check_edit_refused(triangle(of("tril"), 0), ErrorKind::value, {"(30)", "two axes"},
                       [](Tensors& in, Tensor& out) {
                         for (Tensor* tensor : {in.data(), &out})
                           *tensor = {tensor->data, f32, {30}};
                       });
  }

  TEST_CASE("a distribution that does not exist") {
    const auto refuse = [](const Call& call, const Words& words, const Distribution& wrong) {
      check_options_refused(drawing(call), words, drawing(call, wrong));
    };
    refuse(of("random_uniform"), {"low 2", "high 2"}, {2, 2});
    refuse(of("random_uniform"), {"low 2", "high 1"}, {2, 1});
    refuse(of("random_uniform"), {"high", "inf"}, {0, infinity});
    refuse(of("random_uniform"), {"high - low"}, {-3e38, 3e38});
    refuse(of("random_normal"), {"std", "-1"}, {0, -1});
    refuse(of("random_normal"), {"mean", "nan"}, {nan, 1});
    refuse(of("random_integers", i32), {"low", "3"}, {.low = 3, .high = 3});
    refuse(of("random_integers", i32), {"high", "int32"}, {.high = two_to(31) + 1});
    for (const char* op : {"random_bernoulli", "dropout"}) {
      for (const double p : {-0.1, 1.5, nan}) refuse(of(op), {"p is " + spell(p)}, {.p = p});
    }
  }

  TEST_CASE("a draw past the end of the stream") {
    constexpr std::uint64_t last = (std::uint64_t{1} << 63) - 30;
    for (const std::uint64_t offset : {last + 1, ~std::uint64_t{0}}) {
      check_options_refused(drawing(of("random_uniform"), {}, last), {std::to_string(offset)},
                            drawing(of("random_uniform"), {}, offset));
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
