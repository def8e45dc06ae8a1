// A row of a sparse matrix is a segment, whose entries gather the rows of x and weigh them.
#include <cstdint>

#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/segment_launch.hpp>
#include <ulpzero/ops/segment/offsets.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Reports bad columns, after the positions of the offsets.
struct ColumnAlarm {
  Alarm alarm;
  Index offset_count;

  ULPZERO_KERNEL void operator()(Index entry) const {
    if (alarm.first != nullptr) raise(alarm, offset_count + entry);
  }
};

template <class T>
struct Products {
  using Input = Unsigned<sizeof(T)>;
  using Fold = Add<Compute<T>>;
  static constexpr bool plain = false;
  static constexpr bool may_widen = false;
  static constexpr bool weighted = true;

  const Input* weights = nullptr;
  Index weight_stride = 0;
  Index source_stride = 0;
  std::uint64_t last_source = 0;
  ColumnAlarm report = {};

  Products() = default;
  Products(const Csr& a, Index width, const Alarm& alarm)
      : weights(static_cast<const Input*>(a.values.data)),
        weight_stride(a.values.size() > 1 ? a.values.strides[0] : 0),
        source_stride(SignedVector(a.columns).stride),
        // A negative int32 is read as one of 2^31 or more.
        last_source(static_cast<std::uint64_t>(
            a.columns.dtype == DType::int64 ? width - 1 : lesser<Index>(width - 1, INT32_MAX))),
        report{alarm, a.offsets.size()} {}

  template <class Words>
  ULPZERO_KERNEL static auto term(const Words& words) {
    return decode<T>(words);
  }
  template <class V>
  ULPZERO_KERNEL static auto result(const V& total, Index /*count*/) {
    return encode<T>(total);
  }
  ULPZERO_KERNEL static Compute<T> none() { return 0; }
};

struct CheckColumns {
  SignedVector offsets;
  SignedVector columns;
  Index width;
  ColumnAlarm report;

  ULPZERO_KERNEL bool fetch(Index entry, const Index* /*offset*/) const {
    return static_cast<std::uint64_t>(columns[entry]) < static_cast<std::uint64_t>(width);
  }
  ULPZERO_KERNEL void commit(Index entry, const Index* /*offset*/, bool valid) const {
    if (!valid && entry >= offsets[0] && entry < offsets[report.offset_count - 1]) report(entry);
  }
};

void check_columns(const Call& call, const Csr& a, Index width, const Alarm& alarm) {
  run_map<1>(
      call, "columns", count_to(a.columns.size()),
      CheckColumns{
          SignedVector(a.offsets), SignedVector(a.columns), width, {alarm, a.offsets.size()}});
}

struct FindLongest {
  Segments segments;
  std::uint64_t* longest;

  ULPZERO_KERNEL std::uint64_t fetch(Index row, const Index* /*offset*/) const {
    const Range range = segments.range(row);
    return static_cast<std::uint64_t>(range.end - range.begin);
  }
  ULPZERO_KERNEL void commit(Index /*row*/, const Index* /*offset*/, std::uint64_t length) const {
    if (length > peek(longest)) lift_to(longest, length);
  }
};

SegmentFoldProblem product_of(const Csr& a, const Segments& rows, const ConstTensor& x,
                              const Tensor& y) {
  SegmentFoldProblem problem = sums_over(rows, {x, y, 0});
  problem.sources = SignedVector(a.columns).as_unsigned();
  return problem;
}

/// A tile sees each column as it reads it, where a pass to check them would add half to the time.
/// So tiles write to scratch, and a copy that the alarm stops gives their results to y.
template <class T>
void check_and_multiply(Call& call, const Csr& a, const ConstTensor& x, const Tensor& y) {
  const Offsets offsets(a.offsets, a.columns.size());
  SegmentFoldProblem problem = product_of(a, offsets.segments(), x, y);
  const SegmentLaunch<Products<T>> products(call, problem);
  const bool fused = y.size() == y.shape[0];
  ScratchLayout layout;
  const Index copy = layout.add(offsets.bytes());
  const Index draft = layout.add(fused ? y.size() * Index{sizeof(T)} : 0);
  const Index totals = layout.add(products.scratch_bytes());
  std::byte* const scratch = call.lease(layout.bytes());

  const Alarm alarm = call.arm_alarm();
  offsets.check(call, alarm, scratch + copy);
  problem.segments = offsets.segments(scratch + copy);
  problem.unless = alarm;
  if (!fused) {
    check_columns(call, a, x.shape[0], alarm);
    call.mark_alarm();
    return products.run({a, x.shape[0], {}}, scratch + totals);
  }
  problem.out = scratch + draft;
  problem.out_stride = 1;
  products.run({a, x.shape[0], alarm}, scratch + totals,
               {.fatal = static_cast<std::uint64_t>(problem.segments.count)});
  call.mark_alarm();
  const ConstTensor results(problem.out, y.dtype, y.shape);
  on_side<CopyKernels>(call, [&](auto kernels) {
    kernels.copy(call, ElementwiseProblem(y).read(results).bitwise(), alarm);
  });
}

/// The arrays in the memory of a CheckedMatrix.
template <class T>
struct MatrixLayout {
  using Launch = SegmentLaunch<Products<T>>;

  explicit MatrixLayout(const Csr& a)
      : offsets(a.offsets, a.columns.size(), Offsets::Copy::always) {
    copy = layout.add(offsets.bytes());
    cuts = layout.add(Launch::cut_bytes(offsets.segments()));
    longest = layout.add(sizeof(std::uint64_t));
  }

  Offsets offsets;
  ScratchLayout layout;
  Index copy;
  Index cuts;
  Index longest;
};

template <class T>
void prepare_matrix(Call& call, CheckedMatrix& a) {
  const MatrixLayout<T> arrays(a.csr);
  const Queue& queue = call.queue();
  std::byte* const memory = a.memory.allocate(call, "ulpzero::CsrMatrix", arrays.layout.bytes());
  auto* const longest = reinterpret_cast<std::uint64_t*>(memory + arrays.longest);
  const Segments rows = arrays.offsets.segments(memory + arrays.copy);

  const Alarm alarm = call.arm_alarm();
  arrays.offsets.check(call, alarm, memory + arrays.copy);
  check_columns(call, a.csr, a.width, alarm);
  call.mark_alarm();
  MatrixLayout<T>::Launch::find_cuts(call, rows, alarm,
                                     reinterpret_cast<Cut*>(memory + arrays.cuts));
  static constexpr std::uint64_t zero = 0;
  if (!call.planning()) queue.copy(call.op(), longest, &zero, sizeof(zero));
  run_map<1>(call, "longest", count_to(rows.count), FindLongest{rows, longest}, alarm);
  a.longest = rows.entries;
  if (call.planning()) return;
  queue.copy(call.op(), &a.longest, longest, sizeof(a.longest));
  queue.fence(call.op());
}

template <class T>
void multiply_checked(Call& call, const CheckedMatrix& a, const ConstTensor& x, const Tensor& y) {
  const MatrixLayout<T> arrays(a.csr);
  std::byte* const memory = a.memory.data();
  SegmentFoldProblem problem =
      product_of(a.csr, arrays.offsets.segments(memory + arrays.copy), x, y);
  problem.longest = a.longest;
  const SegmentLaunch<Products<T>> products(call, problem);
  products.run({a.csr, a.width, {}}, call.lease(products.scratch_bytes()),
               {.cuts = reinterpret_cast<Cut*>(memory + arrays.cuts)});
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void SparseKernels<this_side>::check_only(Call& call, const Csr& a, Index width) {
  const Alarm alarm = call.arm_alarm();
  Offsets(a.offsets, a.columns.size()).check(call, alarm, nullptr);
  check_columns(call, a, width, alarm);
  call.mark_alarm();
}

template <>
void SparseKernels<this_side>::multiply(Call& call, const Csr& a, const ConstTensor& x,
                                        const Tensor& y) {
  with_floating(x.dtype,
                [&](auto type) { check_and_multiply<TypeIn<decltype(type)>>(call, a, x, y); });
}

template <>
void SparseKernels<this_side>::prepare(Call& call, CheckedMatrix& a) {
  with_floating(a.csr.values.dtype,
                [&](auto type) { prepare_matrix<TypeIn<decltype(type)>>(call, a); });
}

template <>
void SparseKernels<this_side>::multiply(Call& call, const CheckedMatrix& a, const ConstTensor& x,
                                        const Tensor& y) {
  with_floating(x.dtype,
                [&](auto type) { multiply_checked<TypeIn<decltype(type)>>(call, a, x, y); });
}

}  // namespace ulpzero::detail
