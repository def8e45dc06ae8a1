// The CPU's form for a batch of convolutions of a few planes each, such as a depthwise layer. Lanes
// go across the batch, so they all have the same taps and edges. A thread stages a patch of their
// images, padding included, with a register for each place.
#pragma once

#include <cstddef>
#include <optional>

#include <ulpzero/ops/schedules/contraction.hpp>

namespace ulpzero::detail {

struct PlaneForm {
  /// The loops of n or of k, by the coordinate that they move.
  struct Nest {
    Loop images;
    Loop y;
    Loop x;

    [[nodiscard]] Index area() const { return y.extent * x.extent; }
    [[nodiscard]] Index size() const { return images.extent * area(); }
  };

  Nest places;
  Nest taps;         ///< Its images are the planes that one convolution reads.
  bool sums_places;  ///< As a weight's gradient does. Otherwise the taps are the terms.
  Index rows;        ///< The places of a patch.
  Index columns;

  /// For a problem whose loops are as its operator gave them. Absent if another form is quicker.
  static std::optional<PlaneForm> plan(const Call& call, const Contraction& problem);

  [[nodiscard]] Index scratch_bytes(const Contraction& problem) const;
  void run(const Call& call, const Contraction& problem, std::byte* scratch) const;
};

}  // namespace ulpzero::detail
