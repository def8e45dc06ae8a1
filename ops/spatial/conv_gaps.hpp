// Contractions over an image with a step, most of whose terms multiply a +0 in one of its gaps.
//
// A finite number times +0 can change a total in one way only: from -0, which it reaches by
// underflow alone, to +0. So if `a` is finite, a sum without those terms has the same bits unless
// it is -0.
#pragma once

#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/schedules/contraction.hpp>

namespace ulpzero::detail {

/// `contract`, for a problem with a workspace and no bias, whose columns move each coordinate by 1
/// and whose terms move it back. `a` and `out` are its tensors. The CPU first tries to leave the
/// gaps out. A GPU does not, since the host would have to wait to learn whether it may.
void contract_over_gaps(Call& call, const Contraction& problem, const ConstTensor& a,
                        const Tensor& out);

}  // namespace ulpzero::detail
