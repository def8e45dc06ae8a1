// What each backend supplies to the operators that take indices: `shapes::Indexing`.
#pragma once

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/indexing.hpp>
#else
#include <ulpzero/backends/cpu/indexing.hpp>
#endif
