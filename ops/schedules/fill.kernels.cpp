#include <ulpzero/ops/schedules/fill.hpp>

#include <array>
#include <bit>

#include <ulpzero/ops/schedules/map.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct Fill {
  T* out;
  T value;

  ULPZERO_KERNEL T fetch(Index /*iteration*/, const Index* /*offset*/) const { return value; }
  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* offset, const T& fetched) const {
    out[offset[0]] = fetched;
  }
};

template <class T>
void fill_as(const Call& call, const Tensor& out, std::uint64_t word, Alarm unless) {
  Loops loops;
  for (int axis = 0; axis < out.rank(); ++axis) loops.push({out.shape[axis], {out.strides[axis]}});
  loops.sort_by_stride(0);
  loops.merge();
  const auto value = static_cast<T>(word);
  if (!recount_in_blocks(loops, sizeof(T), {out.data})) {
    return run_map<1>(call, "fill", loops, Fill<T>{static_cast<T*>(out.data), value}, unless);
  }
  std::array<T, sizeof(Block) / sizeof(T)> repeated{};
  repeated.fill(value);
  run_map<1>(call, "fill", loops,
             Fill<Block>{static_cast<Block*>(out.data), std::bit_cast<Block>(repeated)}, unless);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

template <>
void FillKernels<kernel::this_side>::fill(const Call& call, const Tensor& out, std::uint64_t word,
                                          Alarm unless) {
  if (out.size() == 0) return;
  // Every width, whatever the build's types: outputs may be int64 or bool in any build.
  switch (size_of(out.dtype)) {
    case 1: return kernel::fill_as<std::uint8_t>(call, out, word, unless);
    case 2: return kernel::fill_as<std::uint16_t>(call, out, word, unless);
    case 4: return kernel::fill_as<std::uint32_t>(call, out, word, unless);
    default: return kernel::fill_as<std::uint64_t>(call, out, word, unless);
  }
}

}  // namespace ulpzero::detail
