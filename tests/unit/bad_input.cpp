// A wrong call throws an error that names the operator and the values, leaves the output as it was,
// and does not spoil the next call.
#include <limits>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/tests/conformance/index/index.hpp>
#include <ulpzero/tests/conformance/reduce/reduce.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

std::vector<Case> sound_cases() { return each_operator({6, 5}, 1, 5); }

TEST_SUITE("bad input" * needs_float32) {
  TEST_CASE("an output of the wrong shape") {
    for (const Case& c : sound_cases()) {
      check_edit_refused(c, ErrorKind::value, {"(4", "(6"},
                         [](Tensors&, Tensor& out) { out.shape[0] = 4; });
    }
  }

  TEST_CASE("an output of the wrong type") {
    for (const Case& c : sound_cases()) {
      check_edit_refused(c, ErrorKind::type, {"uint8"},
                         [](Tensors&, Tensor& out) { out.dtype = DType::uint8; });
    }
  }

  TEST_CASE("an input of a type that the operator does not take") {
    for (const Case& c : sound_cases()) {
      const bool takes_integers = c.op == "take" || c.op.starts_with("cumulative_") ||
                                  (!c.op.ends_with("softmax") && !c.op.ends_with("gradient") &&
                                   !c.op.starts_with("exact_") && reduces(c.op, DType::int32));
      if (takes_integers) continue;
      check_edit_refused(c, ErrorKind::type, {"int32"}, [](Tensors& in, Tensor& out) {
        in.front().dtype = out.dtype = DType::int32;
      });
    }
  }

  TEST_CASE("a second input of the wrong type or shape") {
    for (const Case& c : sound_cases()) {
      if (c.inputs.size() < 2) continue;
      check_edit_refused(c, ErrorKind::type, {"float16"},
                         [](Tensors& in, Tensor&) { in[1].dtype = DType::float16; });
      check_edit_refused(c, ErrorKind::value, {"3", "(6, 5)"},
                         [](Tensors& in, Tensor&) { in[1].shape[0] = 3; });
    }
  }

  TEST_CASE("an axis that is out of range or repeated") {
    for (const Case& c : sound_cases()) {
      for (const int axis : {2, -3, std::numeric_limits<int>::min()}) {
        check_options_refused(c, {"axis " + std::to_string(axis)},
                              plain_case({c.op, f32, {6, 5}, axis}, 5));
      }
    }
    check_options_refused(reduction({"sum", f32, {6, 5}, 1}), {"repeated", "(1, -1)"},
                          reduction({"sum", f32, {6, 5}, {1, -1}}));
  }

  TEST_CASE("an option that is no number") {
    using Limits = std::numeric_limits<double>;
    const Call variance{"var", f32, {6, 5}, 1};
    check_options_refused(reduction(variance), {"correction", "inf"},
                          reduction(variance, {.parameter = Limits::infinity()}));
    const Call norm{"vector_norm", f32, {6, 5}, 1};
    check_options_refused(reduction(norm), {"ord", "NaN"},
                          reduction(norm, {.parameter = Limits::quiet_NaN()}));
  }

  TEST_CASE("the extreme of nothing") {
    for (const std::string op : {"min", "max", "argmin", "argmax"}) {
      check_edit_refused(reduction({op, f32, {6, 5}, 1}), ErrorKind::value, {"(6, 0)", "empty"},
                         [](Tensors& in, Tensor&) { in[0].shape[1] = 0; });
    }
  }

  TEST_CASE("a malformed descriptor") {
    for (const Case& c : sound_cases()) {
      check_edit_refused(c, ErrorKind::value, {"(6, -5)"},
                         [](Tensors& in, Tensor&) { in[0].shape[1] = -5; });
      check_edit_refused(c, ErrorKind::value, {"strides (5)"},
                         [](Tensors& in, Tensor&) { in[0].strides = {5}; });
      check_edit_refused(c, ErrorKind::value, {"null"},
                         [](Tensors& in, Tensor&) { in[0].data = nullptr; });
      check_edit_refused(c, ErrorKind::value, {"null"},
                         [](Tensors&, Tensor& out) { out.data = nullptr; });
      check_edit_refused(c, ErrorKind::value, {"aligned"}, [](Tensors& in, Tensor&) {
        in[0].data = static_cast<char*>(in[0].data) + 1;
      });
    }
    check_throws("Dims", ErrorKind::value, {"8"}, [] { (void)Dims{1, 2, 3, 4, 5, 6, 7, 8, 9}; });
  }

  TEST_CASE("an extent or stride that overflows") {
    const std::string big = std::to_string(two_to(62));
    for (const Case& c : sound_cases()) {
      check_edit_refused(c, ErrorKind::value, {big, "overflow"},
                         [](Tensors& in, Tensor&) { in[0].shape[1] = two_to(62); });
      check_edit_refused(c, ErrorKind::value, {big, "overflow"},
                         [](Tensors& in, Tensor&) { in[0].strides[0] = two_to(62); });
    }
  }

  TEST_CASE("an output that overlaps itself or part of an input") {
    for (const Case& c : sound_cases()) {
      check_edit_refused(c, ErrorKind::value, {"overlap"},
                         [](Tensors&, Tensor& out) { out.strides[0] = 0; });
      check_edit_refused(c, ErrorKind::value, {"overlap"}, [](Tensors& in, Tensor& out) {
        out.data = static_cast<float*>(in[0].data) + 2;
      });
    }
  }

  TEST_CASE("an index outside its axis") {
    struct Bad {
      DType type;
      double index;
    };
    for (const std::string op : {"take", "take_gradient"}) {
      for (const Bad bad : {Bad{DType::int64, 10},
                            {DType::int64, -11},
                            {DType::int64, 0x1p32},
                            {DType::int64, -0x1p63},
                            {DType::int32, 10},
                            {DType::int32, -0x1p31},
                            {DType::int32, 0x1p31 - 1}}) {
        for (const std::int64_t count : {3, 70001}) {
          const std::int64_t first = count * 2 / 3;
          const Case c = indexing({op, f32, {10, 4}, 0}, {bad.type, {count}, {}, uniform(-10, 10)});
          const Words words{"index " + std::to_string(static_cast<std::int64_t>(bad.index)) + " ",
                            "position " + std::to_string(first) + " ", "length 10"};
          check_refused(c, ErrorKind::index, words,
                        [&](Executor exec, const Tensors& in, const Tensor& out) {
                          const Buffer indices(
                              exec, {bad.type, {count}, {}, window(9, bad.index, first, count)});
                          c.run(exec, {in[0], indices.tensor()}, {out});
                        });
        }
      }
    }
  }

  TEST_CASE("an index is checked even when there is nothing to move") {
    for (const std::string op : {"take", "take_gradient"}) {
      for (const Executor exec : executors()) {
        for (const Dims& shape : {Dims{10, 0}, Dims{0, 4}}) {
          const Case c = indexing({op, f32, shape, 0}, {DType::int64, {3}, {}, constant(10)});
          check_throws(op, ErrorKind::index, {"index 10", "position 0"},
                       [&] { digest_of_run(exec, c); });
        }
      }
    }
  }

  TEST_CASE("memory that the execution space cannot reach") {
    if (const std::string backend = build_info().backend; backend != "cuda" && backend != "hip")
      return;
    for (const Case& c : sound_cases()) {
      check_refused(
          c, ErrorKind::value, {"cannot reach"}, [&](Executor exec, Tensors in, const Tensor& out) {
            const Buffer elsewhere(exec.asks_for_host() ? Executor::device() : Executor::host(),
                                   c.inputs[0]);
            in[0] = elsewhere.tensor();
            c.run(exec, in, {out});
          });
    }
  }

  TEST_CASE("a failed allocation") {
    // Sorting 2^48 indices needs more scratch than any address space holds.
    const Case c =
        indexing({"take_gradient", f32, {10}, 0}, {DType::int64, {3}, {}, uniform(0, 10)});
    check_edit_refused(c, ErrorKind::memory, {"bytes"}, [](Tensors& in, Tensor&) {
      for (Tensor& tensor : in) tensor = {tensor.data, tensor.dtype, {two_to(48)}, {0}};
    });
    for (const Executor exec : executors()) {
      check_throws("allocate", ErrorKind::memory, {std::to_string(two_to(58))},
                   [&] { allocate(exec, two_to(58)); });
      CHECK(allocate(exec, 64) != nullptr);
    }
  }

  TEST_CASE("an unknown limits profile") {
    check_throws("set_limits_profile", ErrorKind::value, {"k40", "k80"},
                 [] { set_limits_profile("k40"); });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
