// What a row program's hooks read and write: one element for each row, in scalar code. That is
// little of the traffic, so their types are resolved as the kernel runs.
#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The rows that a group's lanes lie over. A row's number is its place in C order.
struct RowSet {
  Index first;
  Index stride;
  int log_span;
  int count;
  bool stores;  ///< Whether this group, of all that work on these rows, is the one to write.

  /// Calls f(row, put), in which put(lanes, value) gives a value to the lanes of that row. Lanes
  /// past the last row repeat another.
  template <class F>
  ULPZERO_KERNEL void read(const F& f) const {
    if (!shapes::any_span && log_span != 0) {
      return f(first, [](auto& lanes, auto value) { lanes = value; });
    }
    each_lane_in_turn([&](int lane) {
      f(first + greater(lesser(lane >> log_span, count - 1), 0) * stride,
        [&](auto& lanes, auto value) { set_lane(lanes, lane, value); });
    });
  }

  /// f of each row's value. A CPU divides a scalar several times as fast as a register.
  template <class V, class F>
  [[nodiscard]] ULPZERO_KERNEL V for_each(const V& values, const F& f) const {
    if constexpr (!shapes::any_span) {
      if (log_span != 0) return V(f(lane_of(values, 0)));
    }
    return f(values);
  }

  /// Calls f(row, lane) once for each row, in all, with one of its lanes.
  template <class F>
  ULPZERO_KERNEL void write(const F& f) const {
    if (!stores) return;
    if (!shapes::any_span && log_span != 0) return f(first, 0);
    each_lane_in_turn([&](int lane) {
      const int row = lane >> log_span;
      if (lane == row << log_span && row < count) f(first + row * stride, lane);
    });
  }
};

/// Floating elements whose compute type is C.
template <class C>
struct Floats : RowTensor {
  [[nodiscard]] ULPZERO_KERNEL bool present() const { return data != nullptr; }

  [[nodiscard]] ULPZERO_KERNEL C load(Index offset) const {
    if (sizeof(C) == 8 || dtype == DType::float32) return static_cast<const C*>(data)[offset];
    const std::uint32_t word = static_cast<const std::uint16_t*>(data)[offset];
    return dtype == DType::float16 ? decode<Float16>(word) : decode<BFloat16>(word);
  }

  [[nodiscard]] ULPZERO_KERNEL C load_or(Index offset, C absent) const {
    return present() ? load(offset) : absent;
  }

  /// Rounds a float or a double once, and does nothing if the tensor is left out.
  template <class From>
  ULPZERO_KERNEL void store(Index offset, From value) const {
    if (!present()) return;
    if (sizeof(C) == 8 || dtype == DType::float32) return store_computed(offset, value);
    static_cast<std::uint16_t*>(data)[offset] = static_cast<std::uint16_t>(
        dtype == DType::float16 ? encode<Float16>(value) : encode<BFloat16>(value));
  }

  /// The same for a tensor known to hold C.
  template <class From>
  ULPZERO_KERNEL void store_computed(Index offset, From value) const {
    if (present()) static_cast<Word<C>*>(data)[offset] = encode<C>(value);
  }
};

/// The first N tensors of a PerRow.
template <class C, int N>
struct RowValues {
  Walk<N> walk;
  Floats<C> tensors[N];

  RowValues() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): the same thing, for a kernel.
  RowValues(const PerRow& per_row) : walk(per_row.rows), tensors{} {
    for (int i = 0; i < N; ++i) tensors[i] = {per_row.tensors[i]};
  }

  ULPZERO_KERNEL const Floats<C>& operator[](int i) const { return tensors[i]; }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
