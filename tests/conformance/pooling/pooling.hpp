// Cases for ops/spatial/pool.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ulpzero/ops/spatial/size2d.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

struct Windows {
  Size2d size = 2;  ///< For an adaptive operator, how many there are.
  std::optional<Size2d> stride = {};
  Size2d padding = 0;
  Size2d dilation = 1;
  bool ceil_mode = false;
  bool count_include_pad = true;
  /// Of the indices that `max_pool2d` is asked for, or that its gradient takes in place of int64.
  std::optional<DType> indices = {};
};

/// The call's shape is the image's, for a gradient too. Indices lie as the pooled tensor does.
Case pooling(const Call& call, const Windows& windows = {});

/// The windows along one axis of an image, as the declarations define them.
struct WindowAxis {
  WindowAxis(const Call& call, const Windows& windows, bool rows);

  /// A window's places that lie in the image.
  [[nodiscard]] std::vector<std::int64_t> places(std::int64_t window) const;
  /// How many an average divides by.
  [[nodiscard]] std::int64_t counted(std::int64_t window) const;

  bool adaptive;
  bool count_include_pad;
  std::int64_t image;
  std::int64_t size;
  std::int64_t stride;
  std::int64_t padding;
  std::int64_t dilation;
  std::int64_t count;
};

void pooling_reference(const Call& call, const Windows& windows, const Tensors& inputs,
                       std::vector<Answer>& answers);

Family pooling_family();
void add_pooling_cases(Table& table);
void add_pooling_workloads(Table& table);

}  // namespace ulpzero::conformance
