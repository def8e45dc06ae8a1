// Gathers and scatters as programs make them.
#include <ulpzero/tests/conformance/scatter/scatter.hpp>

namespace ulpzero::conformance {

void add_scatter_workloads(Table& table) {
  const auto add = [&](const std::string& op, const Dims& shape, int axis, const Operand& indices,
                       ScatterReduction reduce = ScatterReduction::sum) {
    const Call call{op, DType::float32, shape, axis, {}, normal()};
    table.push_back(op == "take_along_axis" ? taking_along(call, indices)
                                            : scattering(call, indices, {.reduce = reduce}));
    table.back().extra_row();
  };
  const auto spread = [](const Dims& shape, std::int64_t length, const Layout& layout = {}) {
    return Operand{DType::int64, shape, layout, uniform(0, length)};
  };
  const Layout across{.broadcast = {1}};

  for (const std::string op : {"take_along_axis", "scatter", "scatter_reduce"}) {
    add(op, {8, 128}, 1, spread({8, 16}, 128));
    add(op, {4096, 2048}, 1, spread({4096, 2048}, 2048));
    add(op, {2048, 50257}, 1, spread({2048, 50}, 50257));  // The best of each row of logits.
    add(op, {4194304}, 0, spread({4194304}, 4194304));
    add(op, {100000, 64}, 0, spread({1000000, 64}, 100000, across));  // The edges of a graph.
  }
  add("scatter_reduce", {100000, 64}, 0, {DType::int64, {1000000, 64}, across, zipf(100000)},
      ScatterReduction::max);
  add("scatter_reduce", {100000, 64}, 0, spread({1000000, 64}, 100000, across),
      ScatterReduction::mean);
  // Repeated indices should take at most twice the time of spread ones.
  add("scatter", {4194304}, 0, {DType::int64, {4194304}, {}, constant(7)});
}

}  // namespace ulpzero::conformance
