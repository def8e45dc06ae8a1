// How the kernels of a contraction find its elements, and store its results.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/ops/schedules/contraction_form.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Offsets, and coordinates in the image. An element's is the sum of those of its iterations.
template <class Int>
struct Offsets {
  Int a = 0;
  Int b = 0;
  Int out = 0;
  Int bias = 0;
  Int y = 0;
  Int x = 0;

  ULPZERO_FN Offsets operator+(const Offsets& other) const {
    return {a + other.a, b + other.b, out + other.out, bias + other.bias, y + other.y, x + other.x};
  }
  ULPZERO_FN Offsets operator-(const Offsets& other) const {
    return {a - other.a, b - other.b, out - other.out, bias - other.bias, y - other.y, x - other.x};
  }
  ULPZERO_FN Offsets operator*(Int times) const {
    return {a * times, b * times, out * times, bias * times, y * times, x * times};
  }
};
using Place = Offsets<Index>;

/// From coordinates to elements of b.
struct ImageMap {
  struct Axis {
    Divider step;
    Index extent = 1;
    Index stride = 0;
  };

  Axis y;
  Axis x;
  bool present = false;
  /// Whether `inside` is all that an element needs: the steps are 1, the coordinates of every Place
  /// and of their sums fit in an int, and Place::b counts the position in. True of no image, too.
  bool plain = true;

  /// For a plain map.
  [[nodiscard]] ULPZERO_FN bool inside(int at_y, int at_x) const {
    return static_cast<unsigned>(at_y) < static_cast<unsigned>(y.extent) &&
           static_cast<unsigned>(at_x) < static_cast<unsigned>(x.extent);
  }

  /// The offset in b, or `nowhere` for a +0. For any map.
  [[nodiscard]] ULPZERO_FN Index find(Index b, Index at_y, Index at_x) const {
    if ((at_y | at_x) < 0) return nowhere;
    const Divider::Result row = y.step.divide(at_y);
    const Divider::Result column = x.step.divide(at_x);
    const bool found = (row.remainder | column.remainder) == 0 && row.quotient < y.extent &&
                       column.quotient < x.extent;
    return found ? b + row.quotient * y.stride + column.quotient * x.stride : nowhere;
  }
};

/// The Place of each iteration of a contraction's four nests, which must all have some. That of the
/// batch includes the image's first coordinates.
class Places {
 public:
  Places() = default;
  explicit Places(Contraction problem)
      : batches(problem.batch.iterations()),
        rows(problem.m.iterations()),
        columns(problem.n.iterations()),
        terms(problem.k.iterations()) {
    using Of = Contraction;
    if (problem.image) map_image(problem);
    batch_ = Walk<6>(problem.batch);
    m_ = walk_of<Of::of_a, Of::of_out, Of::of_bias>(problem.m);
    n_ = Walk<5>(problem.n, Of::of_b);
    k_ = walk_of<Of::of_a, Of::of_b, Of::of_y, Of::of_x>(problem.k);
  }

  Index batches;
  Index rows;     ///< The iterations of m,
  Index columns;  ///< of n,
  Index terms;    ///< and of k.
  ImageMap image;

  [[nodiscard]] ULPZERO_FN Place batch(Index i) const {
    const Spot<6> spot = batch_.at(i);
    const Index* const at = spot.offset;
    return {at[0], at[1] + first_b_, at[2], at[3], at[4] + first_y_, at[5] + first_x_};
  }
  [[nodiscard]] ULPZERO_FN Place m(Index i) const {
    const Spot<3> spot = m_.at(i);
    return {spot.offset[0], 0, spot.offset[1], spot.offset[2], 0, 0};
  }
  [[nodiscard]] ULPZERO_FN Place n(Index i) const {
    const Spot<5> spot = n_.at(i);
    return {0, spot.offset[0], spot.offset[1], spot.offset[2], spot.offset[3], spot.offset[4]};
  }
  [[nodiscard]] ULPZERO_FN Place k(Index i) const {
    const Spot<4> spot = k_.at(i);
    return {spot.offset[0], spot.offset[1], 0, 0, spot.offset[2], spot.offset[3]};
  }

  // A step of the innermost loop, and that loop's extent.

  [[nodiscard]] ULPZERO_FN Place batch_step() const {
    return {batch_.step(0), batch_.step(1), batch_.step(2),
            batch_.step(3), batch_.step(4), batch_.step(5)};
  }
  [[nodiscard]] ULPZERO_FN Place m_step() const {
    return {m_.step(0), 0, m_.step(1), m_.step(2), 0, 0};
  }
  [[nodiscard]] ULPZERO_FN Place n_step() const {
    return {0, n_.step(0), n_.step(1), n_.step(2), n_.step(3), n_.step(4)};
  }
  [[nodiscard]] ULPZERO_FN Place k_step() const {
    return {k_.step(0), k_.step(1), 0, 0, k_.step(2), k_.step(3)};
  }
  [[nodiscard]] ULPZERO_FN Index batch_line() const { return batch_.line(); }
  [[nodiscard]] ULPZERO_FN Index m_line() const { return m_.line(); }
  [[nodiscard]] ULPZERO_FN Index n_line() const { return n_.line(); }
  [[nodiscard]] ULPZERO_FN Index k_line() const { return k_.line(); }

  // The iterations left in that loop, from iteration i on.

  [[nodiscard]] ULPZERO_FN Index batch_left(Index i) const { return batch_.at(i).run; }
  [[nodiscard]] ULPZERO_FN Index m_left(Index i) const { return m_.at(i).run; }
  [[nodiscard]] ULPZERO_FN Index n_left(Index i) const { return n_.at(i).run; }
  [[nodiscard]] ULPZERO_FN Index k_left(Index i) const { return k_.at(i).run; }

 private:
  template <int... operands>
  static Walk<sizeof...(operands)> walk_of(Loops loops) {
    for (Loop& loop : loops) loop = {loop.extent, {loop.stride[operands]...}};
    return Walk<sizeof...(operands)>(loops);
  }

  void map_image(Contraction& problem) {
    const Image given = *problem.image;
    first_y_ = given.y.first;
    first_x_ = given.x.first;
    image.present = true;
    image.plain = is_plain(problem, given.y, Contraction::of_y) &&
                  is_plain(problem, given.x, Contraction::of_x);
    if (image.plain) {
      first_b_ = count_in_b(problem, problem.image->y, Contraction::of_y) +
                 count_in_b(problem, problem.image->x, Contraction::of_x);
    }
    image.y = {Divider(given.y.step), given.y.extent, problem.image->y.stride};
    image.x = {Divider(given.x.step), given.x.extent, problem.image->x.stride};
  }

  Walk<6> batch_;
  Walk<3> m_;
  Walk<5> n_;
  Walk<4> k_;
  Index first_b_ = 0;
  Index first_y_ = 0;
  Index first_x_ = 0;
};

/// Where finished sums go.
template <class T>
struct Results {
  T* out;
  const T* bias;

  Results() = default;
  explicit Results(const Contraction& problem)
      : out(static_cast<T*>(problem.out)), bias(static_cast<const T*>(problem.bias)) {}

  ULPZERO_KERNEL void store(const Place& at, Compute<T> sum) const {
    out[at.out] = narrow<T>(bias != nullptr ? sum + widen(bias[at.bias]) : sum);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
