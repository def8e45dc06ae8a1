#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Maps elements to signed keys of which the wanted extreme is the largest. It works on bits, so one
/// kernel serves every type of a width, and minimum as well as maximum.
template <class T>
class KeyOrder {
 public:
  using Key = std::make_signed_t<Word<T>>;
  using Keys = Lanes<Key>;
  using Words = Lanes<Word<T>>;

  KeyOrder() = default;
  KeyOrder(DType type, Extreme which)
      : floating_(is_floating(type) ? top : 0),
        infinity_(is_floating(type) ? static_cast<Key>(format_of(type).infinity << shift) : top),
        flip_(which == Extreme::min || which == Extreme::min_magnitude ? -1 : 0),
        keep_(which == Extreme::min || which == Extreme::max ? -1 : top),
        nan_(static_cast<Word<T>>(format_of(type).nan)) {}

  /// -0 comes below +0.
  [[nodiscard]] ULPZERO_KERNEL Keys key(const Words& word) const {
    const Keys bits = reinterpret<Key>(word << shift) & keep_;
    return nan_first(bits, ordered(bits) ^ flip_);
  }

  /// -0 equals +0.
  [[nodiscard]] ULPZERO_KERNEL Keys key_with_one_zero(const Words& word) const {
    const Keys bits = reinterpret<Key>(word << shift);
    const Keys negative = (bits >> sign_bit) & floating_;
    return nan_first(bits, ((bits ^ negative) + (negative & 1)) ^ flip_);
  }

  /// The inverse of `key`.
  [[nodiscard]] ULPZERO_KERNEL Words element(const Keys& key) const {
    const Words word = reinterpret<Word<T>>(ordered(key ^ flip_)) >> shift;
    return select((key & floating_) == top && key > 0, Words(nan_), word);
  }

 private:
  static constexpr int sign_bit = 8 * sizeof(Key) - 1;
  static constexpr int shift = sizeof(T) == 2 ? 16 : 0;  // Only floating types have 16 bits.
  static constexpr Key top = std::numeric_limits<Key>::max();

  /// From sign and magnitude to two's complement, and back.
  [[nodiscard]] ULPZERO_KERNEL Keys ordered(const Keys& bits) const {
    return bits ^ ((bits >> sign_bit) & floating_);
  }
  [[nodiscard]] ULPZERO_KERNEL Keys nan_first(const Keys& bits, const Keys& key) const {
    return select((bits & top) > infinity_, Keys(top), key);
  }

  Key floating_;
  Key infinity_;
  Key flip_;
  Key keep_;
  Word<T> nan_;
};

template <class T, class Order = KeyOrder<T>>
struct ExtremeValue : RowProgram<T, T, Largest<typename Order::Key>> {
  using Keys = typename Order::Keys;
  using Item = Keys;
  Order order;

  ULPZERO_KERNEL Keys read(const Lanes<Word<T>>* words) const { return order.key(words[0]); }
  ULPZERO_KERNEL static Keys term(Pass<0> /*pass*/, const Keys& key, const Keys* /*stats*/) {
    return key;
  }
  ULPZERO_KERNEL auto result(const Keys* stats) const { return order.element(stats[0]); }
};

template <class T, class Order = KeyOrder<T>>
struct ExtremePosition : RowProgram<T, Index, FirstLargest<typename Order::Key>> {
  using Keys = typename Order::Keys;
  using Best = Lanes<Pair<typename Order::Key, Index>>;
  using Item = Keys;
  Order order;

  ULPZERO_KERNEL Keys read(const Lanes<Word<T>>* words) const {
    return order.key_with_one_zero(words[0]);
  }
  ULPZERO_KERNEL static Keys term(Pass<0> /*pass*/, const Keys& key, const Best* /*stats*/) {
    return key;
  }
  ULPZERO_KERNEL static auto result(const Best* stats) {
    return reinterpret<std::uint64_t>(stats[0].second);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::extreme(Call& call, const RowProblem& rows, Extreme which) {
  with_width(rows.dtype, [&](auto type) { run_rows(call, rows, ExtremeValue<TypeIn<decltype(type)>>{{}, {rows.dtype, which}}); });
}

template <>
void ReduceKernels<this_side>::arg_extreme(Call& call, const RowProblem& rows, Extreme which) {
  with_width(rows.dtype, [&](auto type) { run_rows(call, rows, ExtremePosition<TypeIn<decltype(type)>>{{}, {rows.dtype, which}}); });
}

}  // namespace ulpzero::detail
