#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/reduce/key_order.hpp>
#include <ulpzero/ops/scan/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/scan.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Folds the elements themselves, in their compute type.
template <class T, template <class> class Join, int empty>
struct RunningTotal {
  using Input = T;
  using Output = std::conditional_t<std::is_integral_v<T>, std::int64_t, T>;
  using Fold = Join<Compute<T>>;
  using Values = Lanes<Compute<T>>;

  ULPZERO_KERNEL static Values term(const Lanes<Word<T>>& word) { return decode<T>(word); }
  ULPZERO_KERNEL static Lanes<Word<Output>> result(const Values& x) { return encode<Output>(x); }
  ULPZERO_KERNEL static Values start() { return Values(Compute<T>{empty}); }
};

template <class T>
struct RunningExtreme {
  using Input = T;
  using Output = T;
  using Fold = Largest<typename KeyOrder<T>::Key>;
  using Keys = typename KeyOrder<T>::Keys;
  using Words = Lanes<Word<T>>;

  KeyOrder<T> order;
  Word<T> weakest;

  [[nodiscard]] ULPZERO_KERNEL Keys term(const Words& word) const { return order.key(word); }
  [[nodiscard]] ULPZERO_KERNEL Words result(const Keys& key) const { return order.element(key); }
  [[nodiscard]] ULPZERO_KERNEL Keys start() const { return order.key(Words(weakest)); }
};

/// The bits of the least or the greatest value of a type.
std::uint64_t end_of_range(DType type, bool least) {
  if (is_floating(type)) return format_of(type).infinity | (least ? format_of(type).sign : 0);
  if (size_of(type) == 1) return least ? 0 : type == DType::boolean ? 1 : 0xFF;
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(type) - 1);
  return least ? sign : sign - 1;
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ScanKernels<this_side>::scan(Call& call, const ScanProblem& problem, Running what) {
  const DType dtype = problem.dtype;
  if (what == Running::sum || what == Running::prod) {
    return with_type(dtype, [&](auto type) {
      using T = TypeIn<decltype(type)>;
      if (what == Running::sum) return run_scan(call, problem, RunningTotal<T, Add, 0>{});
      run_scan(call, problem, RunningTotal<T, Multiply, 1>{});
    });
  }
  with_width(dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    const bool max = what == Running::max;
    run_scan(call, problem,
             RunningExtreme<T>{{dtype, max ? Extreme::max : Extreme::min, false},
                               static_cast<Word<T>>(end_of_range(dtype, max))});
  });
}

}  // namespace ulpzero::detail
