// The pools of scratch: their limit, and their use from several threads.
#include <ulpzero/backends/scratch.hpp>

#include <optional>
#include <thread>

#include <ulpzero/core/error.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

struct ScopedLimit {
  explicit ScopedLimit(std::int64_t bytes) { set_scratch_limit(bytes); }
  ~ScopedLimit() { set_scratch_limit(std::nullopt); }
};

Case sort_of(std::int64_t length) { return plain_case({"sort", f32, {1, length}}, 0); }

TEST_SUITE("scratch" * needs_float32) {
  TEST_CASE("a call that needs more than the limit is refused, and writes nothing") {
    const Case c = sort_of(50000);
    for (const Executor exec : executors()) {
      const std::int64_t needed = c.plan(exec).scratch_bytes;
      const std::string expected = digest_of_run(exec, c);
      const Instance instance(exec, c);
      const std::string untouched = instance.digest();
      try {
        const ScopedLimit limit(needed - 1);
        instance.run();
        FAIL_CHECK("the call was not refused");
      } catch (const Error& error) {
        CHECK(error.kind() == ErrorKind::memory);
        CHECK_MENTIONS(error.what(), std::to_string(needed) + " bytes of scratch");
        CHECK_MENTIONS(error.what(), "allows " + std::to_string(needed - 1));
      }
      CHECK(instance.digest() == untouched);
      const ScopedLimit limit(needed);
      instance.run();
      CHECK(instance.digest() == expected);
    }
  }

  TEST_CASE("a pool stays within the limit as it grows, and shrinks to a new one") {
    for (const Executor exec : executors()) {
      digest_of_run(exec, sort_of(200000));
      const std::int64_t most = sort_of(60000).plan(exec).scratch_bytes;
      CHECK(scratch_bytes(exec) > most);
      const ScopedLimit limit(most);
      for (const std::int64_t length : {20000, 30000, 50000, 60000}) {
        digest_of_run(exec, sort_of(length));
        CHECK(scratch_bytes(exec) <= most);
      }
    }
  }

  TEST_CASE("a negative limit is refused") {
    CHECK_THROWS_WITH_AS(set_scratch_limit(-1), doctest::Contains("is -1"), Error);
  }

  TEST_CASE("threads that call at once get the bits of one that calls alone") {
    const std::vector<Case> cases = each_operator({2, 30011}, 1, 10000);
    for (const Executor exec : executors()) {
      std::deque<Instance> instances;
      for (const Case& c : cases) instances.emplace_back(exec, c);
      constexpr std::size_t count = 3;
      std::vector<std::thread> threads;
      threads.reserve(count);
      for (std::size_t first = 0; first < count; ++first) {
        threads.emplace_back([&, first] {
          for (int turn = 0; turn < 5; ++turn) {
            for (std::size_t i = first; i < cases.size(); i += count) instances[i].run();
          }
        });
      }
      for (std::thread& thread : threads) thread.join();
      for (std::size_t i = 0; i < cases.size(); ++i)
        CHECK_MESSAGE(instances[i].digest() == digest_of_run(exec, cases[i]), cases[i].name);
      release(exec);
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
