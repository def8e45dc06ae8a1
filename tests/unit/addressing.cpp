#include <doctest/doctest.h>

#include <array>
#include <cstdint>
#include <limits>
#include <random>
#include <set>
#include <vector>

#include <ulpzero/core/integer.hpp>
#include <ulpzero/core/overlap.hpp>

namespace ulpzero::detail {
namespace {

TEST_CASE("a Divider is exact for dividends up to 2^63") {
  std::mt19937_64 random(11);
  const auto any_size = [&] { return static_cast<Index>(random() >> (1 + random() % 63)); };
  for (int trial = 0; trial < 20000; ++trial) {
    const Index divisor = trial < 100 ? trial + 1 : 1 + any_size() % max_size;
    const Index multiple = any_size() / divisor * divisor;
    for (const Index n : {Index{0}, any_size(), multiple, greater<Index>(multiple - 1, 0),
                          std::numeric_limits<Index>::max()}) {
      const Divider::Result result = Divider(divisor).divide(n);
      REQUIRE_MESSAGE(result.quotient == n / divisor, n, " / ", divisor);
      REQUIRE(result.remainder == n % divisor);
    }
  }
}

/// The address of every byte of a tensor of rank 2, with repeats.
std::vector<const char*> bytes_of(const ConstTensor& tensor) {
  std::vector<const char*> bytes;
  for (Index i = 0; i < tensor.size(); ++i) {
    const Index offset =
        i / tensor.shape[1] * tensor.strides[0] + i % tensor.shape[1] * tensor.strides[1];
    for (int byte = 0; byte < size_of(tensor.dtype); ++byte) {
      bytes.push_back(static_cast<const char*>(tensor.data) + offset * size_of(tensor.dtype) +
                      byte);
    }
  }
  return bytes;
}

TEST_CASE("overlap is found exactly, even between interleaved tensors") {
  alignas(8) static const std::array<char, 4096> memory{};
  std::mt19937_64 random(13);
  const auto between = [&](Index low, Index high) {
    return low + static_cast<Index>(random() % static_cast<std::uint64_t>(high - low + 1));
  };
  const auto any_tensor = [&] {
    const DType type = all_dtypes[random() % all_dtypes.size()];
    return ConstTensor(memory.data() + 2048 + size_of(type) * between(-9, 9), type,
                       {between(1, 4), between(1, 4)}, {between(-12, 12), between(-12, 12)});
  };

  std::array<int, 2> seen{};
  for (int trial = 0; trial < 5000; ++trial) {
    const ConstTensor a = any_tensor();
    const ConstTensor b = any_tensor();
    const std::vector<const char*> all = bytes_of(a);
    const std::set<const char*> in_a(all.begin(), all.end());
    bool shared = false;
    for (const char* byte : bytes_of(b)) shared = shared || in_a.contains(byte);
    REQUIRE_MESSAGE(may_overlap(a, b) == shared, "trial ", trial);
    if (in_a.size() < all.size()) REQUIRE_MESSAGE(may_overlap_itself(a), "trial ", trial);
    ++seen[shared ? 1 : 0];
  }
  CHECK(seen[0] > 500);
  CHECK(seen[1] > 500);
}

}  // namespace
}  // namespace ulpzero::detail
