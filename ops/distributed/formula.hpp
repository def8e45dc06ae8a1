#pragma once

#include <cstdint>

#include <ulpzero/core/dtype.hpp>
#include <ulpzero/core/integer.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>

namespace ulpzero::detail {

/// One of the programs of ops/reduce/programs.hpp, or an exact sum, as data that can be sent.
struct Formula {
  enum Kind : std::uint8_t {
    sum,
    mean,
    vecdot,
    var,
    std,
    plain_norm,
    power_norm,
    extreme,
    arg_extreme,
    exact,
  };

  Kind kind = sum;
  DType dtype = DType::float32;
  Extreme which = Extreme::max;
  int plain_ord = 0;
  double number = 0;  ///< `correction`, or the `ord` of a power norm.
  Index length = 0;   ///< Of a whole row.
};

}  // namespace ulpzero::detail
