// Cases for ops/segment.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <ulpzero/ops/segment/segment.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// A recipe for offsets. The segments share their entries in proportion to their weights: offset s
/// is `margin` + floor(entries * the weights before s / all weights).
struct Partition {
  std::string name;
  std::int64_t count = 0;
  std::int64_t entries = 0;
  std::function<std::int64_t(std::int64_t segment)> weight;
  std::int64_t margin = 0;  ///< Entries at each end that are in no segment.
  DType dtype = DType::int32;
  Layout layout = {};

  [[nodiscard]] std::int64_t length() const { return entries + 2 * margin; }
  [[nodiscard]] std::vector<std::int64_t> offsets() const;
  [[nodiscard]] Operand operand() const;
  /// Adds to the name and the options of a case.
  void describe(Case& c) const;

  [[nodiscard]] Partition with_margin(std::int64_t unused) const;
  [[nodiscard]] Partition stored_as(DType type, const Layout& how = {}) const;
};

Partition even(std::int64_t count, std::int64_t entries);
/// Random lengths, of which about a quarter are 0.
Partition ragged(std::int64_t count, std::int64_t entries);
/// The first half of the segments are empty, the next holds half of the entries, and the rest are
/// even.
Partition lopsided(std::int64_t count, std::int64_t entries);
/// Segment s weighs floor(2^40 / (sqrt(k) sqrt(sqrt(k)))), where k = 1 + 2654435761 s mod count.
Partition power_law(std::int64_t count, std::int64_t entries);
/// These lengths, so many times over.
Partition lengths(const std::vector<std::int64_t>& each, std::int64_t times = 1);

/// What the output of a running sum holds, before and after, where no segment is.
inline constexpr double untouched = 3;

/// The extent of `call.shape` along the axis is replaced by the partition's length.
Case segmented(Call call, const Partition& partition, SegmentScanOptions options = {});

/// A recipe for the structure of a sparse matrix.
struct Pattern {
  Partition rows;
  std::int64_t width = 0;
  /// Appends the columns of a row that has these entries.
  std::function<void(std::int64_t row, std::int64_t first, std::int64_t count,
                     std::vector<std::int64_t>& columns)>
      columns;
  DType dtype = DType::int32;
  Layout layout = {};  ///< Of the columns and the values.
};

/// With gap = max(width / n, 1), entry i, the jth of its row's n, is in column
/// (j gap + (2654435761 i mod 2^32 / 128) mod gap) mod width.
Pattern scattered(const Partition& rows, std::int64_t width);
/// The 7 or 27 neighbours of each point of a cubic grid in C order, cut off at its faces.
Pattern stencil(int points, std::int64_t side);

/// `call.shape` is that of x, less its first axis; the layout is x's too. The inputs are the
/// offsets, columns, values and x. With `checked_once` it goes through a CsrMatrix.
Case sparse_product(const Call& call, const Pattern& pattern, bool checked_once = false);

void segment_reference(const std::string& op, const Tensor& x, const Tensor& offsets,
                       const SegmentScanOptions& options, Answer& answer);
void sparse_reference(const Tensors& in, Answer& answer);

Family segment_family();
void add_segment_cases(Table& table);
void add_sparse_cases(Table& table);
void add_segment_workloads(Table& table);

}  // namespace ulpzero::conformance
