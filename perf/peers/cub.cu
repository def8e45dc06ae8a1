// CUB's reductions, scans and sorts, on the default stream. Each function returns a cudaError_t.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "problem.hpp"

namespace {

// Sizes, offsets and positions are int, with which CUB is fastest.
int size(const Problem& p) { return static_cast<int>(p.outer * p.length); }
float* out(const Problem& p) { return static_cast<float*>(p.out); }
const int* offsets(const Problem& p) { return static_cast<const int*>(p.second); }
const int* positions(const Problem& p) { return static_cast<const int*>(p.third); }
int* positions_out(const Problem& p) { return static_cast<int*>(p.second_out); }

struct RowOf {
  unsigned length;
  __host__ __device__ unsigned operator()(unsigned position) const { return position / length; }
};

}  // namespace

PEER_FUNCTION int version() { return CUB_VERSION; }

PEER_FUNCTION int sum(Problem& p) {
  return cub::DeviceReduce::Sum(p.scratch, p.scratch_bytes, p.x, out(p), size(p));
}

PEER_FUNCTION int segmented_sum(Problem& p) {
  return cub::DeviceSegmentedReduce::Sum(p.scratch, p.scratch_bytes, p.x, out(p), p.count,
                                         offsets(p), offsets(p) + 1);
}

PEER_FUNCTION int argmax(Problem& p) {
  return cub::DeviceReduce::ArgMax(p.scratch, p.scratch_bytes, p.x,
                                   static_cast<float*>(p.second_out),
                                   static_cast<std::int64_t*>(p.out), size(p));
}

PEER_FUNCTION int scan(Problem& p) {
  return cub::DeviceScan::InclusiveSum(p.scratch, p.scratch_bytes, p.x, out(p), size(p));
}

PEER_FUNCTION int scan_by_row(Problem& p) {
  const auto rows = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0),
                                                    RowOf{static_cast<unsigned>(p.length)});
  return cub::DeviceScan::InclusiveSumByKey(p.scratch, p.scratch_bytes, rows, p.x, out(p), size(p));
}

PEER_FUNCTION int radix_sort(Problem& p) {
  return cub::DeviceRadixSort::SortPairs(p.scratch, p.scratch_bytes, p.x, out(p), positions(p),
                                         positions_out(p), size(p));
}

PEER_FUNCTION int segmented_sort(Problem& p) {
  return cub::DeviceSegmentedSort::StableSortPairs(p.scratch, p.scratch_bytes, p.x, out(p),
                                                   positions(p), positions_out(p), size(p), p.count,
                                                   offsets(p), offsets(p) + 1);
}

PEER_FUNCTION int segmented_radix_sort(Problem& p) {
  return cub::DeviceSegmentedRadixSort::SortPairs(
      p.scratch, p.scratch_bytes, p.x, out(p), positions(p), positions_out(p), size(p),
      static_cast<int>(p.count), offsets(p), offsets(p) + 1);
}
