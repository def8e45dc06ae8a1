#include <ulpzero/perf/curves.hpp>

#include <set>
#include <string>

#include <ulpzero/tests/conformance/sort/sort.hpp>

namespace ulpzero::perf {
namespace {

using conformance::Case;
using conformance::two_to;

/// Every small one, those round each power of two, and an odd and an even one between those.
std::set<std::int64_t> widths() {
  std::set<std::int64_t> all;
  for (std::int64_t width = 1; width <= 32; ++width) all.insert(width);
  for (int power = 5; power < 20; ++power) {
    const std::int64_t low = two_to(power);
    all.insert({low + 1, low / 4 * 5 + 1, low / 2 * 3, 2 * low - 1, 2 * low});
  }
  return all;
}

/// The call itself takes its sizes from the operands.
Case tenfold(Case c) {
  const std::int64_t rows = c.inputs[0].shape[0];
  for (auto* const operands : {&c.inputs, &c.outputs}) {
    for (conformance::Operand& operand : *operands) {
      const bool second_factor = c.op == "matmul" && &operand == &c.inputs[1];
      if (!second_factor && !operand.shape.empty() && operand.shape[0] == rows)
        operand.shape[0] *= 10;
    }
  }
  c.options.erase("multiply_adds");
  c.options["tenfold_of"] = c.name;
  c.benchmark.reset();
  return c.tag("tenfold");
}

}  // namespace

conformance::Table width_rows(std::int64_t elements) {
  conformance::Table rows;
  for (const std::string op : {"sum", "softmax", "cumulative_sum", "sort", "layer_norm"}) {
    for (const std::int64_t width : widths()) {
      if (width > elements) break;
      const conformance::Call call{
          op, DType::float32,       {(elements + width / 2) / width, width}, 1,
          {}, conformance::normal()};
      rows.push_back(op == "sort" ? sorting(call, {.indices = true}) : plain_case(call, 0));
      rows.back().options["width"] = width;
    }
  }
  return rows;
}

conformance::Table growth_rows() {
  conformance::Table rows;
  for (const Case& c : conformance::table()) {
    if (c.benchmark && c.benchmark->core) rows.insert(rows.end(), {c, tenfold(c)});
  }
  return rows;
}

}  // namespace ulpzero::perf
