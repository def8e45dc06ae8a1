#include <ulpzero/tests/conformance/passes.hpp>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <limits>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/tests/conformance/generate.hpp>

namespace ulpzero::conformance {
namespace passes {

constexpr std::int64_t nowhere = std::numeric_limits<std::int64_t>::max();

struct Fill {
  Elements elements;
  Generator generator;
  ULPZERO_FN void operator()(std::int64_t i, Bits& /*unused*/) const {
    elements.store(i, generator(i));
  }
};

struct Digest {
  Elements elements;
  ULPZERO_FN void operator()(std::int64_t i, Bits& total) const {
    total += digest_term(i, elements.load(i));
  }
};

struct Loader {
  Elements elements;
  ULPZERO_FN Bits operator()(std::int64_t i) const { return elements.load(i); }
};

template <class Source>
struct Find {
  Elements elements;
  Source source;
  bool equal;
  ULPZERO_FN void operator()(std::int64_t i, std::int64_t& first) const {
    if ((elements.load(i) == source(i)) == equal && i < first) first = i;
  }
};

/// Launches in slices, as one Kokkos launch cannot be trusted with 2^32 items.
template <class Space, class Reducer, class Body>
void launch(std::int64_t count, const Body& body, const Reducer& total) {
  constexpr std::int64_t slice = std::int64_t{1} << 30;
  for (std::int64_t begin = 0; begin < count; begin += slice) {
    const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>> range(
        begin, std::min(count, begin + slice));
    typename Reducer::value_type part{};
    Kokkos::parallel_reduce("ulpzero::conformance::pass", range, body, Reducer(part));
    total.join(total.reference(), part);
  }
}

template <class Reducer, class Body>
auto reduce(Executor exec, std::int64_t count, const Body& body) {
  constexpr std::int64_t worth_threads = 1 << 16;
  constexpr bool host_only =
      std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  typename Reducer::value_type result{};
  const Reducer total(result);
  total.init(result);
  fence(exec);
  if (!host_only && !exec.asks_for_host()) {
    launch<Kokkos::DefaultExecutionSpace>(count, body, total);
  } else if (count >= worth_threads) {
    launch<Kokkos::DefaultHostExecutionSpace>(count, body, total);
  } else {
    for (std::int64_t i = 0; i < count; ++i) body(i, result);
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
  return passes::find(exec, tensor, passes::Loader{Elements(other)}, false);
}

}  // namespace ulpzero::conformance
