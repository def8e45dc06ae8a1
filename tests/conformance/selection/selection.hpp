// Cases for top_k, random_permutation and random_categorical.
#pragma once

#include <cstdint>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

struct Picks {
  std::int64_t k;
  bool largest = true;
  DType index = DType::int64;
};

/// `call.out` is the layout of both outputs.
Case top_k_case(const Call& call, const Picks& picks);
/// The call's type is that of the output.
Case permutation_case(const Call& call, std::uint64_t offset = 0);
Case categorical_case(const Call& call, std::int64_t draws, DType index = DType::int64,
                      std::uint64_t offset = 0);

/// Makes any floating elements into weights: each loses its sign, and NaN and infinity become 1.
void make_weights(const Tensor& elements);

void top_k_reference(const Tensor& x, int axis, bool largest, Answer& values, Answer& indices);
void permutation_reference(std::uint64_t offset, int axis, Answer& answer);
void categorical_reference(std::uint64_t offset, const Tensor& weights, Answer& answer);
/// The draw of element n of the stream.
std::uint64_t draw_at(std::uint64_t n);

void add_top_k_cases(Table& table);
void add_sampling_cases(Table& table);
void add_selection_workloads(Table& table);

}  // namespace ulpzero::conformance
