// What each backend supplies to sorts: `shapes::Sort` and `rank_digits`.
#pragma once

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/sorting.hpp>
#else
#include <ulpzero/backends/cpu/sorting.hpp>
#endif
