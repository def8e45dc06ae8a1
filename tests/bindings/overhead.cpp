// Prints what a small call takes through each language. It is a measurement, and no test.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include <ulpzero/ulpzero.h>
#include <ulpzero/ops/elementwise/arithmetic.hpp>
#include <ulpzero/ops/index/take.hpp>
#include <ulpzero/ops/reduce/reduce.hpp>

// In overhead.f90.
extern "C" {
void add_in_fortran(const float* x, float* y);
void sum_in_fortran(const float* x, float* y);
void take_in_fortran(const float* x, const int* indices, float* y);
}

namespace {

/// The best of many short rounds, in nanoseconds for each call.
template <class F>
double time_of(const F& f) {
  constexpr int calls = 500;
  std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
  for (int round = 0; round < 200; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) f();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count() / calls;
}

void print(const char* name, const auto&... calls) {
  std::printf("%-6s%8.0f%8.0f%8.0f\n", name, time_of(calls)...);
}

}  // namespace

int main() {
  if (ulpzero_initialize(nullptr, nullptr) != ULPZERO_OK) return 1;
  float x[16] = {};
  float y[16] = {};
  const int indices[4] = {1, 3, 2, 1};
  const auto host = ulpzero::Executor::host();
  const auto square = [](float* data) { return ulpzero::Tensor(data, {4, 4}); };
  const auto c_square = [](float* data) {
    return ulpzero_dense(data, ULPZERO_FLOAT32, {2, {4, 4}});
  };

  std::printf("ns         C++       C Fortran\n");
  print(
      "add", [&] { ulpzero::add(host, square(x), square(x), square(y)); },
      [&] { ulpzero_add(ULPZERO_HOST, c_square(x), c_square(x), c_square(y)); },
      [&] { add_in_fortran(x, y); });
  print(
      "sum", [&] { ulpzero::sum(host, square(x), ulpzero::Tensor(y, {4}), {.axis = 1}); },
      [&] {
        ulpzero_reduce_options options = ulpzero_default_reduce_options();
        options.axis = {1, {1}};
        ulpzero_sum(ULPZERO_HOST, c_square(x), ulpzero_dense(y, ULPZERO_FLOAT32, {1, {4}}),
                    &options);
      },
      [&] { sum_in_fortran(x, y); });
  print(
      "take",
      [&] { ulpzero::take(host, square(x), ulpzero::ConstTensor(indices, {4}), square(y)); },
      [&] {
        ulpzero_take(ULPZERO_HOST, c_square(x), ulpzero_dense(indices, ULPZERO_INT32, {1, {4}}),
                     c_square(y), nullptr);
      },
      [&] { take_in_fortran(x, indices, y); });
  const volatile double number = 0.3;
  std::printf("ulpzero_math_exp: %.0f\n", time_of([&] { ulpzero_math_exp(number); }));
  return ulpzero_finalize();
}
