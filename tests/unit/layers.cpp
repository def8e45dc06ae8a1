// What the norms and losses promise beyond their conformance cases.
#include <limits>

#include <ulpzero/ops/loss/cross_entropy.hpp>
#include <ulpzero/ops/normalize/batch_norm.hpp>
#include <ulpzero/ops/normalize/layer_norm.hpp>
#include <ulpzero/ops/normalize/softmax.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>
#include <ulpzero/tests/conformance/normalize/norms.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/spoiled.hpp>

namespace ulpzero::conformance {
namespace {

constexpr const char* fused = "cross_entropy_with_gradient";

/// Each operator, with every tensor that it can take.
std::vector<Case> complete_cases(const Dims& shape, LossReduction reduction = LossReduction::none,
                                 DType type = f32) {
  std::vector<Case> cases;
  for (const std::string& op : norm_family().operators) {
    const bool saves = !op.ends_with("_gradient") && !op.ends_with("_inference");
    cases.push_back(norm_case({op, type, shape, 1}, {.saved = saves}));
  }
  for (const std::string& op : loss_family().operators) {
    const bool labelled = !op.starts_with("mse_");
    cases.push_back(loss_case({op, type, shape}, {.reduction = reduction,
                                                  .weight = labelled,
                                                  .smoothing = op.starts_with("cross_") ? 0.1 : 0,
                                                  .grad = op == fused}));
  }
  return cases;
}

TEST_SUITE("bad input to norms and losses" * needs_float32) {
  TEST_CASE("any tensor of the wrong type or shape") {
    for (const Case& c : complete_cases({6, 5})) check_types_and_shapes_refused(c);
  }

  TEST_CASE("an output that overlaps itself, or part of any other tensor") {
    for (const Case& c : complete_cases({6, 6})) check_overlaps_refused(c);
  }

  TEST_CASE("an option out of range") {
    const auto check_option = [](const Case& sound, const Words& words, const Case& wrong) {
      check_refused(
          sound, ErrorKind::value, words,
          [&](Executor exec, const Tensors& in, const Tensor& out) { wrong.run(exec, in, {out}); });
    };
    for (const double bad : {-0.5, std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::quiet_NaN()}) {
      for (const std::string op :
           {"layer_norm", "rms_norm", "batch_norm", "batch_norm_inference"}) {
        const Call call{op, f32, {6, 5}};
        check_option(norm_case(call), {"eps", spell(bad)}, norm_case(call, {.eps = bad}));
      }
    }
    const Call call{"cross_entropy", f32, {6, 5}};
    check_option(loss_case(call), {"label_smoothing", "1.5"}, loss_case(call, {.smoothing = 1.5}));
    check_refused(loss_case(call), ErrorKind::value, {"reduction", "7"},
                  [](Executor exec, Tensors in, const Tensor& out) {
                    cross_entropy(exec, in[0], in[1], out, {.reduction = LossReduction{7}});
                  });
    check_refused(norm_case({"batch_norm", f32, {6, 5}}), ErrorKind::value, {"momentum", "2"},
                  [](Executor exec, Tensors in, const Tensor& out) {
                    batch_norm(exec, in[0], out, {.momentum = 2});
                  });
    check_refused(norm_case({"batch_norm", f32, {6, 5}}), ErrorKind::value, {"axis 2"},
                  [](Executor exec, Tensors in, const Tensor& out) {
                    batch_norm(exec, in[0], out, {.axis = 2});
                  });
    check_refused(norm_case({"layer_norm", f32, {6, 5}}), ErrorKind::value, {"repeated"},
                  [](Executor exec, Tensors in, const Tensor& out) {
                    layer_norm(exec, in[0], out, {.axis = {1, -1}});
                  });
  }

  TEST_CASE("a running variance of single values") {
    check_refused(norm_case({"batch_norm", f32, {1, 5}}), ErrorKind::value,
                  {"running_var", "(1, 5)"}, [](Executor exec, Tensors in, const Tensor& out) {
                    batch_norm(exec, in[0], out, {.running_var = in[1]});
                  });
  }

  TEST_CASE("a bad label: the first is named") {
    // The last shape has its losses summed in batches, and its bad labels in the last of them.
    for (const Dims& shape : {Dims{6, 2}, {3, 2, 40}, {2, 70001}, {2, 2, 70001}}) {
      for (const LossReduction reduction : {LossReduction::none, LossReduction::mean}) {
        for (const Case& c : complete_cases(shape, reduction)) {
          if (c.op.contains("norm") || c.op.starts_with("mse_")) continue;
          const std::size_t place = c.op == "nll_loss_gradient" ? 0 : 1;
          Operand labels = c.inputs[place];
          const std::int64_t first = labels.descriptor().size() - 2;
          const bool wide = reduction == LossReduction::mean;
          labels.dtype = wide ? DType::int64 : DType::int32;
          labels.layout = {.left = true};
          for (const std::int64_t bad : {std::int64_t{-1}, shape[1], wide ? two_to(32) : 100000}) {
            labels.values = window(0, static_cast<double>(bad), first, 2);
            std::optional<Buffer> spoiled;
            check_spoiled(c, ErrorKind::index,
                          {"label " + std::to_string(bad) + " at position " + std::to_string(first),
                           std::to_string(shape[1]) + " classes"},
                          [&](Executor exec, Tensors& in, Tensors&) {
                            in[place] = spoiled.emplace(exec, labels).tensor();
                          });
          }
        }
      }
    }
  }

  TEST_CASE("a label, and no classes") {
    Case c = loss_case({"cross_entropy", f32, {4, 0}});
    c.inputs[1].values = constant(0);
    for (const Executor exec : executors()) {
      check_throws(c.op, ErrorKind::index, {"label 0", "0 classes"},
                   [&] { digest_of_run(exec, c); });
    }
  }
}

TEST_SUITE("norms and losses" * needs_float32) {
  TEST_CASE("neither layout nor limits change a bit") {
    check_property([] {
      Dims shape;
      for (int axis = draw(2, 4), bits = 14; axis > 0; --axis) {
        const int used = draw(0, bits);
        shape.push_back(draw((1 << used) / 2 + 1, 1 << used));
        bits -= used;
      }
      std::swap(shape[1], shape[draw(0, shape.size() - 1)]);
      std::vector<DType> types;
      std::copy_if(floating_dtypes.begin(), floating_dtypes.end(), std::back_inserter(types),
                   is_built);
      const auto reduction = static_cast<LossReduction>(draw(0, 2));
      const Case dense = draw_from(complete_cases(shape, reduction, draw_from(types)));
      RC_LOG() << dense.name << '\n';
      Case strided = dense;
      for (std::vector<Operand>* operands : {&strided.inputs, &strided.outputs}) {
        for (Operand& each : *operands) each.layout = draw_layout(each.shape.size());
      }
      const std::string right = digest_of_run(Executor::host(), dense);
      const ScopedLimits scope(draw_from(limits_profiles));
      for (const Executor exec : executors()) RC_ASSERT(digest_of_run(exec, strided) == right);
    });
  }

  TEST_CASE("cross_entropy has the bits of nll_loss after log_softmax") {
    for (const Executor exec : executors()) {
      for (const LossReduction reduction : {LossReduction::none, LossReduction::mean}) {
        const Case c = loss_case({"cross_entropy", f32, {50, 37, 3}},
                                 {.reduction = reduction, .weight = true, .ignored = 4});
        const Instance whole(exec, c);
        whole.run();
        const Tensors& in = whole.input_tensors();
        const Buffer logs(exec, c.inputs[0]);
        const Buffer loss(exec, c.outputs[0]);
        log_softmax(exec, in[0], logs.tensor(), {.axis = 1});
        nll_loss(exec, logs.tensor(), in[1], loss.tensor(), {in[2], 4, reduction});
        CHECK(!first_difference(exec, loss.tensor(), whole.output_tensors()[0]));
      }
    }
  }

  TEST_CASE("saved statistics may keep the normalized axes") {
    for (const Executor exec : executors()) {
      const Case c = norm_case({"layer_norm", f32, {4, 9, 5}, 1}, {.saved = true});
      const Instance instance(exec, c);
      Tensors out = instance.output_tensors();
      for (const std::size_t i : {1, 2}) out[i] = {out[i].data, f32, {4, 1, 5}, {5, 77, 1}};
      c.run(exec, instance.input_tensors(), out);
      CHECK(instance.digest() == digest_of_run(exec, c));
    }
  }

  TEST_CASE("an empty batch leaves the running statistics alone") {
    for (const Executor exec : executors()) {
      const Buffer x(exec, {f32, {0, 3}});
      const Buffer mean(exec, {f32, {3}, {}, constant(2)});
      batch_norm(exec, x.tensor(), x.tensor(), {.running_mean = mean.tensor()});
      CHECK(!first_difference(exec, mean.tensor(), constant(2)));
    }
  }

  TEST_CASE("scratch is at most 1% of the input plus 1 MiB") {
    std::vector<Dims> shapes{{two_to(30), 1}, {two_to(33), 2}, {3, 2, two_to(28) + 1}};
    for (const std::int64_t length : round_powers_of_two(2, 14)) {
      shapes.insert(shapes.end(),
                    {{two_to(22), length}, {length, two_to(22)}, {5, length, 400001}});
    }
    for (const DType type : floating_dtypes) {
      if (!is_built(type)) continue;
      for (const Dims& shape : shapes) {
        const std::int64_t input = Operand{type, shape}.bytes();
        for (const Case& c : complete_cases(shape, LossReduction::mean, type)) {
          CAPTURE(c.name);
          for (const Executor exec : executors()) {
            CHECK(c.plan(exec).scratch_bytes <= input / 100 + two_to(20));
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
