// The C API as a C program meets it: its start and end, memory, strides and bad input.
#include <stdio.h>
#include <string.h>

#include <ulpzero/ulpzero.h>

static int failures = 0;

static void check(int line, bool holds) {
  if (holds) return;
  printf("line %d failed; the last message is: %s\n", line, ulpzero_error_message());
  ++failures;
}
#define CHECK(condition) check(__LINE__, condition)
#define OK(call) CHECK((call) == ULPZERO_OK)
#define REFUSED(call, kind, words) \
  CHECK((call) == ULPZERO_##kind##_ERROR && strstr(ulpzero_error_message(), words) != NULL)

static double values[6] = {1, 2, 3, 4, 5, 6};
static double results[3];

static ulpzero_tensor matrix(void) {
  return ulpzero_dense(values, ULPZERO_FLOAT64, ULPZERO_DIMS(2, 3));
}

static ulpzero_tensor vector(const double* data, int64_t size) {
  return ulpzero_dense(data, ULPZERO_FLOAT64, ULPZERO_DIMS(size));
}

static void strides(void) {
  ulpzero_tensor backwards = vector(values + 5, 3);
  backwards.strides[0] = -2;
  OK(ulpzero_copy(ULPZERO_HOST, backwards, vector(results, 3)));
  CHECK(results[0] == 6 && results[1] == 4 && results[2] == 2);
}

static void bad_input(void) {
  const ulpzero_exec host = ULPZERO_HOST;
  const ulpzero_tensor out = vector(results, 3);
  const ulpzero_tensor total = ulpzero_element(results, ULPZERO_FLOAT64);
  results[0] = -1;

  CHECK(ulpzero_sum(host, matrix(), out, NULL) == ULPZERO_VALUE_ERROR);
  CHECK(!strcmp(ulpzero_error_message(), "ulpzero_sum: out has shape (3) but must have shape ()"));
  REFUSED(ulpzero_sum(7, matrix(), total, NULL), VALUE, "exec is 7");
  REFUSED(ulpzero_sum(host, ulpzero_real(1), total, NULL), TYPE, "x is a number");
  REFUSED(ulpzero_fill(host, total, out), TYPE, "value must be a number");
  REFUSED(ulpzero_sum(host, vector(NULL, 2), total, NULL), VALUE, "its data is null");
  REFUSED(ulpzero_sum(host, ulpzero_element(values, 259), total, NULL), TYPE, "unknown type 259");
  const ulpzero_dims nine = {9, {0}};
  REFUSED(ulpzero_sum(host, ulpzero_dense(values, ULPZERO_FLOAT64, nine), total, NULL), VALUE,
          "x has 9 axes");
  ulpzero_reduce_options reduce = ulpzero_default_reduce_options();
  reduce.axis.count = -2;
  REFUSED(ulpzero_sum(host, matrix(), total, &reduce), VALUE, "axis has -2 axes");
  ulpzero_mse_loss_options loss = {256 + ULPZERO_LOSS_REDUCTION_SUM};
  REFUSED(ulpzero_mse_loss(host, matrix(), matrix(), total, &loss), VALUE, "unknown value 257");
  REFUSED(ulpzero_random_integers(host, NULL, out, NULL), VALUE, "options is null");
  REFUSED(ulpzero_concat(host, NULL, 2, out, NULL), VALUE, "parts is null");
  REFUSED(ulpzero_concat(host, &out, -1, out, NULL), VALUE, "the count of parts is -1");
  REFUSED(ulpzero_take_with_plan(host, vector(values, 6), NULL, out, NULL), VALUE, "plan is null");

  const int32_t past[3] = {0, 6, 1};
  const ulpzero_tensor indices = ulpzero_dense(past, ULPZERO_INT32, ULPZERO_DIMS(3));
  REFUSED(ulpzero_take(host, vector(values, 6), indices, out, NULL), INDEX,
          "index 6 at position 1");
  ulpzero_index_plan* plan = NULL;
  REFUSED(ulpzero_index_plan_create(host, indices, 6, NULL, &plan), INDEX, "index 6");
  REFUSED(ulpzero_index_plan_create(host, indices, 7, NULL, NULL), VALUE, "made is null");
  CHECK(plan == NULL && results[0] == -1);
  ulpzero_index_plan_destroy(plan);

  OK(ulpzero_sum(host, matrix(), total, NULL));
  CHECK(results[0] == 21);
  OK(ulpzero_unique(host, vector(values, 3), out, NULL, NULL));
}

static void memory(void) {
  void* block = NULL;
  REFUSED(ulpzero_allocate(ULPZERO_DEVICE, INT64_C(1) << 60, &block), MEMORY, "cannot allocate");
  REFUSED(ulpzero_allocate(ULPZERO_DEVICE, -1, &block), VALUE, "the size is -1 bytes");
  REFUSED(ulpzero_allocate(ULPZERO_DEVICE, 8, NULL), VALUE, "memory is null");
  CHECK(block == NULL);
  OK(ulpzero_allocate(ULPZERO_DEVICE, sizeof results, &block));
  OK(ulpzero_copy_bytes(ULPZERO_DEVICE, block, values, sizeof results));
  OK(ulpzero_square(ULPZERO_DEVICE, vector(block, 3), vector(block, 3)));
  OK(ulpzero_copy_bytes(ULPZERO_DEVICE, results, block, sizeof results));
  OK(ulpzero_fence(ULPZERO_DEVICE));
  CHECK(results[2] == 9 && !ulpzero_is_device_pointer(results));
  REFUSED(ulpzero_copy_bytes(ULPZERO_DEVICE, block, NULL, 8), VALUE, "from is null");
  OK(ulpzero_release(ULPZERO_DEVICE));
  OK(ulpzero_free(block));
  REFUSED(ulpzero_free(block), VALUE, "has been freed");
  OK(ulpzero_free(NULL));
  OK(ulpzero_allocate(ULPZERO_DEVICE, 8, &block));  // Left for the end of Kokkos.
}

int main(int argc, char** argv) {
  CHECK(!strcmp(ulpzero_error_message(), "") && ulpzero_math_log2(8) == 3);
  REFUSED(ulpzero_fence(ULPZERO_HOST), DEVICE, "between ulpzero_initialize and ulpzero_finalize");
  REFUSED(ulpzero_finalize(), VALUE, "no ulpzero_initialize to undo");
  OK(ulpzero_initialize(&argc, argv));
  OK(ulpzero_initialize(NULL, NULL));
  OK(ulpzero_finalize());

  strides();
  bad_input();
  memory();

  OK(ulpzero_finalize());
  REFUSED(ulpzero_fence(ULPZERO_HOST), DEVICE, "Kokkos is not running");
  REFUSED(ulpzero_initialize(NULL, NULL), DEVICE, "Kokkos has ended");
  return failures > 0;
}
