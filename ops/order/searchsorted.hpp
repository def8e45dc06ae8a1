#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

enum class SearchSide { left, right };

struct SearchsortedOptions {
  SearchSide side = SearchSide::left;
};

/// For each value, the number of elements in its row of `sorted` that are less than it or, on the
/// right side, not greater. The order is that of `sort`: -0 equals +0, and NaNs are equal and last.
///
/// `sorted` and `values` have one type, which may be any. `sorted` is a single row, or has the rank
/// and the leading extents of `values`. `out` has the shape of `values` and is int64, or int32 if
/// that holds the length n of a row.
///
/// Rows are not checked. An unsorted one gives a number in [0, n], the same on every backend: from
/// k = 0 and s = n + 1, while s > 1, h = s / 2 - s / 128 is taken from s, and is added to k if
/// element k + h - 1 counts.
ULPZERO_API void searchsorted(Executor exec, const ConstTensor& sorted, const ConstTensor& values,
                              const Tensor& out, const SearchsortedOptions& options = {});

}  // namespace ulpzero
