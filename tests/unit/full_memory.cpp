// Calls on a GPU whose memory is full. For a moment this starves any other process on the card.
#include <memory>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/core/error.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

const doctest::skip needs_gpu(!is_built(f32) || (ULPZERO_BACKEND_CUDA + ULPZERO_BACKEND_HIP == 0));

/// Takes blocks of falling sizes until not even the least is to be had.
std::vector<std::shared_ptr<void>> all_memory(Executor exec) {
  std::vector<std::shared_ptr<void>> blocks;
  for (std::int64_t bytes = two_to(36); bytes >= two_to(20);) {
    try {
      blocks.push_back(allocate(exec, bytes));
    } catch (const Error& error) {
      REQUIRE_MESSAGE(error.kind() == ErrorKind::memory, error.what());
      bytes /= 2;
    }
  }
  return blocks;
}

TEST_CASE("on a full GPU a call throws and writes nothing, and works once there is room" *
          needs_gpu) {
  const Executor gpu = Executor::device();
  constexpr std::int64_t n = two_to(23);
  for (const Case& c :
       {plain_case({"sort", f32, {n}}, 0), plain_case({"unique", f32, {n}}, 0),
        plain_case({"take_gradient", f32, {1000}}, n), plain_case({"top_k", f32, {n}}, n / 2)}) {
    CAPTURE(c.name);
    REQUIRE(c.plan(gpu).scratch_bytes > two_to(24));
    const std::string right = digest_of_run(gpu, c);
    const Instance instance(gpu, c);
    const std::string untouched = instance.digest();
    release(gpu);
    try {
      const auto taken = all_memory(gpu);
      instance.run();
      FAIL_CHECK("the call was not refused");
    } catch (const Error& error) {
      CHECK(error.kind() == ErrorKind::memory);
      CHECK_MENTIONS(error.what(), c.op + ": cannot allocate");
    }
    CHECK(instance.digest() == untouched);
    instance.run();
    CHECK(instance.digest() == right);
  }
}

}  // namespace
}  // namespace ulpzero::conformance
