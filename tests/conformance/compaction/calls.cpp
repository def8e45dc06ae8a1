#include <stdexcept>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/ops/index/compress.hpp>
#include <ulpzero/ops/index/counting.hpp>
#include <ulpzero/ops/order/unique.hpp>
#include <ulpzero/tests/conformance/compaction/compaction.hpp>
#include <ulpzero/tests/conformance/roles.hpp>

namespace ulpzero::conformance {
namespace {

/// A recipe's name, with what that leaves out.
std::string describe(const Values& values) {
  const bool seldom = values.kind == Values::Kind::rare;
  return name_of(values) + (seldom ? "_in_" + std::to_string(values.period) : "");
}

/// A case with x as its one input so far.
Case of_x(const Call& call) {
  Case c = without_axis(call);
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  return c;
}

std::int64_t room_for(Case& c, std::int64_t most, std::optional<std::int64_t> capacity) {
  if (capacity) c.tag("room" + std::to_string(*capacity));
  return capacity.value_or(most + 2);
}

/// Adds an output for what `run` and `reference` return. A timed case drops it again.
template <class Run, class Reference>
void return_count(Case& c, const Run& run, const Reference& reference) {
  const std::size_t last = c.outputs.size();
  c.outputs.push_back({i64});
  c.may_equal_poison = true;
  c.run = [=](Executor exec, const Tensors& in, const Tensors& out) {
    const std::int64_t count = run(exec, in, out);
    if (out.size() <= last || out[last].data == nullptr) return;
    copy_bytes(exec, out[last].data, &count, sizeof(count));
    fence(exec);
  };
  c.reference = [=](const Tensors& in, std::vector<Answer>& out) {
    const std::int64_t count = reference(in, out);
    if (out.size() > last) out[last].set_bits(0, count);
  };
}

/// Adds the weights as the last input, and the output.
void add_bins(Case& c, const Call& call, std::int64_t bins, std::optional<Operand>& weights) {
  c.tag("bins" + std::to_string(bins));
  c.options["bins"] = bins;
  c.options["weighted"] = std::int64_t{weights ? 1 : 0};
  c.outputs = {{weights ? weights->dtype : i64, {bins}, call.out}};
  if (!weights) return;
  c.tag("weights_" + std::string(name_of(weights->dtype))).tag(describe(weights->values));
  c.tag(name_of(weights->layout));
  c.converts_to = weights->dtype;
  weights->shape = call.shape;
  c.inputs.push_back(*weights);
}

std::optional<ConstTensor> input_at(const Tensors& in, std::size_t i) {
  return i < in.size() ? std::optional<ConstTensor>(in[i]) : std::nullopt;
}

Case plain(const Call& call, std::int64_t indices) {
  // Indices and masks work in every build, but only built types have cases.
  if (!is_built(call.dtype)) throw std::invalid_argument("this build leaves that type out");
  if (call.op == "compress") return compressing(call, {one_in(2)});
  Call flat = call;
  flat.axis = {};
  if (call.op == "nonzero") return finding_nonzero(flat);
  if (call.op == "unique") return finding_unique(flat, all_wanted);
  if (call.op == "histogram") return even_histogram(flat, indices, -0.7, 3.3);
  if (call.op == "searchsorted") {
    Dims shape = call.shape;
    if (!shape.empty()) shape[shape.size() - 1] = indices;
    return searching(flat, {call.dtype, shape, {}, call.values});
  }
  flat.values =
      uniform(0, call.dtype == DType::boolean ? std::min<std::int64_t>(indices, 2) : indices);
  if (!is_floating(call.dtype)) return counting_bins(flat, indices);
  flat.dtype = i64;
  return counting_bins(flat, indices, Operand{call.dtype, {}, {}, call.values});
}

}  // namespace

Case searching(const Call& call, const Operand& values, SearchSide side, DType out, bool sort) {
  Case c = of_x(call);
  if (sort) c.inputs[0].edit = sort_rows;
  c.inputs.push_back(values);
  c.outputs = {{out, values.shape, call.out}};
  const std::string side_name = side == SearchSide::left ? "left" : "right";
  c.options["side"] = side_name;
  c.tag("for_" + spell(values.shape, "scalar")).tag(describe(values.values));
  c.tag(name_of(values.layout)).tag(side_name + "_side").tag(out == i64 ? "" : "to_int32");
  c.run = [side](Executor exec, const Tensors& in, const Tensors& outputs) {
    searchsorted(exec, in[0], in[1], outputs[0], {side});
  };
  c.reference = [side](const Tensors& in, std::vector<Answer>& outputs) {
    searchsorted_reference(in[0], in[1], side, outputs[0]);
  };
  return c;
}

Case compressing(const Call& call, const Mask& mask, std::optional<std::int64_t> capacity) {
  Case c(call);
  const Operand x{call.dtype, call.shape, call.layout, call.values};
  c.tag("where_" + describe(mask.values)).tag(name_of(mask.layout));
  CompressOptions options;
  std::optional<int> axis;
  Dims mask_shape = call.shape;
  Dims shape{0};
  if (call.axis.list()) {
    options.axis = call.single_axis(0);
    // The operator is left to refuse an axis that x lacks.
    if (c.axes[0] >= 0 && c.axes[0] < call.shape.size()) {
      axis = static_cast<int>(c.axes[0]);
      mask_shape = {mask.length.value_or(call.shape[*axis])};
      shape = call.shape;
    }
  } else {
    c.axes = {};
  }
  if (mask.length) c.tag("first" + std::to_string(*mask.length));
  c.inputs = {{DType::boolean, mask_shape, mask.layout, mask.values}, x};
  shape[axis.value_or(0)] = room_for(c, c.inputs[0].descriptor().size(), capacity);
  c.outputs = {{call.dtype, shape, call.out}};
  return_count(
      c,
      [options](Executor exec, const Tensors& in, const Tensors& out) {
        return compress(exec, in[0], in[1], out[0], options);
      },
      [axis](const Tensors& in, std::vector<Answer>& out) {
        return compress_reference(in[0], in[1], axis, out[0]);
      });
  return c;
}

Case finding_nonzero(const Call& call, std::optional<std::int64_t> capacity) {
  Case c = of_x(call);
  if (call.values.kind == Values::Kind::rare) c.tag("in_" + std::to_string(call.values.period));
  const std::int64_t rows = room_for(c, c.inputs[0].descriptor().size(), capacity);
  c.outputs = {{i64, {rows, call.shape.size()}, call.out}};
  return_count(
      c,
      [](Executor exec, const Tensors& in, const Tensors& out) {
        return nonzero(exec, in[0], out[0]);
      },
      [](const Tensors& in, std::vector<Answer>& out) { return nonzero_reference(in[0], out[0]); });
  return c;
}

Case finding_unique(const Call& call, const Wanted& wanted, std::optional<std::int64_t> capacity) {
  Case c = of_x(call);
  const Dims room{room_for(c, c.inputs[0].descriptor().size(), capacity)};
  Roles roles;
  roles.add(c.outputs, "values", {call.dtype, room, call.out});
  const auto add = [&](const char* name, bool asked, const Dims& shape, const Layout& layout) {
    c.options[name] = std::int64_t{asked ? 1 : 0};
    if (asked) roles.add(c.tag(name).outputs, name, {i64, shape, layout});
  };
  add("counts", wanted.counts, room, call.out);
  add("inverse", wanted.inverse, call.shape, call.out);
  add("indices", wanted.indices, room, call.out);
  c.tag(wanted.equal_nan ? "" : "nans_apart");
  return_count(
      c,
      [roles, wanted](Executor exec, const Tensors& in, const Tensors& out) {
        return unique(exec, in[0], out[0],
                      {roles.find(out, "counts"), roles.find(out, "inverse"),
                       roles.find(out, "indices"), wanted.equal_nan});
      },
      [wanted](const Tensors& in, std::vector<Answer>& out) {
        return unique_reference(in[0], wanted, out);
      });
  return c;
}

Case counting_bins(const Call& call, std::int64_t bins, std::optional<Operand> weights) {
  Case c = of_x(call);
  add_bins(c, call, bins, weights);
  if (weights) c.dtype = weights->dtype;
  c.run = [](Executor exec, const Tensors& in, const Tensors& out) {
    bincount(exec, in[0], out[0], {input_at(in, 1)});
  };
  c.reference = [](const Tensors& in, std::vector<Answer>& out) {
    bincount_reference(in[0], in.size() > 1 ? &in[1] : nullptr, out[0]);
  };
  return c;
}

Case even_histogram(const Call& call, std::int64_t bins, double low, double high,
                    std::optional<Operand> weights) {
  Case c = of_x(call);
  c.tag("from_" + spell(low) + "_to_" + spell(high));
  c.options["low"] = low;
  c.options["high"] = high;
  add_bins(c, call, bins, weights);
  c.run = [=](Executor exec, const Tensors& in, const Tensors& out) {
    histogram(exec, in[0], out[0], {.low = low, .high = high, .weights = input_at(in, 1)});
  };
  c.reference = [=](const Tensors& in, std::vector<Answer>& out) {
    histogram_reference(in[0], even_edges(low, high, bins), in.size() > 1 ? &in[1] : nullptr,
                        out[0]);
  };
  return c;
}

Case edged_histogram(const Call& call, Operand edges, std::optional<Operand> weights) {
  Case c = of_x(call);
  c.tag("edges_" + std::string(name_of(edges.dtype))).tag(describe(edges.values));
  c.tag(name_of(edges.layout));
  edges.edit = sort_rows;
  c.inputs.push_back(edges);
  add_bins(c, call, edges.shape[0] - 1, weights);
  c.run = [](Executor exec, const Tensors& in, const Tensors& out) {
    histogram(exec, in[0], out[0], {.edges = in[1], .weights = input_at(in, 2)});
  };
  c.reference = [](const Tensors& in, std::vector<Answer>& out) {
    histogram_reference(in[0], load_all<double>(in[1], in[1].size()),
                        in.size() > 2 ? &in[2] : nullptr, out[0]);
  };
  return c;
}

Family compaction_family() {
  return {.operators = {"searchsorted", "unique", "compress", "nonzero", "bincount", "histogram"},
          .plain = plain,
          .parts = {add_search_cases, add_compaction_cases, add_counting_cases,
                    add_compaction_workloads},
          .kind = Family::Kind::irregular};
}

}  // namespace ulpzero::conformance
