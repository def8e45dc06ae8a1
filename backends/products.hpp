// What each backend supplies to the tiled form of a contraction: the shapes of its tiles, and a
// `Multiplier` that stages the factors of one tile and runs its FMA chains.
//
// A line is a row of a or a column of b. The schedule describes the tile in the multiplier's
// `tables()`, so that no backend knows of loops, strides or images, and then calls
//
//   start      Once the lines are in the tables, and the first page of terms if it has a `lead`.
//   clear      Begins a chunk: each chain is +0.
//   multiply   Adds terms `first` to `end` of the chunk, from whose start `left` remain in the run.
//              It reads the entries of the terms `lead` further on, which are in one page.
//   keep       Puts the sums aside at a level.
//   add        Adds to them those that are kept at a level.
//   drain      Hands each sum to the output, and ends with a barrier.
#pragma once

#include <ulpzero/backends/product_tables.hpp>

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/products.hpp>
#else
#include <ulpzero/backends/cpu/products.hpp>
#endif
