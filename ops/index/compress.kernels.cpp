#include <ulpzero/ops/index/compress_kernels.hpp>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/schedules/compact.hpp>
#include <ulpzero/ops/schedules/compact_flat.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class Bits>
struct IsNonzero {
  static constexpr int bytes = sizeof(Bits);

  const Bits* x;
  Bits magnitude;

  ULPZERO_KERNEL bool operator()(Index offset) const {
    return (sizeof(Bits) == 1 ? x[offset] : static_cast<Bits>(x[offset] & magnitude)) != 0;
  }
};

template <class Bits>
struct MoveElement {
  const Bits* x;
  Walk<1> walk;
  Bits* out;
  Index stride;

  [[nodiscard]] ULPZERO_KERNEL Bits fetch(Index offset) const { return x[offset]; }
  ULPZERO_KERNEL void commit(Index place, Bits bits) const { out[place * stride] = bits; }
};

/// For a tensor of at least one axis.
struct WriteIndex {
  WriteIndex() = default;
  WriteIndex(const Dims& shape, const Tensor& rows)
      : out(static_cast<Index*>(rows.data)),
        row_stride(rows.strides[0]),
        axis_stride(rows.strides[1]),
        rank(shape.size()) {
    for (int axis = 0; axis < rank; ++axis) extents[axis] = Divider(shape[axis]);
  }

  Index* out;
  Index row_stride;
  Index axis_stride;
  int rank;
  Divider extents[max_rank];

  static ULPZERO_KERNEL Index fetch(Index position) { return position; }
  ULPZERO_KERNEL void commit(Index place, Index position) const {
    Index* const row = out + place * row_stride;
    ULPZERO_KEEP_LOOP
    for (int axis = rank - 1; axis > 0; --axis) {
      const Divider::Result split = extents[axis].divide(position);
      row[axis * axis_stride] = split.remainder;
      position = split.quotient;
    }
    row[0] = position;
  }
};

Index mark_nonzero(Compaction& compaction, const ConstTensor& x, std::byte* scratch,
                   Index capacity) {
  Index count = 0;
  const auto mark = [&](auto type) {
    using Bits = TypeIn<decltype(type)>;
    const IsNonzero<Bits> keep{static_cast<const Bits*>(x.data),
                               static_cast<Bits>(~format_of(x.dtype).sign)};
    count = compaction.mark(in_c_order(x), keep, scratch, "out", capacity);
  };
  if (x.dtype == DType::boolean) {
    mark(std::type_identity<std::uint8_t>{});  // In every build.
  } else {
    with_width(x.dtype, mark);
  }
  return count;
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
Index CompressKernels<this_side>::compress(Call& call, const ConstTensor& mask,
                                           const ConstTensor& x, const Tensor& out) {
  Compaction compaction(call, mask.size());
  const Index count =
      mark_nonzero(compaction, mask, call.lease(compaction.scratch_bytes()), out.shape[0]);
  with_width(x.dtype, [&](auto type) {
    using Bits = TypeIn<decltype(type)>;
    compaction.write(MoveElement<Bits>{static_cast<const Bits*>(x.data), Walk<1>(in_c_order(x)),
                                       static_cast<Bits*>(out.data), out.strides[0]});
  });
  return count;
}

template <>
Index CompressKernels<this_side>::nonzero(Call& call, const ConstTensor& x, const Tensor& out) {
  Compaction compaction(call, x.size());
  const Index count =
      mark_nonzero(compaction, x, call.lease(compaction.scratch_bytes()), out.shape[0]);
  if (x.rank() > 0) compaction.write(WriteIndex(x.shape, out));
  return count;
}

template <>
ConstTensor CompressKernels<this_side>::positions(Call& call, const ConstTensor& mask,
                                                  Index capacity) {
  Compaction compaction(call, mask.size());
  ScratchLayout layout;
  const Index list = layout.add(lesser(mask.size(), capacity) * Index{sizeof(Index)});
  const Index marks = layout.add(compaction.scratch_bytes());
  std::byte* const scratch = call.lease(layout.bytes());
  const Index count = mark_nonzero(compaction, mask, scratch + marks, capacity);
  compaction.write(WriteIndex(mask.shape, Tensor(scratch + list, DType::int64, {count, 1})));
  return {scratch + list, DType::int64, {count}};
}

}  // namespace ulpzero::detail
