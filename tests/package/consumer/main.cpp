// A user's program. It prints the bits of results that fast math or flushing would change.
#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>

#include <ulpzero/ulpzero.hpp>

namespace {

template <std::size_t size>
void print(const char* name, const std::array<std::uint32_t, size>& words) {
  std::printf("%s", name);
  for (const std::uint32_t word : words) std::printf(" %08x", word);
  std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
#ifdef __FAST_MATH__
  std::printf("fast math\n");
#endif

  // Had the library a Kokkos of its own, that one would not be running.
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<float*> x("x", 4);
  const Kokkos::View<float> total("total");
  Kokkos::parallel_for("fill", 4, KOKKOS_LAMBDA(int i) { x(i) = i == 0 ? 0x1p24F : 1.0F; });
  ulpzero::sum(exec, ulpzero::flip(ulpzero::flip(x)), total);
  float sum = 0;
  Kokkos::deep_copy(sum, total);
  print<1>("sum", {std::bit_cast<std::uint32_t>(sum)});

  // The smallest subnormal, a NaN with a payload, -0 and the largest finite number.
  std::array<std::uint32_t, 4> words{1, 0xFFC00123, 0x80000000, 0x7F7FFFFF};
  const ulpzero::Tensor special(words.data(), ulpzero::DType::float32, {4});
  ulpzero::multiply(ulpzero::Executor::host(), special, 2, special);
  ulpzero::fence(ulpzero::Executor::host());
  print("twice", words);

  // Our inline functions under this file's flags, on values that the compiler cannot see.
  using ulpzero::math::narrow;
  const auto one = static_cast<std::uint16_t>(argc);
  print<4>("converted", {std::bit_cast<std::uint32_t>(ulpzero::math::widen(ulpzero::Float16{one})),
                         narrow<ulpzero::Float16>(std::bit_cast<float>(words[1])).bits,
                         narrow<ulpzero::BFloat16>(one * 0x1p-133).bits,
                         std::bit_cast<std::uint32_t>(narrow<float>(one * 0x1p-149))});

  try {
    ulpzero::sum(exec, x, total, {.axis = 1});
  } catch (const ulpzero::Error& error) {
    std::printf("%s\n", error.kind() == ulpzero::ErrorKind::value ? "refused" : error.what());
  }
}
