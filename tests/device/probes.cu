// Small kernels that show what a compiler makes of the library's flags, and faults to plant in
// them.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

#include <ulpzero/core/portable.hpp>

template <class T>
__global__ void arithmetic(T* x) {
  x[0] = x[0] * x[1] + x[2];
  x[3] = ulpzero::math::fma(x[3], x[4], x[5]);
  x[6] = x[6] / x[7];
  x[8] = 1 / ulpzero::math::sqrt(x[8]);
}
template __global__ void arithmetic(float*);
template __global__ void arithmetic(double*);

#ifdef PLANT_ESTIMATES
__global__ void estimates(float* x, double* y) {
  x[0] = __builtin_amdgcn_sqrtf(x[0]);
  x[1] = __builtin_amdgcn_rcpf(x[1]);
  y[0] = __builtin_amdgcn_sqrt(y[0]);
  y[1] = __builtin_amdgcn_rsq(y[1]);
}
#endif

#ifdef PLANT_GREED
struct Large {
  float values[1100];
};

__global__ void greedy(Large large, volatile float* x, int i) {
  __shared__ volatile float scratch[300];
  volatile float stack[600];
  scratch[i] = stack[i] = large.values[i];
  x[0] = scratch[i + 1] + stack[i + 1];

  // More live values than there are registers.
  float held[300];
#pragma unroll
  for (int j = 0; j < 300; ++j) held[j] = x[j];
#pragma unroll
  for (int j = 0; j < 300; ++j) x[j] = held[299 - j];
}
#endif
