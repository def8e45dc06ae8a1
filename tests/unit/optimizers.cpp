// What the optimizers promise beyond their conformance cases.
#include <limits>

#include <ulpzero/tests/conformance/optimizer/optimizer.hpp>
#include <ulpzero/tests/unit/derivatives.hpp>
#include <ulpzero/tests/unit/spoiled.hpp>

namespace ulpzero::conformance {
namespace {

using Limits = std::numeric_limits<double>;
const Call sgd{"sgd_step", f32, {6, 5}};
const Call adamw{"adamw_step", f32, {6, 5}};

/// Where 20 steps down p^4 / 4 lead from 1.5. `step` gets its number, and p's gradient, p and
/// state.
double descend(const std::function<void(int, const Tensors&)>& step) {
  Arena make;
  const Tensors t{make({}), make({}, constant(1.5)), make({}, constant(0)), make({}, constant(0))};
  const double& p = elements_of(t[1])[0];
  for (int number = 1; number <= 20; ++number) {
    elements_of(t[0])[0] = p * p * p;
    step(number, t);
  }
  return p;
}

TEST_SUITE("optimizers" * needs_float32) {
  TEST_CASE("they end where PyTorch's do" * doctest::skip(!is_built(DType::float64))) {
    const auto by_sgd = [](SgdOptions options) {
      return descend([&](int number, const Tensors& t) {
        options.momentum_buffer = t[2];
        options.first_step = number == 1;
        sgd_step(Executor::host(), t[0], t[1], options);
      });
    };
    const auto near = [](double value) { return doctest::Approx(value).epsilon(1e-13); };
    CHECK(by_sgd({0.1, 0.9, 0.3, 0.05}) == near(0.4862163667439265));
    CHECK(by_sgd({0.1, 0.9, 0, 0.05, true}) == near(0.06593312448611943));
    CHECK(descend([](int number, const Tensors& t) {
            adamw_step(Executor::host(), t[0], t[1], t[2], t[3],
                       {.step = number, .lr = 0.1, .eps = 1e-3});
          }) == near(0.17897634025204914));
  }

  TEST_CASE("without momentum the buffer is left alone") {
    for (const Executor exec : executors()) {
      const Instance instance(exec, sgd_case(sgd, {.momentum = 0.9}));
      const Tensors& out = instance.output_tensors();
      const auto before = values_of<float>(instance.outputs()[1]);
      sgd_step(exec, instance.input_tensors()[0], out[0],
               {.momentum_buffer = out[1], .first_step = true});
      CHECK(values_of<float>(instance.outputs()[1]) == before);
    }
  }

  TEST_CASE("wrong tensors are refused") {
    for (const Call& call : {sgd, adamw}) {
      check_types_and_shapes_refused(plain_case(call, 0));
      check_overlaps_refused(plain_case(call, 0));
    }
    check_spoiled(plain_case(sgd, 0), ErrorKind::value, {"momentum is 0.9", "momentum_buffer"},
                  [](Executor, Tensors&, Tensors& out) { out.pop_back(); });
  }

  TEST_CASE("wrong options are refused") {
    const auto refused = [](const Case& wrong, const Words& words) {
      const Case sound = plain_case({wrong.op, f32, sgd.shape}, 0);
      for (const Executor exec : executors()) {
        const Instance instance(exec, sound);
        const std::string untouched = instance.digest();
        check_throws(wrong.op, ErrorKind::value, words,
                     [&] { wrong.run(exec, instance.input_tensors(), instance.output_tensors()); });
        CHECK(instance.digest() == untouched);
      }
    };
    for (const double bad : {-0.5, Limits::infinity(), Limits::quiet_NaN()}) {
      refused(sgd_case(sgd, {.lr = bad}), {"lr is"});
      refused(sgd_case(sgd, {.momentum = bad}), {"momentum is"});
      refused(sgd_case(sgd, {.dampening = bad}), {"dampening is"});
      refused(sgd_case(sgd, {.weight_decay = bad}), {"weight_decay is"});
      refused(adamw_case(adamw, {.step = 1, .eps = bad}), {"eps is"});
      refused(adamw_case(adamw, {.step = 1, .beta1 = bad}), {"beta1 is"});
    }
    refused(sgd_case(sgd, {.nesterov = true}), {"nesterov"});
    refused(sgd_case(sgd, {.momentum = 0.9, .dampening = 0.1, .nesterov = true}),
            {"nesterov", "0.1"});
    refused(adamw_case(adamw, {.step = 1, .beta2 = 1}), {"beta2 is 1"});
    refused(adamw_case(adamw, {}), {"step is 0"});
  }
}

}  // namespace
}  // namespace ulpzero::conformance
