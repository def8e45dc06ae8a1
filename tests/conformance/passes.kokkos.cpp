#include <ulpzero/tests/conformance/passes.hpp>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <limits>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/tests/conformance/generate.hpp>

namespace ulpzero::conformance {
namespace passes {

constexpr std::int64_t nowhere = std::numeric_limits<std::int64_t>::max();

// A pass takes `count` consecutive positions at a time, and has room for `block`.

struct Fill {
  Elements elements;
  Generator generator;
  template <int block>
  ULPZERO_FN void take(std::int64_t first, int count, Bits& /*unused*/) const {
    Bits bits[block];
    generator.load(first, count, bits);
    elements.store(first, count, bits);
  }
};

struct Digest {
  Elements elements;
  template <int block>
  ULPZERO_FN void take(std::int64_t first, int count, Bits& total) const {
    Bits bits[block];
    elements.load(first, count, bits);
    Bits sum = 0;
    for (int i = 0; i < count; ++i) sum += digest_term(first + i, bits[i]);
    total += sum;
  }
};

template <class Source>
struct Find {
  Elements elements;
  Source source;
  bool equal;
  template <int block>
  ULPZERO_FN void take(std::int64_t first, int count, std::int64_t& found) const {
    Bits ours[block];
    Bits theirs[block];
    elements.load(first, count, ours);
    source.load(first, count, theirs);
    std::int64_t matches = 0;  // Unlike the search, this count vectorizes.
    for (int i = 0; i < count; ++i) matches += ours[i] == theirs[i] ? 1 : 0;
    if (matches == (equal ? 0 : count)) return;
    int i = 0;
    while ((ours[i] == theirs[i]) != equal) ++i;
    found = detail::lesser(found, first + i);
  }
};

/// A pass as the body of a loop over blocks.
template <class Pass, class Total, int block>
struct Blocks {
  Pass pass;
  std::int64_t size;

  [[nodiscard]] std::int64_t count() const { return detail::divide_up(size, block); }

  ULPZERO_FN void operator()(std::int64_t i, Total& total) const {
    const std::int64_t left = block == 1 ? 1 : size - i * block;
    pass.template take<block>(i * block, static_cast<int>(left < block ? left : block), total);
  }
};

/// Launches in slices, as one Kokkos launch cannot be trusted with 2^32 items.
template <class Space, class Reducer, class Body>
void launch(const Body& body, const Reducer& total) {
  const std::int64_t count = body.count();
  constexpr std::int64_t slice = std::int64_t{1} << 30;
  for (std::int64_t begin = 0; begin < count; begin += slice) {
    const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>> range(
        begin, std::min(count, begin + slice));
    typename Reducer::value_type part{};
    Kokkos::parallel_reduce("ulpzero::conformance::pass", range, body, Reducer(part));
    total.join(total.reference(), part);
  }
}

template <class Reducer, class Pass>
auto reduce(Executor exec, std::int64_t size, const Pass& pass) {
  using Total = typename Reducer::value_type;
  constexpr std::int64_t worth_threads = 1 << 16;
  constexpr bool host_only =
      std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  Total result{};
  const Reducer total(result);
  total.init(result);
  fence(exec);
  const Blocks<Pass, Total, 1024> on_host{pass, size};
  if (!host_only && !exec.asks_for_host()) {
    launch<Kokkos::DefaultExecutionSpace>(Blocks<Pass, Total, 1>{pass, size}, total);
  } else if (size >= worth_threads) {
    launch<Kokkos::DefaultHostExecutionSpace>(on_host, total);
  } else {
    for (std::int64_t i = 0; i < on_host.count(); ++i) on_host(i, result);
  }
  return result;
}

using Sum = Kokkos::Sum<Bits, Kokkos::HostSpace>;

template <class Source>
Position find(Executor exec, const Tensor& tensor, const Source& source, bool equal) {
  const std::int64_t first = reduce<Kokkos::Min<std::int64_t, Kokkos::HostSpace>>(
      exec, tensor.size(), Find<Source>{Elements(tensor), source, equal});
  return first == nowhere ? Position() : Position(first);
}

}  // namespace passes

void fill(Executor exec, const Tensor& tensor, const Values& values) {
  passes::reduce<passes::Sum>(exec, tensor.size(),
                              passes::Fill{Elements(tensor), Generator(values, tensor.dtype)});
}

std::uint64_t digest(Executor exec, const Tensor& tensor) {
  return passes::reduce<passes::Sum>(exec, tensor.size(), passes::Digest{Elements(tensor)});
}

Position first_match(Executor exec, const Tensor& tensor, const Values& values) {
  return passes::find(exec, tensor, Generator(values, tensor.dtype), true);
}

Position first_difference(Executor exec, const Tensor& tensor, const Values& values) {
  return passes::find(exec, tensor, Generator(values, tensor.dtype), false);
}

Position first_difference(Executor exec, const Tensor& tensor, const Tensor& other) {
  return passes::find(exec, tensor, Elements(other), false);
}

}  // namespace ulpzero::conformance
