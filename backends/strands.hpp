// What each backend supplies to the segment schedule: `shapes::Segments`.
#pragma once

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/strands.hpp>
#else
#include <ulpzero/backends/cpu/strands.hpp>
#endif
