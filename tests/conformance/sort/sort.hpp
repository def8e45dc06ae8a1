// The cases of sort, argsort and sort_by_key.
#pragma once

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// What a sort does beside its Call.
struct Sorting {
  bool descending = false;
  bool indices = false;         ///< Whether `sort` gives them too.
  DType values = DType::int32;  ///< Of `sort_by_key`.
  Layout beside = {};           ///< Of those indices or values.
  bool in_place = false;        ///< For the keys.
};

Case sorting(const Call& call, const Sorting& how = {});

/// `sorted_values` gets the indices if `values` is null. Either output may be null.
void sort_reference(const Tensor& keys, const Tensor* values, int axis, bool descending,
                    Answer* sorted_keys, Answer* sorted_values);

Family sort_family();
void add_sort_cases(Table& table);
void add_sort_workloads(Table& table);

}  // namespace ulpzero::conformance
