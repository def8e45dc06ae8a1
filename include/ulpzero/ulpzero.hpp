// All of ulpzero. Calls read `op(execution space, inputs..., output, {options})`.
#pragma once

#include <Kokkos_Core.hpp>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/backends/limits.hpp>
#include <ulpzero/backends/memory.hpp>
#include <ulpzero/backends/plan.hpp>
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/core/error.hpp>
#include <ulpzero/core/math/storage.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/elementwise/activations.hpp>
#include <ulpzero/ops/elementwise/arithmetic.hpp>
#include <ulpzero/ops/elementwise/functions.hpp>
#include <ulpzero/ops/elementwise/logic.hpp>
#include <ulpzero/ops/index/compress.hpp>
#include <ulpzero/ops/index/counting.hpp>
#include <ulpzero/ops/index/index_plan.hpp>
#include <ulpzero/ops/index/scatter.hpp>
#include <ulpzero/ops/index/take.hpp>
#include <ulpzero/ops/loss/cross_entropy.hpp>
#include <ulpzero/ops/loss/mse_loss.hpp>
#include <ulpzero/ops/movement/movement.hpp>
#include <ulpzero/ops/normalize/batch_norm.hpp>
#include <ulpzero/ops/normalize/layer_norm.hpp>
#include <ulpzero/ops/normalize/softmax.hpp>
#include <ulpzero/ops/order/searchsorted.hpp>
#include <ulpzero/ops/order/sort.hpp>
#include <ulpzero/ops/order/top_k.hpp>
#include <ulpzero/ops/order/unique.hpp>
#include <ulpzero/ops/random/random.hpp>
#include <ulpzero/ops/random/sampling.hpp>
#include <ulpzero/ops/reduce/reduce.hpp>
#include <ulpzero/ops/scan/scan.hpp>
#include <ulpzero/ops/segment/segment.hpp>
#include <ulpzero/ops/segment/sparse.hpp>
