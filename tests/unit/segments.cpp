// Segments against the operators that they restart, and their bad input.
#include <limits>
#include <utility>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/reduce/reduce.hpp>
#include <ulpzero/ops/scan/scan.hpp>
#include <ulpzero/ops/segment/sparse.hpp>
#include <ulpzero/tests/conformance/generate.hpp>
#include <ulpzero/tests/conformance/segment/segment.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

constexpr const char* scan = "segment_cumulative_sum";

/// A few segments of lengths from every binade up to 2^15, with margins.
Partition random_partition(Bits seed) {
  std::vector<std::int64_t> each;
  for (int s = 0; s < 12; ++s) {
    const Bits random = split_mix(seed, s);
    each.push_back(1 + static_cast<std::int64_t>((random >> 49) >> random % 16));
  }
  return lengths(each).with_margin(static_cast<std::int64_t>(seed % 3));
}

/// Checks that `by_slice(exec, a slice of x, its place in an output)` gives the bits of the case.
template <class BySlice>
void check_slices(const Case& c, const Partition& partition, const BySlice& by_slice) {
  CAPTURE(c.name);
  const std::vector<std::int64_t> offsets = partition.offsets();
  for (const Executor exec : executors()) {
    const Instance sliced(exec, c);
    for (std::int64_t s = 0; s < partition.count; ++s) {
      const auto at = static_cast<std::size_t>(s);
      const Slice entries{offsets[at], offsets[at + 1]};
      by_slice(exec, slice(sliced.input_tensors()[0], 0, entries),
               slice(sliced.output_tensors()[0], 0, c.op == scan ? entries : Slice{s, s + 1}));
    }
    CHECK(sliced.digest() == digest_of_run(exec, c));
  }
}

using Changes = std::vector<std::pair<std::int64_t, std::int64_t>>;

/// The operand with these values at these positions.
Operand changed(Operand operand, const Changes& changes) {
  operand.edit = [edit = operand.edit, changes](const Tensor& tensor) {
    edit(tensor);
    for (const auto& [position, value] : changes)
      Elements(tensor).store(position, static_cast<Bits>(value));
  };
  return operand;
}

void check_changes_refused(const Case& c, std::size_t input, const Changes& changes,
                           const std::string& words) {
  check_refused(c, ErrorKind::index, {words}, [&](Executor exec, Tensors in, const Tensor& out) {
    const Buffer wrong(exec, changed(c.inputs[input], changes));
    in[input] = wrong.tensor();
    c.run(exec, in, {out});
  });
}

std::int64_t highest(DType type) { return type == i32 ? INT32_MAX : INT64_MAX; }

/// Of a case whose offsets are 0, 10, ..., 5000.
void check_bad_offsets(const Case& c, std::size_t input) {
  const std::int64_t most = highest(c.inputs[input].dtype);
  const auto outside = [&](std::int64_t position, std::int64_t offset) {
    check_changes_refused(c, input, {{position, offset}},
                          "offset " + std::to_string(offset) + " at position " +
                              std::to_string(position) + " is outside [0, 5000]");
  };
  outside(0, -1);
  outside(500, 5001);
  outside(64, most);
  outside(250, -most - 1);
  check_changes_refused(c, input, {{400, -5}, {128, 3}},
                        "offset 3 at position 128 is below the one before it, 1270");
}

Pattern with_columns(Pattern pattern, DType type) {
  pattern.dtype = type;
  return pattern;
}

Call product(const Dims& columns) { return {columns.empty() ? "spmv" : "spmm", f32, columns}; }

TEST_SUITE("segments" * needs_float32) {
  TEST_CASE("each segment has the bits of the reduction of its slice") {
    const std::pair<const char*, decltype(&sum)> reductions[] = {
        {"segment_sum", sum}, {"segment_mean", mean}, {"segment_min", min}, {"segment_max", max}};
    for (Bits seed = 0; seed < 24; ++seed) {
      const Partition partition = random_partition(seed);
      const auto& reduction = reductions[seed < 12 ? 0 : seed % 4];
      const Dims shape = seed % 5 == 0 ? Dims{0, 9} : Dims{0};
      check_slices(segmented({reduction.first, f32, shape}, partition), partition,
                   [&](Executor exec, const Tensor& x, const Tensor& out) {
                     reduction.second(exec, x, out, {.axis = 0, .keepdims = true});
                   });
    }
  }

  TEST_CASE("each segment has the bits of the cumulative sum of its slice") {
    for (Bits seed = 0; seed < 16; ++seed) {
      const Partition partition = random_partition(seed);
      const ScanOptions options{
          .axis = 0, .exclusive = (seed & 1) != 0, .reverse = (seed & 2) != 0};
      const Dims shape = seed % 5 == 0 ? Dims{0, 9} : Dims{0};
      check_slices(
          segmented({scan, f32, shape}, partition, {0, options.exclusive, options.reverse}),
          partition, [&](Executor exec, const Tensor& x, const Tensor& out) {
            cumulative_sum(exec, x, out, options);
          });
    }
  }

  TEST_CASE("each column of spmm has the bits of spmv") {
    for (Bits seed = 0; seed < 4; ++seed) {
      const Case c = sparse_product(product({12}), scattered(random_partition(seed), 300));
      for (const Executor exec : executors()) {
        const Instance by_column(exec, c);
        const Tensors& in = by_column.input_tensors();
        const auto column = [](const Tensor& matrix, std::int64_t j) {
          return Tensor(static_cast<float*>(matrix.data) + j, {matrix.shape[0]}, {12});
        };
        for (std::int64_t j = 0; j < 12; ++j)
          spmv(exec, {in[0], in[1], in[2]}, column(in[3], j),
               column(by_column.output_tensors()[0], j));
        CHECK(by_column.digest() == digest_of_run(exec, c));
      }
    }
  }

  TEST_CASE("bad offsets") {
    for (const Partition& partition : {even(500, 5000), even(500, 5000).stored_as(i64),
                                       even(500, 5000).stored_as(i64, {.step = 2})}) {
      for (const Dims& shape : {Dims{0}, Dims{0, 8}, Dims{0, 0}}) {
        check_bad_offsets(segmented({"segment_sum", f32, shape}, partition), 1);
        check_bad_offsets(segmented({scan, f32, shape}, partition, {.reverse = shape.size() == 1}),
                          1);
      }
      for (const Dims& columns : {Dims{}, Dims{8}})
        check_bad_offsets(sparse_product(product(columns), scattered(partition, 90)), 0);
    }
    check_changes_refused(segmented({"segment_max", f32, {0}}, even(0, 0)), 1, {{0, 1}},
                          "offset 1 at position 0 is outside [0, 0]");
  }

  TEST_CASE("bad columns") {
    for (const DType type : {i32, i64}) {
      for (const Dims& columns : {Dims{}, Dims{1}, Dims{3}, Dims{8}, Dims{0}}) {
        const Case c = sparse_product(product(columns),
                                      with_columns(scattered(lopsided(400, 12000), 90), type));
        for (const std::int64_t column :
             {std::int64_t{90}, std::int64_t{-1}, highest(type), -highest(type) - 1}) {
          const std::int64_t first = column == 90 ? 11998 : 4321;
          check_changes_refused(c, 1, {{11999, column}, {first + 1, column}, {first, column}},
                                "column " + std::to_string(column) + " at position " +
                                    std::to_string(first) + " is outside a matrix of width 90");
        }
      }
    }
    check_edit_refused(sparse_product(product({}), scattered(even(3, 9), 5)), ErrorKind::index,
                       {"position 0", "width 0"}, [](Tensors& in, Tensor&) { in[3].shape = {0}; });
  }

  TEST_CASE("bad arguments") {
    const Case c = segmented({"segment_sum", f32, {0, 4}}, even(5, 20));
    const auto value = ErrorKind::value;
    check_edit_refused(c, ErrorKind::type, {"offsets", "float32"},
                       [](Tensors& in, Tensor&) { in[1].dtype = f32; });
    check_edit_refused(c, value, {"offsets", "vector"},
                       [](Tensors& in, Tensor&) { in[1].shape = {0}; });
    check_edit_refused(c, value, {"offsets", "vector"},
                       [](Tensors& in, Tensor&) { in[1] = {in[1].data, i32, {2, 3}}; });
    check_edit_refused(c, value, {"out", "must have shape"},
                       [](Tensors&, Tensor& out) { --out.shape[0]; });
    check_edit_refused(c, value, {"overlaps x"},
                       [](Tensors& in, Tensor& out) { out.data = in[0].data; });
    check_edit_refused(c, value, {"overlaps offsets"},
                       [](Tensors& in, Tensor& out) { in[1].data = out.data; });

    const Case p = sparse_product(product({}), scattered(even(5, 20), 7));
    check_edit_refused(p, value, {"values", "must have shape"},
                       [](Tensors& in, Tensor&) { --in[2].shape[0]; });
    check_edit_refused(p, value, {"x", "rank 1"},
                       [](Tensors& in, Tensor&) { in[3] = {in[3].data, f32, {7, 1}}; });
    check_edit_refused(p, ErrorKind::type, {"x is int32"},
                       [](Tensors& in, Tensor&) { in[3].dtype = i32; });
    check_edit_refused(p, value, {"y", "overlaps x"},
                       [](Tensors& in, Tensor& out) { out.data = in[3].data; });
  }

  TEST_CASE("a CsrMatrix checks once, and its products stay in bounds") {
    for (const Dims& columns : {Dims{}, Dims{8}}) {
      const Case c = sparse_product(product(columns), scattered(lopsided(400, 12000), 90), true);
      for (const Executor exec : executors()) {
        const std::string right = digest_of_run(exec, c);
        const Instance instance(exec, c);
        const Tensors& in = instance.input_tensors();
        fill(exec, in[0], varied());
        instance.run();
        CHECK(instance.digest() == right);
        check_throws("CsrMatrix", ErrorKind::index, {"offset"}, [&] { c.prepare(exec, in); });
        fill(exec, in[1], varied());
        instance.run();
        fence(exec);
      }
    }
  }

  TEST_CASE("a CsrMatrix refuses what it was not made for") {
    const Case c = sparse_product(product({}), scattered(even(5, 20), 7));
    for (const Executor exec : executors()) {
      const Instance instance(exec, c);
      const Tensors& in = instance.input_tensors();
      const Csr csr{in[0], in[1], in[2]};
      const auto refused = [&](const CsrMatrix& a, const std::string& words) {
        check_throws("spmv", ErrorKind::value, {words},
                     [&] { spmv(exec, a, in[3], instance.output_tensors()[0]); });
      };
      refused(CsrMatrix(), "empty");
      refused(CsrMatrix(exec, csr, 8), "width 8");
      check_throws("CsrMatrix", ErrorKind::index, {"width 2"}, [&] { CsrMatrix(exec, csr, 2); });
      check_throws("CsrMatrix", ErrorKind::value, {"-1"}, [&] { CsrMatrix(exec, csr, -1); });
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
