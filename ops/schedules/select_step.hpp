// One step of a selection: among the candidates of each row, it finds the k with the greatest keys.
// Of equal keys the one at the lower position wins.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/select_blocks.hpp>
#include <ulpzero/ops/schedules/sort_key.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The operands of a step's rows.
enum StepOperand : int { in_candidates, in_values, in_positions, in_blocks, step_operands };

template <class T>
struct Candidates {
  const T* data;
  Index length;
  Index step;
  SortKey<Word<T>> key;
  /// If not null, the winners of a step over the greatest key of each block. Only the elements of
  /// those k blocks are then candidates.
  const Index* blocks;

  /// The most in any row.
  [[nodiscard]] ULPZERO_FN Index count(Index k) const {
    return blocks == nullptr ? length : k * block_length;
  }
};

template <class T>
struct Winners {
  Index k;
  T* values;  ///< Null if the winners are blocks, which the next step will read.
  Index value_step;
  IndexArray positions;
  Index position_step;

  /// `offset` is the row's.
  ULPZERO_KERNEL void put(const Index* offset, Index place, Index position, T value) const {
    if (values != nullptr) values[offset[in_values] + place * value_step] = value;
    positions.set(offset[in_positions] + place * position_step, position);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
