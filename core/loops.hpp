// A nest of loops over several tensors at once: what is left of their descriptors once an operator
// has matched up their axes.
#pragma once

#include <ulpzero/core/dims.hpp>
#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

inline constexpr int max_operands = 6;

struct Loop {
  Index extent = 1;
  Index stride[max_operands] = {};  ///< Of each operand, in elements.
};

/// Outermost first. Iterations are numbered in C order.
class Loops {
 public:
  // A small call makes a dozen of these, so only the loops in use are initialized or copied.
  Loops() {}  // NOLINT(modernize-use-equals-default)
  Loops(const Loops& other) { *this = other; }
  Loops& operator=(const Loops& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    size_ = other.size_;
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < size_; ++i) loops_[i] = other.loops_[i];
    return *this;
  }
  ~Loops() = default;

  /// Adds an innermost loop, unless its extent is 1.
  void push(const Loop& loop) {
    if (loop.extent != 1) (*this)[size_++] = loop;
  }

  /// Removes and returns the innermost loop; one of extent 1 if there is none.
  Loop pop() { return size_ == 0 ? Loop{} : (*this)[--size_]; }

  [[nodiscard]] Loop innermost() const { return size_ == 0 ? Loop{} : (*this)[size_ - 1]; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] Index iterations() const {
    Index count = 1;
    for (const Loop& loop : *this) count *= loop.extent;
    return count;
  }

  Loop& operator[](int i) { return loops_[i]; }
  const Loop& operator[](int i) const { return loops_[i]; }
  Loop* begin() { return loops_; }
  Loop* end() { return loops_ + size_; }
  [[nodiscard]] const Loop* begin() const { return loops_; }
  [[nodiscard]] const Loop* end() const { return loops_ + size_; }

  /// Joins neighbours that every operand steps through evenly. Iterations keep their numbers.
  void merge();

  /// Moves an operand's shortest strides innermost, and its zero strides outermost.
  void sort_by_stride(int operand);

  /// Sets an operand's strides so that its offset is the number of the iteration.
  void number(int operand);

  /// Whether an operand has stride 1 innermost, and multiples of `alignment`, a power of two,
  /// elsewhere.
  [[nodiscard]] bool contiguous(int operand, Index alignment) const;

  /// Whether all of an operand's strides are multiples of `alignment`.
  [[nodiscard]] bool aligned(int operand, Index alignment) const;

 private:
  union {
    Loop loops_[max_rank];
  };
  int size_ = 0;
};

}  // namespace ulpzero::detail
