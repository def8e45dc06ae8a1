// What each backend supplies to selections: their shapes, and a few ways for lanes
// to load, count and vote.
#pragma once

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/selecting.hpp>
#else
#include <ulpzero/backends/cpu/selecting.hpp>
#endif
