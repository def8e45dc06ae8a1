#include <ulpzero/tests/conformance/table.hpp>

#include <stdexcept>

namespace ulpzero::conformance {

Family reduce_family();
Family normalize_family();
Family index_family();
Family elementwise_family();
Family movement_family();
Family random_family();
Family scan_family();
Family norm_family();
Family loss_family();
Family sort_family();
Family selection_family();
Family compaction_family();
Family segment_family();
Family scatter_family();
Family linalg_family();
Family convolution_family();
Family pooling_family();
Family optimizer_family();
Family exact_family();
Family founding_family();
Case wide_dense_network(const Call& call);
void add_long_axes(Table& table);

const std::vector<Family>& families() {
  static const std::vector<Family> all{
      reduce_family(),   normalize_family(), index_family(),     elementwise_family(),
      movement_family(), random_family(),    scan_family(),      norm_family(),
      loss_family(),     sort_family(),      selection_family(), compaction_family(),
      segment_family(),  scatter_family(),   linalg_family(),    convolution_family(),
      pooling_family(),  optimizer_family(), exact_family(),     founding_family()};
  return all;
}

const Table& table() {
  static const Table all = [] {
    Table cases;
    for (const Family& family : families()) {
      for (const auto add : family.parts) add(cases);
    }
    add_long_axes(cases);
    std::erase_if(cases, [](const Case& c) { return !c.built(); });
    return cases;
  }();
  return all;
}

Case plain_case(const Call& call, std::int64_t indices) {
  if (call.op == "wide_dense_network") return wide_dense_network(call);
  std::string known;
  for (const Family& family : families()) {
    for (const std::string& op : family.operators) {
      if (op == call.op) return family.plain(call, indices);
      known += (known.empty() ? "" : ", ") + op;
    }
  }
  throw std::invalid_argument("no operator is named '" + call.op + "'; choose from " + known);
}

std::vector<std::int64_t> round_powers_of_two(int first, int last) {
  std::vector<std::int64_t> lengths;
  for (int power = first; power <= last; ++power) {
    for (const int step : {-1, 0, 1}) lengths.push_back(two_to(power) + step);
  }
  return lengths;
}

std::vector<Layout> unusual_layouts() {
  return {{.left = true}, {.offset = 1}, {.pad = 1},   {.pad = 12},
          {.step = 2},    {.flip = {0}}, {.flip = {1}}};
}

std::vector<Dims> transposed_shapes() { return {{128, 128}, {131, 67}, {1001, 3}, {2, 1001}}; }

}  // namespace ulpzero::conformance
