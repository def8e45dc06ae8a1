// Sums of products: matrix products, and convolutions whose image is never unfolded.
//
//   out[batch, m, n] = (the sum over k of a[batch, m, k] * b[batch, k, n]) + bias[batch, m, n]
//
// The sum is an FMA chain from +0 over each chunk of k, and the chunks are joined by the sum tree.
#pragma once

#include <optional>
#include <span>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/dtype.hpp>
#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {

/// The terms in one FMA chain. It is part of the numerical contract, and no tuning value.
inline constexpr Index contraction_chunk = 1024;

/// One axis of an image. Coordinate c names position c / step if that is a whole number in
/// [0, extent). Any other names a +0, which is multiplied like any other element.
struct ImageAxis {
  Index first = 0;  ///< The coordinate at the first iteration of every loop.
  Index step = 1;
  Index extent = 1;
  Index stride = 0;  ///< Between positions, in elements.
};

struct Image {
  ImageAxis y;
  ImageAxis x;
};

struct Workspace;

struct Contraction {
  /// The places in each loop's strides. The last two move the coordinates in `image`.
  enum Operand : int { of_a, of_b, of_out, of_bias, of_y, of_x };

  DType dtype = DType::float32;  ///< Of every tensor: a floating type.
  const void* a = nullptr;
  const void* b = nullptr;
  const void* bias = nullptr;  ///< Optional.
  void* out = nullptr;         ///< It overlaps nothing.

  // Each has at most max_rank loops, unmerged, and may have no iterations.
  Loops batch;
  Loops m;  ///< They move neither b nor its coordinates.
  Loops n;  ///< They do not move a.
  Loops k;  ///< Their order is the order of the sum.

  /// If set, the position that the coordinates name is added to the offset in b.
  std::optional<Image> image;

  /// If not empty, chunk i has the terms from cuts[i] up to cuts[i + 1]: at least one, and at most
  /// `contraction_chunk`. Only for the CPU, and an image that `fits_sources`.
  std::span<const Index> cuts;

  Workspace* workspace = nullptr;  ///< For a call of several steps: see `run_in_steps`.
};

/// Leases the call's scratch, unless there is a workspace. It stays under 256 MiB.
void contract(Call& call, Contraction problem);

}  // namespace ulpzero::detail
