// Permutations and weighted draws. Element i of `out` has the draw w of random.hpp, with k = 2.
#pragma once

#include <ulpzero/ops/random/random.hpp>

namespace ulpzero {

struct PermutationOptions {
  int axis = -1;
};

/// Makes each row along the axis a permutation of 0 to n - 1: the stable argsort of its elements'
/// draws. `out` is int64, or int32 if that holds n - 1.
ULPZERO_API void random_permutation(Executor exec, const Draw& draw, const Tensor& out,
                                    const PermutationOptions& options = {});

/// Draws classes with replacement, each with a chance in proportion to its weight. `weights` is
/// floating, of shape (..., K), and `out` has shape (..., n). It is int64, or int32 if that holds
/// K - 1.
///
/// A draw goes down the sum tree of its row, in double. It starts with r = u * total, where u is
/// the top 53 bits of w as a fraction. At each sum left + right, it goes right if r >= left and
/// right > 0, and then takes `left` from r. These steps round as if exponents had no lower limit. A
/// class of weight zero is never drawn, and a chance is off by at most 6 (log2(K) + 2) * 2^-53.
///
/// A negative, infinite or NaN weight is an error, as is a row whose total is 0 or overflows.
ULPZERO_API void random_categorical(Executor exec, const Draw& draw, const ConstTensor& weights,
                                    const Tensor& out);

}  // namespace ulpzero
