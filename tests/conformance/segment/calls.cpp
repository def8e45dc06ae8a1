#include <map>
#include <stdexcept>

#include <ulpzero/ops/segment/sparse.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/segment/segment.hpp>

namespace ulpzero::conformance {
namespace {

/// The columns in the margins are -1, which no row may use.
void write_columns(const Pattern& pattern, const Tensor& tensor) {
  const Elements elements(tensor);
  const std::vector<std::int64_t> offsets = pattern.rows.offsets();
  std::vector<std::int64_t> columns;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    std::int64_t entry = offsets[row];
    columns.clear();
    pattern.columns(static_cast<std::int64_t>(row), entry, offsets[row + 1] - entry, columns);
    for (const std::int64_t column : columns) elements.store(entry++, static_cast<Bits>(column));
  }
}

template <class Matrix>
void multiply(Executor exec, const Matrix& a, const Tensor& x, const Tensor& y, bool vector) {
  if (vector) return spmv(exec, a, x, y);
  spmm(exec, a, x, y);
}

/// A sparse product takes the shape for its matrix's, and `indices` for its entries.
Case plain_segment_case(const Call& call, std::int64_t indices) {
  if (call.shape.empty()) throw std::invalid_argument(call.op + " needs a shape with an axis");
  if (call.op.starts_with("segment")) {
    const int axis = call.single_axis(0);
    const std::int64_t length =
        call.shape[(axis % call.shape.size() + call.shape.size()) % call.shape.size()];
    return segmented(call, even(indices, length).stored_as(DType::int64));
  }
  Call product = call;
  product.axis = {};
  product.shape = call.op == "spmv" ? Dims{} : Dims{call.shape.size() > 2 ? call.shape[2] : 9};
  return sparse_product(product, scattered(even(call.shape[0], indices).stored_as(DType::int64),
                                           call.shape[call.shape.size() > 1 ? 1 : 0]));
}

}  // namespace

Case segmented(Call call, const Partition& partition, SegmentScanOptions options) {
  static const std::map<std::string, decltype(&segment_sum)> reductions{
      {"segment_sum", segment_sum},
      {"segment_mean", segment_mean},
      {"segment_min", segment_min},
      {"segment_max", segment_max}};
  call.axis = options.axis = call.single_axis(0);
  const std::int64_t axis = call.axes()[0];
  const bool scans = call.op == "segment_cumulative_sum";
  Dims shape = call.shape;
  if (axis >= 0 && axis < shape.size()) {  // Otherwise the operator says what is wrong.
    call.shape[static_cast<int>(axis)] = partition.length();
    shape[static_cast<int>(axis)] = scans ? partition.length() : partition.count;
  }
  Case c(call);
  partition.describe(c);
  if (options.exclusive) c.tag("exclusive").options["exclusive"] = std::int64_t{1};
  if (options.reverse) c.tag("reverse").options["reverse"] = std::int64_t{1};

  const bool widens = call.op.ends_with("sum") && !is_floating(call.dtype);
  c.inputs = {{call.dtype, call.shape, call.layout, call.values}, partition.operand()};
  c.outputs = {{widens ? DType::int64 : call.dtype, shape, call.out,
                scans && partition.margin > 0 ? constant(untouched) : poison()}};
  c.run = [op = scans ? nullptr : reductions.at(call.op), options](Executor exec, const Tensors& in,
                                                                   const Tensors& out) {
    if (op == nullptr) return segment_cumulative_sum(exec, in[0], in[1], out[0], options);
    op(exec, in[0], in[1], out[0], {.axis = options.axis});
  };
  c.reference = [op = call.op, options](const Tensors& in, std::vector<Answer>& out) {
    segment_reference(op, in[0], in[1], options, out[0]);
  };
  return c;
}

Case sparse_product(const Call& call, const Pattern& pattern, bool checked_once) {
  Call named = call;
  named.shape = {pattern.rows.count, pattern.width};
  Dims x{pattern.width};
  Dims y{pattern.rows.count};
  for (const std::int64_t extent : call.shape) {
    for (Dims* const shape : {&named.shape, &x, &y}) shape->push_back(extent);
  }
  Case c = without_axis(named);
  pattern.rows.describe(c);
  c.tag("at_" + std::string(name_of(pattern.dtype))).tag(name_of(pattern.layout));

  const Dims entries{pattern.rows.length()};
  c.inputs = {pattern.rows.operand(),
              {pattern.dtype, entries, pattern.layout, constant(-1),
               [pattern](const Tensor& columns) { write_columns(pattern, columns); }},
              {call.dtype, entries, pattern.layout, call.values},
              {call.dtype, x, call.layout, call.values}};
  c.outputs = {{call.dtype, y, call.out}};
  c.reference = [](const Tensors& in, std::vector<Answer>& out) { sparse_reference(in, out[0]); };
  const bool vector = call.op == "spmv";
  c.run = [vector](Executor exec, const Tensors& in, const Tensors& out) {
    multiply(exec, Csr{in[0], in[1], in[2]}, in[3], out[0], vector);
  };
  if (!checked_once) return c;

  c.tag("checked_once").options["checked_once"] = std::int64_t{1};
  c.prepare = [vector, width = pattern.width](Executor home, const Tensors& given) -> Case::Run {
    return [vector, a = CsrMatrix(home, {given[0], given[1], given[2]}, width)](
               Executor exec, const Tensors& in, const Tensors& out) {
      multiply(exec, a, in[3], out[0], vector);
    };
  };
  c.run = [prepare = c.prepare](Executor exec, const Tensors& in, const Tensors& out) {
    prepare(exec, in)(exec, in, out);
  };
  return c;
}

Family segment_family() {
  return {.operators = {"segment_sum", "segment_mean", "segment_min", "segment_max",
                        "segment_cumulative_sum", "spmv", "spmm"},
          .plain = plain_segment_case,
          .parts = {add_segment_cases, add_sparse_cases, add_segment_workloads},
          .kind = Family::Kind::irregular};
}

}  // namespace ulpzero::conformance
