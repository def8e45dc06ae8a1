// For the programs that write_programs.py writes in C and C++. digest.f90 is its twin.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <ulpzero/ulpzero.h>

static int64_t digest = 0;

static void absorb(const void* data, size_t bytes) {
  const int64_t prime = (INT64_C(1) << 53) - 111;
  for (size_t i = 0; i < bytes; ++i) digest = (digest * 257 + ((const uint8_t*)data)[i]) % prime;
}

static void print_digest(const char* name) {
  printf("%s %lld\n", name, (long long)digest);
  digest = 0;
}

static void succeed(ulpzero_status status) {
  if (status == ULPZERO_OK) return;
  fprintf(stderr, "%s\n", ulpzero_error_message());
  exit(1);
}
