// The norms of a million random vectors, and their sum, on the GPU if the build has one. Every
// device prints the same digits, and so does norm.f90.
#include <stdio.h>
#include <stdlib.h>

#include <ulpzero/ulpzero.h>

static void check(ulpzero_status status) {
  if (status == ULPZERO_OK) return;
  fprintf(stderr, "%s\n", ulpzero_error_message());
  exit(1);
}

int main(int argc, char** argv) {
  const ulpzero_exec exec = ULPZERO_DEVICE;
  const int64_t n = 1000000;
  check(ulpzero_initialize(&argc, argv));

  void* memory = NULL;
  check(ulpzero_allocate(exec, (3 * n + n + 1) * (int64_t)sizeof(float), &memory));
  float* const floats = memory;
  const ulpzero_tensor v = ulpzero_dense(floats, ULPZERO_FLOAT32, ULPZERO_DIMS(n, 3));
  const ulpzero_tensor speed = ulpzero_dense(floats + 3 * n, ULPZERO_FLOAT32, ULPZERO_DIMS(n));
  const ulpzero_tensor total = ulpzero_element(floats + 4 * n, ULPZERO_FLOAT32);

  const ulpzero_draw draw = {.seed = 42};
  ulpzero_norm_options each_row = ulpzero_default_norm_options();
  each_row.axis = ULPZERO_DIMS(1);
  check(ulpzero_random_normal(exec, &draw, v, NULL));
  check(ulpzero_vector_norm(exec, v, speed, &each_row));
  check(ulpzero_sum(exec, speed, total, NULL));

  float result = 0;
  check(ulpzero_copy_bytes(exec, &result, total.data, sizeof result));
  check(ulpzero_fence(exec));
  printf("%.3f\n", result);

  check(ulpzero_free(memory));
  check(ulpzero_finalize());
}
