// All of ulpzero, and what a user's own kernels can call. Link ulpzero::kernels.
#pragma once

#include <ulpzero/backends/strict_flags.hpp>
#include <ulpzero/core/math/erf.hpp>
#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/expm1.hpp>
#include <ulpzero/core/math/gamma.hpp>
#include <ulpzero/core/math/hyperbolic.hpp>
#include <ulpzero/core/math/inverse_trigonometric.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/logarithms.hpp>
#include <ulpzero/core/math/logistic.hpp>
#include <ulpzero/core/math/pow.hpp>
#include <ulpzero/core/math/remainder.hpp>
#include <ulpzero/core/math/roots.hpp>
#include <ulpzero/core/math/trigonometric.hpp>
#include <ulpzero/kernels/exact_sum.hpp>
#include <ulpzero/kernels/parallel.hpp>
#include <ulpzero/kernels/random.hpp>
#include <ulpzero/kernels/team.hpp>
#include <ulpzero/ops/exact/accumulate.hpp>
#include <ulpzero/ulpzero.hpp>
