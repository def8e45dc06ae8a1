// What top_k refuses, and what holds for every length and k.
#include <ulpzero/ops/order/top_k.hpp>

#include <ulpzero/core/views.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/conformance/selection/selection.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

Case sound() { return top_k_case({"top_k", f32, {3, 10}}, {4}); }

/// Has `wrong` make a bad call from x, and sound values and indices.
void check_call_refused(ErrorKind kind, const Words& words,
                        const std::function<void(Executor, Tensor, Tensor, Tensor)>& wrong) {
  const Case c = sound();
  check_refused(c, kind, words, [&](Executor exec, const Tensors& in, const Tensor& values) {
    const Buffer indices(exec, c.outputs[1]);
    wrong(exec, in[0], values, indices.tensor());
  });
}

TEST_SUITE("top_k" * needs_float32) {
  TEST_CASE("k outside the axis is refused") {
    for (const std::int64_t k : {std::int64_t{-1}, std::int64_t{11}, INT64_MIN, INT64_MAX}) {
      check_call_refused(ErrorKind::value, {"k is " + std::to_string(k), "10", "axis 1"},
                         [&](Executor exec, const Tensor& x, const Tensor& values,
                             const Tensor& indices) { top_k(exec, x, k, values, indices); });
    }
  }

  TEST_CASE("wrong axes, shapes, types and overlaps are refused") {
    const auto check_edit = [](ErrorKind kind, const Words& words, const auto& edit) {
      check_call_refused(kind, words, [&](Executor exec, Tensor x, Tensor values, Tensor indices) {
        edit(x, values, indices);
        top_k(exec, x, 4, values, indices);
      });
    };
    check_edit(ErrorKind::value, {"axis -1", "rank 0"},
               [](Tensor& x, Tensor&, Tensor&) { x.shape = x.strides = {}; });
    check_edit(ErrorKind::value, {"values", "(3, 3)", "(3, 4)"},
               [](Tensor&, Tensor& values, Tensor&) { values.shape[1] = 3; });
    check_edit(ErrorKind::value, {"indices", "(2, 4)"},
               [](Tensor&, Tensor&, Tensor& indices) { indices.shape[0] = 2; });
    check_edit(ErrorKind::type, {"values", "int32", "float32"},
               [](Tensor&, Tensor& values, Tensor&) { values.dtype = DType::int32; });
    check_edit(ErrorKind::type, {"indices", "float64"},
               [](Tensor&, Tensor&, Tensor& indices) { indices.dtype = DType::float64; });
    check_edit(ErrorKind::value, {"values", "overlaps x"},
               [](Tensor& x, Tensor& values, Tensor&) { values = slice(x, 1, {.stop = 4}); });
    check_edit(ErrorKind::value, {"indices", "overlaps values"},
               [](Tensor&, Tensor& values, Tensor& indices) {
                 indices = values;
                 indices.dtype = DType::int32;
               });
    check_edit(ErrorKind::type, {"indices is int32", "2147483649"},
               [](Tensor& x, Tensor&, Tensor& indices) {
                 x.shape[1] = two_to(31) + 1;
                 x.strides[1] = 0;
                 indices.dtype = DType::int32;
               });
  }

  TEST_CASE("every k of many lengths gives the start of the stable sort") {
    for (const std::int64_t length : {2, 5, 13, 24, 47, 100, 257}) {
      for (std::int64_t k = 0; k <= length; ++k) {
        const Values values = k % 3 == 0 ? special(3) : uniform(-4, 4);
        const Case c = top_k_case({"top_k", f32, {3, length}, {}, {}, values}, {k, k % 2 == 0});
        const Outcome outcome = check(c, {.digests = nullptr});
        CHECK_MESSAGE(outcome.status == Status::passed, c.name, ": ", outcome.reason);
      }
    }
  }

  TEST_CASE("a large k of columns is selected from a dense copy") {
    const Case c = top_k_case({"top_k", f32, {9, 300, 200}, 1, {.flip = {1}}, special(3)}, {20});
    for (const Executor exec : executors())
      CHECK(c.plan(exec).launches.front().label == "ulpzero::top_k::elements");
    const Outcome outcome = check(c, {.digests = nullptr});
    CHECK_MESSAGE(outcome.status == Status::passed, outcome.reason);
  }

  TEST_CASE("a small k of a long row takes less scratch than a tenth of it") {
    for (const Dims& shape : {Dims{256, 128256}, Dims{two_to(26)}, Dims{3, two_to(34)}}) {
      for (const std::int64_t k : {1, 50, 1000}) {
        const Case c = top_k_case({"top_k", f32, shape}, {k});
        CAPTURE(c.name);
        for (const Executor exec : executors()) {
          CHECK(c.plan(exec).scratch_bytes <= c.inputs[0].bytes() / 10);
        }
      }
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
