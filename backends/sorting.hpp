// What each backend supplies to sorts: sizes, and the primitives that gpu/sorting.hpp describes.
#pragma once

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/sorting.hpp>
#else
#include <ulpzero/backends/cpu/sorting.hpp>
#endif
