// All of ulpzero, for C99 and later. Calls read `ulpzero_op(exec, inputs..., outputs..., options)`
// and give the bits of the C++ operator of that name. See docs/c-and-fortran.md.
#pragma once

// NOLINTBEGIN(modernize-*): this is C.
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/// After any but ULPZERO_OK the outputs are unchanged and the next call works, unless the device
/// itself has failed.
typedef int ulpzero_status;
enum {
  ULPZERO_OK = 0,
  ULPZERO_VALUE_ERROR = 1,   ///< A wrong shape, axis, option, pointer or overlap.
  ULPZERO_TYPE_ERROR = 2,    ///< An element type that the operator, or this build, does not take.
  ULPZERO_INDEX_ERROR = 3,   ///< An index outside its axis.
  ULPZERO_MEMORY_ERROR = 4,  ///< A failed allocation.
  ULPZERO_DEVICE_ERROR = 5,  ///< Kokkos is not running, or it or the device reported a failure.
};

/// Why this thread's last failed call failed; empty if none has. The next failure overwrites it.
const char* ulpzero_error_message(void);

/// Starts Kokkos, unless somebody has. Kokkos takes its own options out of `argc` and `argv`, which
/// may be null. Calls nest, so each library of a program may make its own.
ulpzero_status ulpzero_initialize(int* argc, char** argv);

/// Undoes one ulpzero_initialize. The last ends Kokkos, if ulpzero_initialize started it.
ulpzero_status ulpzero_finalize(void);

/// Where a call runs, and so which memory its tensors are in.
typedef int ulpzero_exec;
enum {
  ULPZERO_HOST = 0,  ///< The CPU's threads.
  ULPZERO_DEVICE =
      1,  ///< Kokkos's default stream of the GPU; in a CPU build, the same as the host.
};

/// Uninitialized bytes, aligned to 64 or more. Kokkos's end frees those that are left.
ulpzero_status ulpzero_allocate(ulpzero_exec exec, int64_t bytes, void** memory);

/// Waits for the work queued where `memory` was allocated, and frees it. Null is ignored.
ulpzero_status ulpzero_free(void* memory);

/// Queues a copy. Each side is host memory or memory that `exec` reaches.
ulpzero_status ulpzero_copy_bytes(ulpzero_exec exec, void* to, const void* from, int64_t bytes);

/// Waits for the work queued on `exec`.
ulpzero_status ulpzero_fence(ulpzero_exec exec);

/// Waits, and frees the scratch memory that operators keep from one call to the next.
ulpzero_status ulpzero_release(ulpzero_exec exec);

/// Whether this points into a GPU, so that the CPU cannot read it.
bool ulpzero_is_device_pointer(const void* pointer);

typedef int ulpzero_dtype;
enum {
  ULPZERO_FLOAT16,
  ULPZERO_BFLOAT16,
  ULPZERO_FLOAT32,
  ULPZERO_FLOAT64,
  ULPZERO_INT32,
  ULPZERO_INT64,
  ULPZERO_UINT8,
  ULPZERO_BOOL,
};

enum { ULPZERO_MAX_RANK = 8 };

/// One number for each axis: `ULPZERO_DIMS(2, 3)`.
typedef struct ulpzero_dims {
  int count;
  int64_t values[ULPZERO_MAX_RANK];
} ulpzero_dims;
#define ULPZERO_DIMS(...) \
  ((ulpzero_dims){sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})

/// A list of axes, or all of them if `count` is ULPZERO_ALL_AXES.
typedef ulpzero_dims ulpzero_axes;
enum { ULPZERO_ALL_AXES = -1 };

typedef struct ulpzero_size2d {
  int64_t height;
  int64_t width;
} ulpzero_size2d;

/// Element (i, j, ...) is at `data + i * strides[0] + j * strides[1] + ...`, counted in elements.
/// Strides may be zero or negative. It owns nothing, and an input's data is only read.
typedef struct ulpzero_tensor {
  void* data;
  ulpzero_dtype dtype;
  int rank;  ///< From 0 to ULPZERO_MAX_RANK, or ULPZERO_NUMBER.
  int64_t shape[ULPZERO_MAX_RANK];
  int64_t strides[ULPZERO_MAX_RANK];
  union {
    float float32;
    double float64;
    int64_t int64;
  } number;  ///< With the rank ULPZERO_NUMBER, the member that `dtype` names is the value.
} ulpzero_tensor;
enum { ULPZERO_NUMBER = -1 };

/// A number, which takes the type of the tensors beside it.
typedef ulpzero_tensor ulpzero_scalar;
/// A tensor or a number.
typedef ulpzero_tensor ulpzero_operand;

/// A dense tensor in C order.
ulpzero_tensor ulpzero_dense(const void* data, ulpzero_dtype dtype, ulpzero_dims shape);
/// A tensor of rank 0, such as the result of a whole sum.
ulpzero_tensor ulpzero_element(const void* data, ulpzero_dtype dtype);
ulpzero_scalar ulpzero_real(double value);
ulpzero_scalar ulpzero_integer(int64_t value);

// The operators, their options and the math functions, derived from the C++ headers by the build.
#include <ulpzero/operators.h>

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)
