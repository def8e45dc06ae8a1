// The bands of band_layout.hpp. Each backend supplies:
//
//   Band<Shape>            `locate` finds the rows from a given one on. `load` and `store` then
//                          move the tile that starts at a position in them. What lies outside the
//                          tensor is loaded as unspecified values, and not stored.
//   load_rows, store_rows  Between an array with a value for each row, and all the lanes of each.
#pragma once

#include <ulpzero/backends/kernel.hpp>

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/band.hpp>
#else
#include <ulpzero/backends/cpu/band.hpp>
#endif
