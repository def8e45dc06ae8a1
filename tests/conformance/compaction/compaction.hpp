// Cases for searchsorted, unique, compress, nonzero, bincount and histogram.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ulpzero/ops/order/searchsorted.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// `call` describes the sorted tensor. With `sort`, its rows are put in order first.
Case searching(const Call& call, const Operand& values, SearchSide side = SearchSide::left,
               DType out = DType::int64, bool sort = true);

// The last output of these three is the count that the call returns. By default the capacity is two
// more than could be needed.

struct Mask {
  Values values;
  Layout layout = {};
  std::optional<std::int64_t> length = {};  ///< If shorter than the axis.
};
/// `call` describes x.
Case compressing(const Call& call, const Mask& mask, std::optional<std::int64_t> capacity = {});
Case finding_nonzero(const Call& call, std::optional<std::int64_t> capacity = {});

struct Wanted {
  bool counts = false;
  bool inverse = false;
  bool indices = false;
  bool equal_nan = true;
};
inline constexpr Wanted all_wanted{true, true, true};
Case finding_unique(const Call& call, const Wanted& wanted = {},
                    std::optional<std::int64_t> capacity = {});

/// `call` describes x. Weights take its shape.
Case counting_bins(const Call& call, std::int64_t bins, std::optional<Operand> weights = {});
Case even_histogram(const Call& call, std::int64_t bins, double low, double high,
                    std::optional<Operand> weights = {});
/// The edges are put in order first.
Case edged_histogram(const Call& call, Operand edges, std::optional<Operand> weights = {});

/// True at about one position in `period`.
inline Values one_in(std::int64_t period) { return rare(0, 1, period); }

// The references. Those that return a count write nothing past it.

/// Sorts along the last axis, in host memory.
void sort_rows(const Tensor& rows);
void searchsorted_reference(const Tensor& sorted, const Tensor& values, SearchSide side,
                            Answer& out);
std::int64_t compress_reference(const Tensor& mask, const Tensor& x, std::optional<int> axis,
                                Answer& out);
std::int64_t nonzero_reference(const Tensor& x, Answer& out);
/// The outputs are the values, and then those wanted in the order of `Wanted`.
std::int64_t unique_reference(const Tensor& x, const Wanted& wanted, std::vector<Answer>& out);
/// `weights` may be null.
void bincount_reference(const Tensor& x, const Tensor* weights, Answer& out);
void histogram_reference(const Tensor& x, const std::vector<double>& edges, const Tensor* weights,
                         Answer& out);
std::vector<double> even_edges(double low, double high, std::int64_t bins);

Family compaction_family();
void add_search_cases(Table& table);
void add_compaction_cases(Table& table);
void add_counting_cases(Table& table);
void add_compaction_workloads(Table& table);

}  // namespace ulpzero::conformance
