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
#include <ulpzero/ops/index/take.hpp>
#include <ulpzero/ops/normalize/softmax.hpp>
#include <ulpzero/ops/reduce/reduce.hpp>
