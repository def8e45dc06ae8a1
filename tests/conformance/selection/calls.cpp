#include <algorithm>
#include <stdexcept>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/order/top_k.hpp>
#include <ulpzero/ops/random/sampling.hpp>
#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/selection/selection.hpp>

namespace ulpzero::conformance {
namespace {

Call along_one_axis(Call call) {
  call.axis = call.single_axis(-1);
  return call;
}

Draw draw_from(Case& c, std::uint64_t offset) {
  if (offset != 0) c.tag("from" + std::to_string(offset));
  return {usual_draw.seed, usual_draw.stream, offset};
}

Case plain(const Call& call, std::int64_t count) {
  if (call.op == "random_categorical") {
    Call last = call;
    last.axis = {};
    Case c = categorical_case(last, count);
    c.inputs[0].edit = make_weights;
    return c;
  }
  const Dims axes = along_one_axis(call).axes();
  if (axes[0] < 0 || axes[0] >= call.shape.size()) {
    throw std::invalid_argument(call.op + " needs an axis of its shape");
  }
  const std::int64_t length = call.shape[static_cast<int>(axes[0])];
  if (call.op == "top_k") return top_k_case(call, {std::min(count, length)});
  Call integers = call;
  integers.dtype = call.dtype == DType::int64 || length > INT32_MAX ? DType::int64 : DType::int32;
  return permutation_case(integers);
}

}  // namespace

Case top_k_case(const Call& call, const Picks& picks) {
  const TopKOptions options{.axis = call.single_axis(-1), .largest = picks.largest};
  Case c(along_one_axis(call));
  c.tag("k" + std::to_string(picks.k)).tag(picks.largest ? "" : "smallest");
  c.tag(picks.index == DType::int64 ? "" : "at_int32");
  c.options = {{"k", picks.k}, {"largest", std::int64_t{picks.largest}}};
  const auto axis = static_cast<int>(c.axes[0]);
  Dims shape = call.shape;
  shape[axis] = picks.k;
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  c.outputs = {{call.dtype, shape, call.out}, {picks.index, shape, call.out}};
  c.run = [k = picks.k, options](Executor exec, const Tensors& in, const Tensors& out) {
    top_k(exec, in[0], k, out[0], out[1], options);
  };
  c.reference = [axis, options](const Tensors& in, std::vector<Answer>& out) {
    top_k_reference(in[0], axis, options.largest, out[0], out[1]);
  };
  return c;
}

Case permutation_case(const Call& call, std::uint64_t offset) {
  const PermutationOptions options{.axis = call.single_axis(-1)};
  Case c({call.op, call.dtype, call.shape, options.axis, {}, poison(), call.out});
  c.outputs = {{call.dtype, call.shape, call.out}};
  c.run = [draw = draw_from(c, offset), options](Executor exec, const Tensors&,
                                                 const Tensors& out) {
    random_permutation(exec, draw, out[0], options);
  };
  c.reference = [offset, axis = static_cast<int>(c.axes[0])](const Tensors&,
                                                             std::vector<Answer>& out) {
    permutation_reference(offset, axis, out[0]);
  };
  return c;
}

Case categorical_case(const Call& call, std::int64_t draws, DType index, std::uint64_t offset) {
  Case c = like_its_input(call);
  c.tag("draws" + std::to_string(draws)).tag(index == DType::int64 ? "" : "as_int32");
  c.options = {{"draws", draws}};
  c.outputs[0].dtype = index;
  c.outputs[0].shape[call.shape.size() - 1] = draws;
  c.run = [draw = draw_from(c, offset)](Executor exec, const Tensors& in, const Tensors& out) {
    random_categorical(exec, draw, in[0], out[0]);
  };
  c.reference = [offset](const Tensors& in, std::vector<Answer>& out) {
    categorical_reference(offset, in[0], out[0]);
  };
  return c;
}

void make_weights(const Tensor& elements) {
  const Tensor once = distinct(elements);
  const Elements at(once);
  for (std::int64_t i = 0; i < once.size(); ++i) {
    const detail::Format format = detail::format_of(once.dtype);
    const Bits magnitude = at.load(i) & ~format.sign;
    at.store(i, magnitude < format.infinity ? magnitude : format.one);
  }
}

Family selection_family() {
  return {.operators = {"top_k", "random_permutation", "random_categorical"},
          .plain = plain,
          .parts = {add_top_k_cases, add_sampling_cases, add_selection_workloads},
          .kind = Family::Kind::irregular};
}

}  // namespace ulpzero::conformance
