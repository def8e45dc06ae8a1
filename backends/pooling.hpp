// What each backend supplies to pooling: `shapes::Pooling`, and the operations on packs that
// gpu/pooling.hpp describes.
#pragma once

#include <ulpzero/backends/strands.hpp>

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/pooling.hpp>
#else
#include <ulpzero/backends/cpu/pooling.hpp>
#endif
