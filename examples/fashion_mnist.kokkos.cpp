// Trains a small convolutional network on Fashion-MNIST. Every device, with any number of threads,
// ends with the same weights, and so prints the same digest.
//
//   example_fashion_mnist [FOLDER [STEPS]]
#include <xxhash.h>

#include <charconv>
#include <cinttypes>
#include <cmath>
#include <cstdio>

#include <ulpzero/ulpzero.hpp>

#include "idx.hpp"

namespace {

namespace uz = ulpzero;
using uz::Dims;
using uz::Tensor;
using Exec = Kokkos::DefaultExecutionSpace;

constexpr std::int64_t side = 28;
constexpr std::int64_t classes = 10;
constexpr std::uint64_t seed = 1;

/// A dense tensor of zeros that owns its memory.
template <class T = float>
struct Array : Tensor {
  explicit Array(const Dims& extents) : Tensor(static_cast<T*>(nullptr), extents) {
    memory = Kokkos::View<T*>("array", static_cast<std::size_t>(size()));
    data = memory.data();
  }

  [[nodiscard]] Tensor rows(std::int64_t first, std::int64_t count) const {
    return uz::slice<Tensor>(*this, 0, {.start = first, .stop = first + count});
  }
  [[nodiscard]] Tensor reshaped(const Dims& extents) const { return {data, dtype, extents}; }
  [[nodiscard]] auto on_host() const {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), memory);
  }

  Kokkos::View<T*> memory;
};

struct Dataset {
  Array<std::uint8_t> images;
  Array<std::int32_t> labels;
};

Dataset load(const Exec& exec, const std::string& prefix) {
  const IdxFile images(prefix + "-images-idx3-ubyte", {side, side});
  const IdxFile labels(prefix + "-labels-idx1-ubyte", {});
  if (labels.count != images.count)
    labels.fail("does not have a label for each of " + std::to_string(images.count) + " images");
  const std::vector<std::int32_t> wide(labels.bytes.begin(), labels.bytes.end());
  if (*std::max_element(wide.begin(), wide.end()) >= classes) labels.fail("has a label above 9");

  Dataset set{Array<std::uint8_t>({images.count, 1, side, side}),
              Array<std::int32_t>({labels.count})};
  uz::copy_bytes(exec, set.images.data, images.bytes.data(), std::ssize(images.bytes));
  uz::copy_bytes(exec, set.labels.data, wide.data(), 4 * labels.count);
  exec.fence();
  return set;
}

/// A tensor that is trained, with its gradient and AdamW's state.
struct Parameter {
  explicit Parameter(const Dims& shape) : value(shape), grad(shape), mean(shape), square(shape) {}

  Array<> value, grad, mean, square;
};

/// A 3x3 convolution, a 2x2 max pool and ReLU.
struct Block {
  Block(const Dims& in, std::int64_t channels)
      : weight({channels, in[1], 3, 3}),
        bias({channels}),
        convolved({in[0], channels, in[2], in[3]}),
        out({in[0], channels, in[2] / 2, in[3] / 2}),
        grad(out.shape),
        winners(out.shape) {}

  void forward(const Exec& exec, const Tensor& x) const {
    uz::conv2d(exec, x, weight.value, convolved, {.padding = 1, .bias = bias.value});
    uz::max_pool2d(exec, convolved, out, {.kernel_size = 2, .indices = winners});
    uz::relu(exec, out, out);
  }

  /// From `grad`, the gradient for `out`. That for `convolved` takes its place.
  void backward(const Exec& exec, const Tensor& x, const std::optional<Tensor>& x_grad) const {
    uz::relu_gradient(exec, grad, out, grad);
    uz::max_pool2d_gradient(exec, grad, winners, convolved, {.kernel_size = 2});
    uz::conv2d_gradient(exec, convolved, x, weight.value,
                        {.x = x_grad, .weight = weight.grad, .bias = bias.grad}, {.padding = 1});
  }

  Parameter weight, bias;
  Array<> convolved, out, grad;
  Array<std::int32_t> winners;
};

/// Two blocks and a linear layer.
struct Network {
  Network(const Exec& exec, std::int64_t images)
      : batch(images),
        x({batch, 1, side, side}),
        first(x.shape, 16),
        second(first.out.shape, 32),
        features(second.out.reshaped({batch, second.out.size() / batch})),
        weight({classes, features.shape[1]}),
        bias({classes}),
        logits({batch, classes}) {
    std::uint64_t stream = 0;
    for (const Tensor& w : {first.weight.value, second.weight.value, weight.value}) {
      const std::int64_t inputs = w.size() / w.shape[0];
      uz::random_normal(exec, {seed, stream++}, w,
                        {.std = std::sqrt(1 / static_cast<double>(inputs))});
    }
  }

  void forward(const Exec& exec, const Tensor& images) const {
    uz::astype(exec, images, x);
    uz::fma(exec, x, 1 / 90.0, -0.8, x);  // To a mean near 0 and a deviation near 1.
    first.forward(exec, x);
    second.forward(exec, first.out);
    uz::matmul(exec, features, transposed(weight.value), logits, {.bias = bias.value});
  }

  /// The gradient for the logits takes their place.
  void backward(const Exec& exec, const Tensor& labels, const Tensor& loss) const {
    uz::cross_entropy_with_gradient(exec, logits, labels, loss, logits);
    uz::matmul(exec, transposed(logits), features, weight.grad);
    uz::sum(exec, logits, bias.grad, {.axis = 0});
    uz::matmul(exec, logits, weight.value, second.grad.reshaped(features.shape));
    second.backward(exec, first.out, first.grad);
    first.backward(exec, x, std::nullopt);
  }

  [[nodiscard]] std::array<const Parameter*, 6> parameters() const {
    return {&first.weight, &first.bias, &second.weight, &second.bias, &weight, &bias};
  }

  static Tensor transposed(const Tensor& matrix) { return uz::permute_dims(matrix, {1, 0}); }

  std::int64_t batch;
  Array<> x;
  Block first, second;
  Tensor features;
  Parameter weight, bias;
  Array<> logits;
};

void train(const Exec& exec, const Network& net, const Dataset& set, std::int64_t steps) {
  const std::int64_t batches = set.labels.size() / net.batch;
  const Array<std::int32_t> order(set.labels.shape);
  const Array<std::uint8_t> images(net.x.shape);
  const Array<std::int32_t> labels({net.batch});
  const Array<> loss(Dims{});
  const Array<> total(Dims{});
  const Kokkos::Timer timer;

  for (std::int64_t step = 0, shown = 0; step < steps;) {
    const std::int64_t epoch = step / batches;
    if (step % batches == 0) uz::random_permutation(exec, {seed + 1, std::uint64_t(epoch)}, order);
    const Tensor chosen = order.rows(step % batches * net.batch, net.batch);
    uz::take(exec, set.images, chosen, images, {.axis = 0});
    uz::take(exec, set.labels, chosen, labels, {.axis = 0});
    net.forward(exec, images);
    net.backward(exec, labels, loss);

    const double lr = 0.005 * static_cast<double>(steps - step) / static_cast<double>(steps);
    ++step;
    for (const Parameter* p : net.parameters())
      uz::adamw_step(exec, p->grad, p->value, p->mean, p->square, {.step = step, .lr = lr});

    uz::add(exec, total, loss, total);
    if (step - shown <= (steps - 1) / 12 && step < steps) continue;
    std::printf("step %5" PRId64 " of %" PRId64 "   epoch %" PRId64 "   loss %.4f   %5.1f s\n",
                step, steps, epoch + 1, total.on_host()(0) / static_cast<float>(step - shown),
                timer.seconds());
    std::fflush(stdout);
    uz::fill(exec, 0, total);
    shown = step;
  }
}

/// The share of the images whose class the network gets right.
float accuracy(const Exec& exec, const Network& net, const Dataset& set) {
  const std::int64_t count = set.labels.size();
  const Array<std::int64_t> guesses({count});
  for (std::int64_t done = 0; done < count; done += net.batch) {
    const std::int64_t first = std::min(done, count - net.batch);
    net.forward(exec, set.images.rows(first, net.batch));
    uz::argmax(exec, net.logits, guesses.rows(first, net.batch), {.axis = 1});
  }
  const auto guessed = guesses.on_host();
  const auto right = set.labels.on_host();
  std::int64_t hits = 0;
  for (std::int64_t i = 0; i < count; ++i) hits += guessed(i) == right(i) ? 1 : 0;
  return static_cast<float>(hits) / static_cast<float>(count);
}

std::uint64_t digest(const Network& net) {
  std::vector<float> all;
  for (const Parameter* p : net.parameters()) {
    const auto values = p->value.on_host();
    all.insert(all.end(), values.data(), values.data() + values.size());
  }
  return XXH64(all.data(), all.size() * sizeof(float), 0);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const std::string folder = argc > 1 ? argv[1] : "/usr/share/datasets/fashion-mnist";
  const std::string given = argc > 2 ? argv[2] : "1200";
  std::int64_t steps = 0;
  const char* const end = given.data() + given.size();
  if (std::from_chars(given.data(), end, steps).ptr != end || steps < 1 || argc > 3 ||
      folder.starts_with('-')) {
    std::fprintf(stderr,
                 "usage: %s [FOLDER [STEPS]]\nFOLDER holds the four IDX files, by default those of "
                 "Debian's dataset-fashion-mnist.\n",
                 argv[0]);
    return 2;
  }

  const Dataset training = load(exec, folder + "/train");
  const Dataset test = load(exec, folder + "/t10k");
  const Network net(exec,
                    std::min({std::int64_t{100}, training.labels.size(), test.labels.size()}));
  std::printf("training on %s with %" PRId64 " images\n", uz::describe(exec).name.c_str(),
              training.labels.size());
  train(exec, net, training, steps);
  std::printf("test accuracy %.2f%%\n", 100 * accuracy(exec, net, test));
  std::printf("weights digest %016" PRIx64 "\n", digest(net));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
