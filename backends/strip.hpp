// A strip is one operand's share of a Stretch: `Shape::values` values in each lane of a group.
// Which lane has which iteration is the backend's choice, and the same in all strips of a Stretch.
//
// The type T of a strip stands for every element type that computes in it, so that one kernel
// serves them all: float for the 16-bit types too, std::int32_t for uint8 and bool, and
// std::uint32_t for the bits of anything up to that size. With bool, a lane holds 0 or 1 in a word.
//
//   InStrip<T, Shape>(access, stretch)    Starts to load. `settle` must follow, once all have
//   started. OutStrip<T, Shape>(access, stretch)   `store` ends it. A NaN is stored as the
//   canonical one. for_values(f, out, in...)             out = f(in...), lanes at a time.
//   RunStrip<T, Shape, run>(position, f)  An input made by f(first position, values[run]), for each
//                                         aligned run of positions. Any run above 1 needs
//                                         `position.in_packs()`, and must divide a pack.
#pragma once

#include <ulpzero/backends/kernel.hpp>

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/strip.hpp>
#else
#include <ulpzero/backends/cpu/strip.hpp>
#endif
