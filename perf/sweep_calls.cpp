#include <ulpzero/perf/sweep_calls.hpp>

#include <algorithm>

#include <ulpzero/tests/conformance/compaction/compaction.hpp>
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>
#include <ulpzero/tests/conformance/index/index.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>
#include <ulpzero/tests/conformance/movement/movement.hpp>
#include <ulpzero/tests/conformance/normalize/norms.hpp>
#include <ulpzero/tests/conformance/pooling/pooling.hpp>
#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/conformance/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/scatter/scatter.hpp>
#include <ulpzero/tests/conformance/segment/segment.hpp>
#include <ulpzero/tests/conformance/selection/selection.hpp>
#include <ulpzero/tests/conformance/sort/sort.hpp>

namespace ulpzero::perf {
namespace {

using namespace conformance;  // NOLINT(google-build-using-namespace): all its builders are used.

/// Of an input that is made on the host and goes to the peers in a file, such as offsets.
constexpr std::int64_t most_on_host = two_to(18);
/// Bounds the time of a product.
constexpr std::int64_t multiply_adds_per_element = 128;

int axis_of(const Call& call) { return call.single_axis(0); }
std::int64_t length_of(const Call& call) { return call.shape[axis_of(call)]; }

Case draw_along_axis(Sketch& s) {
  Call call = s.along_axis();
  if (s.op == "cumulative_prod") call.values = near_one();
  return plain_case(call, 0);
}

Case draw_without_axis(Sketch& s) { return plain_case(s.without_axis(), 0); }

Case draw_reduction(Sketch& s) {
  const bool logical = s.op == "any" || s.op == "all";
  if (logical && s.dice.one_in(2)) s.type = DType::boolean;
  Call call = s.along_axis();
  if (logical || s.op == "prod" || s.op == "count_nonzero")
    call.values = telling_values(s.op, length_of(call));
  const bool takes_several = !s.op.starts_with("arg") && s.op != "prod" && s.op != "vecdot";
  const int rank = call.shape.size();
  if (takes_several && s.dice.one_in(4))
    call.axis = rank > 2 ? Axes(Dims{s.dice.upto(rank - 2), rank - 1}) : Axes();
  return reduction(call);
}

Case draw_norm(Sketch& s) {
  const bool batch = s.op.starts_with("batch_");
  const Call call = s.along_axis(2, batch ? std::optional(1) : std::nullopt);
  return norm_case(call, {.bias = !s.op.starts_with("rms_"), .computed = batch});
}

Case draw_loss(Sketch& s) {
  const Call call = s.op.starts_with("mse_") ? s.without_axis() : s.without_axis(2, 1);
  const bool each = !s.op.ends_with("_with_gradient") && s.dice.one_in(3);
  return loss_case(call, {each ? LossReduction::none : LossReduction::mean});
}

Case draw_sort(Sketch& s) {
  const Call call = s.along_axis();
  return sorting(call, {.descending = s.dice.one_in(4),
                        .indices = s.op == "sort" && s.dice.one_in(2),
                        .beside = call.out});
}

Case draw_top_k(Sketch& s) {
  const Call call = s.along_axis();
  const std::int64_t k = s.width(1, std::min(length_of(call) / 2, two_to(12)));
  return top_k_case(call, {k, !s.dice.one_in(4)});
}

/// The table or the indices are as long as the axis, and the others up to 1024 times shorter.
Case draw_indexing(Sketch& s) {
  Call call = s.along_axis();
  std::int64_t count = length_of(call);
  std::int64_t& length = call.shape[axis_of(call)];
  const std::int64_t ratio = log_uniform(s.dice, 1, std::min<std::int64_t>(count, 1024));
  (s.dice.one_in(2) ? count : length) /= ratio;
  // A deterministic peer adds the terms of one sum in turn, so long sums would take it seconds.
  const bool skewed = length > 1 && count <= two_to(20) && s.dice.one_in(3);
  Operand indices{DType::int64, {count}, {}, skewed ? zipf(length) : uniform(0, length)};
  if (s.op != "take_along_axis" && !s.op.starts_with("scatter")) return indexing(call, indices);
  indices.shape = call.shape;
  indices.shape[axis_of(call)] = count;
  indices.layout = call.out;
  if (s.op == "take_along_axis") return taking_along(call, indices);
  using Fold = ScatterReduction;
  return scattering(call, indices,
                    {.reduce = s.dice.pick({Fold::sum, Fold::sum, Fold::mean, Fold::max})});
}

Case draw_search(Sketch& s) {
  const Call sought = s.without_axis();
  const std::int64_t length = s.width(2, s.elements);
  const Values ascending = steps(-3, 6.0 / static_cast<double>(length), 1, length);
  return searching({s.op, s.type, {length}, {}, {}, ascending, sought.out},
                   {s.type, sought.shape, sought.layout, normal()}, SearchSide::left, DType::int64,
                   /*sort=*/false);
}

Case draw_counting(Sketch& s) {
  Call call = s.without_axis();
  const std::int64_t bins = s.width(2, s.elements);
  if (s.op == "histogram") return even_histogram(call, bins, -3, 3);
  call.dtype = s.dice.index_type();
  call.values = uniform(0, bins);
  if (s.dice.one_in(2)) return counting_bins(call, bins);
  return counting_bins(call, bins, Operand{s.type, {}, call.layout, normal()});
}

Case draw_compaction(Sketch& s) {
  Call call = s.op == "compress" && s.dice.one_in(2) ? s.along_axis() : s.without_axis();
  const Values some = one_in(s.dice.pick({2, 2, 10, 100}));
  if (s.op == "nonzero") call.values = some;
  if (s.op == "unique")
    call.values = uniform(0, s.width(2, s.type == DType::float16 ? 2048 : 1 << 20));
  Case c = s.op == "compress"  ? compressing(call, {some, call.out})
           : s.op == "nonzero" ? finding_nonzero(call)
                               : finding_unique(call, {s.dice.one_in(2), s.dice.one_in(2)});
  c.outputs.pop_back();  // The count, which only a check copies to the device.
  return c;
}

Partition draw_partition(Sketch& s, std::int64_t entries, std::int64_t longest_mean) {
  const std::int64_t count = entries / log_uniform(s.dice, 1, std::min(entries, longest_mean));
  return s.dice.pick({even, ragged, power_law})(std::min(count, most_on_host), entries);
}

Case draw_segments(Sketch& s) {
  const Call call = s.along_axis();
  return segmented(call, draw_partition(s, length_of(call), 4096).stored_as(DType::int64));
}

Case draw_sparse(Sketch& s) {
  const Dims columns = s.op == "spmm" ? Dims{s.width(2, 128)} : Dims{};
  const Partition rows = draw_partition(s, s.elements / volume(columns), 256);
  Case c = sparse_product({s.op, s.type, columns, {}, {}, normal()}, scattered(rows, rows.count),
                          /*checked_once=*/true);
  c.inputs[1].edit = {};  // Random columns can be made on the device.
  c.inputs[1].values = uniform(0, rows.count);
  return c;
}

Case draw_elementwise(Sketch& s) {
  const Operator& op = elementwise_operator(s.op);
  if (!op.takes_floats) s.type = op.takes_integers ? s.dice.index_type() : DType::boolean;
  Call call = s.without_axis();
  std::vector<Argument> arguments(static_cast<std::size_t>(op.arity));
  for (int i = 0; Argument& argument : arguments) argument.values = op.ordinary(i++, s.type);
  if (op.arity > 1 && call.shape.size() > 1 && s.dice.one_in(4)) {
    Dims& part = arguments.back().shape.emplace(call.shape);
    part[static_cast<int>(s.dice.upto(part.size() - 1))] = 1;
  }
  call.values = poison();  // Each operand has its own.
  return elementwise(op, call, arguments);
}

Case draw_movement(Sketch& s) {
  if (s.op == "concat") return draw_along_axis(s);
  const Call call = s.without_axis(s.op.starts_with("tri") ? 2 : 1);
  if (s.op == "arange") return counting(s.type, {volume(call.shape)}, 0, 1);
  if (s.op != "astype") return plain_case(call, 0);
  const DType other = s.dice.pick({DType::float64, DType::float16, DType::bfloat16, DType::int32});
  return conversion(call, s.type == DType::float32 ? other : DType::float32);
}

Case draw_random(Sketch& s) {
  if (s.op == "random_integers") s.type = s.dice.index_type();
  const Call call = s.without_axis();
  return drawing(call, {.high = s.width(2, s.elements)});
}

Case draw_permutation(Sketch& s) {
  s.type = s.dice.index_type();
  return permutation_case(s.along_axis());
}

Case draw_categorical(Sketch& s) {
  const std::int64_t classes = s.width(2, s.elements);
  Call call = s.laid_out({s.elements / classes, classes});
  call.values = between(0.01, 1);
  return categorical_case(call, s.dice.one_in(2) ? 1 : s.width(1, classes));
}

Case draw_product(Sketch& s) {
  const std::int64_t k = s.width(2, std::min(s.elements / 4, two_to(14)));
  const std::int64_t n = s.width(1, std::min(s.elements / k, two_to(14)));
  const std::int64_t rows =
      std::min(s.elements / std::max(k, n), s.elements * multiply_adds_per_element / (k * n));
  const std::int64_t batch =
      s.dice.one_in(3) ? s.width(1, std::min(rows, s.elements / (k * n))) : 1;
  const Call a = s.laid_out(batch > 1 ? Dims{batch, rows / batch, k} : Dims{rows, k});
  const Call b = s.laid_out(batch > 1 ? Dims{batch, k, n} : Dims{k, n});
  return matmul_case({s.type, a.shape, b.shape, {}, normal(), a.layout, b.layout, a.out});
}

/// N, C and `sides` more axes, none of those shorter than 7, within `most` elements if that can be.
Dims draw_images(Sketch& s, std::int64_t channels, int sides, std::int64_t most) {
  Dims shape{1, channels};
  for (int left = sides; left > 0; --left) {
    const std::int64_t room = most / volume(shape) / (left > 1 ? 7 : 1);
    shape.push_back(s.width(7, std::min(room, two_to(sides > 1 ? 9 : 16))));
  }
  shape[0] = std::max<std::int64_t>(most / volume(shape), 1);
  return shape;
}

Case draw_convolution(Sketch& s) {
  const int sides = s.op.starts_with("conv2d") ? 2 : 1;
  const auto size = s.dice.pick<std::int64_t>({1, 3, 3, 3, 5, 7});
  const std::int64_t most_channels = std::min<std::int64_t>(s.elements / 64, 512);
  const std::int64_t in = s.width(1, most_channels);
  const bool depthwise = s.dice.one_in(5);
  const std::int64_t out = depthwise ? in : s.width(1, most_channels);
  Convolution conv{.op = s.op,
                   .dtype = s.type,
                   .weight = {out, depthwise ? 1 : in, size},
                   .stride = s.dice.pick<std::int64_t>({1, 1, 2}),
                   .padding = size / 2,
                   .groups = depthwise ? in : 1,
                   .bias = s.dice.one_in(2),
                   .gradients = s.dice.pick({"x", "w", "xwb"}),
                   .values = normal()};
  if (sides > 1) conv.weight.push_back(size);
  const std::int64_t points = std::min(
      s.elements / std::max(in, out), s.elements * multiply_adds_per_element / volume(conv.weight));
  const Call x = s.laid_out(draw_images(s, in, sides, points * in));
  conv.x = x.shape;
  conv.x_layout = x.layout;
  conv.y_layout = x.layout.order.empty() ? x.out : x.layout;
  return conv_case(conv);
}

Case draw_pooling(Sketch& s) {
  const bool on_host = s.op == "max_pool2d_gradient";
  const std::int64_t most = on_host ? std::min(s.elements, 8 * most_on_host) : s.elements;
  const std::int64_t channels = s.width(1, std::min<std::int64_t>(most / 64, 512));
  Call call = s.laid_out(draw_images(s, channels, 2, most));
  if (!call.layout.order.empty()) call.out = call.layout;
  if (s.op.starts_with("adaptive_")) return pooling(call, {s.dice.pick<std::int64_t>({1, 2, 7})});
  const auto size = s.dice.pick<std::int64_t>({2, 2, 3, 3, 5});
  return pooling(call, {size, s.dice.pick<std::int64_t>({size, 2, 1}), (size - 1) / 2});
}

}  // namespace

const std::map<std::string, Drafter>& drafters() {
  using enum Group;
  static const std::map<std::string, Drafter> all{
      {"sum", {draw_reduction, structured}},
      {"exact_sum", {draw_along_axis, structured}},
      {"softmax", {draw_along_axis, structured}},
      {"cumulative_sum", {draw_along_axis, structured}},
      {"layer_norm", {draw_norm, structured}},
      {"nll_loss", {draw_loss, structured}},
      {"sort", {draw_sort, structured}},
      {"top_k", {draw_top_k, structured, false}},
      {"take", {draw_indexing, structured}},
      {"scatter", {draw_indexing, structured}},
      {"searchsorted", {draw_search, structured, false}},
      {"bincount", {draw_counting, structured, false}},
      {"histogram", {draw_counting, structured, false}},
      {"unique", {draw_compaction, structured}},
      {"segment_sum", {draw_segments, structured}},
      {"add", {draw_elementwise, elementwise}},
      {"copy", {draw_movement, rest}},
      {"dropout", {draw_random, rest}},
      {"random_permutation", {draw_permutation, rest, false}},
      {"random_categorical", {draw_categorical, rest, false}},
      {"spmv", {draw_sparse, rest, false}},
      {"spmm", {draw_sparse, rest, false}},
      {"matmul", {draw_product, rest}},
      {"conv2d", {draw_convolution, rest}},
      {"max_pool2d", {draw_pooling, rest}},
      {"sgd_step", {draw_without_axis, rest}}};
  return all;
}

}  // namespace ulpzero::perf
