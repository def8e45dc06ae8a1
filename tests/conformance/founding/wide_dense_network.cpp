// The fifth founding case, forward and backward. The other four are among their operators' cases.
#include <stdexcept>

#include <ulpzero/core/error.hpp>
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>
#include <ulpzero/tests/conformance/founding/network.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>
#include <ulpzero/tests/conformance/normalize/normalize.hpp>
#include <ulpzero/tests/conformance/pooling/pooling.hpp>
#include <ulpzero/tests/conformance/reduce/reduce.hpp>

namespace ulpzero::conformance {
namespace {

using Value = Network::Value;

constexpr std::int64_t classes = 5;

/// A 1x1 convolution, tanh and a 2x2 max pool.
class Stage {
 public:
  Stage(Network& net, DType type, const Value& x, std::int64_t channels)
      : conv_{.dtype = type, .x = x.shape, .weight = {channels, x.shape[1], 1, 1}, .bias = true},
        x_(x),
        weight_(net.input({type, conv_.weight, {}, between(-0.5, 0.5)})),
        y_(activate(net)),
        pooled_(net.add(pooling(call("max_pool2d"), {.indices = DType::int64}), {y_})) {}

  [[nodiscard]] const Value& output() const { return pooled_[0]; }

  /// Returns the gradient for x.
  Value backward(Network& net, const Value& grad) const {
    const Value spread = net.add(pooling(call("max_pool2d_gradient")), {grad, pooled_[1]})[0];
    const Value before = net.add(elementwise(call("tanh_gradient")), {spread, y_})[0];
    return net.add(conv_case(conv_.gradient()), {before, x_, weight_})[0];
  }

 private:
  [[nodiscard]] Call call(const char* op) const { return {op, conv_.dtype, conv_.result_shape()}; }

  Value activate(Network& net) const {
    const Value bias = net.input({conv_.dtype, {conv_.weight[0]}, {}, between(-0.5, 0.5)});
    return net.add(elementwise(call("tanh")), net.add(conv_case(conv_), {x_, weight_, bias}))[0];
  }

  Convolution conv_;
  Value x_;
  Value weight_;
  Value y_;
  Network::Values pooled_;
};

/// First makes the call with its labels swapped for the last input, where `label` is at `position`.
/// That must fail there and then, and the sound call that follows must not.
Case after_refusal(Case c, std::int64_t label, std::int64_t position) {
  c.run = [=, run = c.run, op = c.op](Executor exec, Tensors in, const Tensors& out) {
    const Tensor wrong = in.back();
    in.pop_back();
    // A plan has no labels to check.
    if (wrong.data == nullptr) return run(exec, in, out);
    std::string message = op + " accepted the label";
    try {
      run(exec, is_floating(in[0].dtype) ? Tensors{in[0], wrong} : Tensors{wrong, in[1]}, out);
    } catch (const Error& error) {
      message = error.what();
    }
    const std::string words =
        op + ": label " + std::to_string(label) + " at position " + std::to_string(position) + " ";
    if (!message.contains(words))
      throw std::runtime_error("an error with '" + words + "' was due, but: " + message);
    run(exec, in, out);
  };
  c.reference = [reference = c.reference](const Tensors& in, std::vector<Answer>& out) {
    reference({in[0], in[1]}, out);
  };
  return c;
}

Case network_case(const Call& call, std::optional<std::int64_t> wrong_label = {}) {
  const DType type = call.dtype;
  const std::int64_t batch = call.shape[0];
  Network net;
  const auto product = [&](const Network::Values& in) {
    Product p{.dtype = type, .a = in[0].shape, .b = in[1].shape};
    if (in.size() > 2) p.bias = in[2].shape;
    return net.add(matmul_case(p), in)[0];
  };
  const auto on_scores = [&](const char* op) { return Call{op, type, {batch, classes}}; };
  const auto add_loss = [&](const char* op, Network::Values in) {
    if (!wrong_label) return net.add(loss_case(on_scores(op)), in)[0];
    const Values labels = window(0, static_cast<double>(*wrong_label), batch - 1, 1);
    in.push_back(net.input({DType::int64, {batch}, {}, labels}));
    return net.add(after_refusal(loss_case(on_scores(op)), *wrong_label, batch - 1), in)[0];
  };

  const Stage first(net, type, net.input({type, call.shape, {}, call.values}), 3);
  const Stage second(net, type, first.output(), 10);
  const Dims& pooled = second.output().shape;
  const Value features = second.output().reshaped({batch, row_length(pooled, {1, 2, 3})});
  const Value weight = net.input({type, {features.shape[1], classes}, {}, between(-0.01, 0.01)});
  const Value bias = net.input({type, {classes}, {}, between(-0.5, 0.5)});
  const Value labels = net.input({DType::int64, {batch}, {}, uniform(0, classes)});
  const Value logits = product({features, weight, bias});
  const Value scores = net.add(normalization(on_scores("log_softmax")), {logits})[0];
  add_loss("nll_loss", {scores, labels});

  const Value one = net.input({type, {}, {}, constant(1)});
  const Value at_scores = add_loss("nll_loss_gradient", {labels, one});
  const Value at_logits =
      net.add(normalization(on_scores("log_softmax_gradient")), {at_scores, scores})[0];
  product({features.transposed(), at_logits});
  net.add(reduction({"sum", type, at_logits.shape, 0}), {at_logits});
  const Value at_features = product({at_logits, weight.transposed()});
  first.backward(net, second.backward(net, at_features.reshaped(pooled)));

  Case c = without_axis(call);
  net.become(c);
  return c.tag(wrong_label ? "label" + std::to_string(*wrong_label) : "");
}

void add_networks(Table& table) {
  for (const auto label : {std::optional<std::int64_t>(), {-1}, {classes}}) {
    const auto on = [&](const char* name, const Dims& shape) {
      return network_case({name, DType::float32, shape, {}, {}, normal()}, label);
    };
    table.push_back(on("small_dense_network", {3, 3, 20, 24}));
    Case& wide = table.emplace_back(on("wide_dense_network", {64, 3, 256, 256}));
    wide.founding = true;

    wide.options["multiply_adds"] = 3.0 * 64 * (9 * 256 * 256 + 30 * 128 * 128 + 5 * 40960);
  }
}

}  // namespace

/// For `ulpzero plan`.
Case wide_dense_network(const Call& call) {
  const Dims& shape = call.shape;
  if (shape.size() != 4 || std::min(shape[2], shape[3]) < 4)
    throw std::invalid_argument(call.op + " needs a shape N,C,H,W, with H and W at least 4");
  return network_case(call);
}

Family founding_family() {
  return {.operators = {}, .plain = nullptr, .parts = {add_networks}, .kind = Family::Kind::layer};
}

}  // namespace ulpzero::conformance
