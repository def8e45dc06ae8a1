// The suite can fail: each check catches the fault that it is there for.
#include <ulpzero/backends/memory.hpp>
#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>
#include <ulpzero/tests/conformance/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

using Run = decltype(Case::run);
using Fault = std::function<void(const Run& right, Executor, Tensor x, Tensor out)>;

float* at(const Tensor& tensor, std::int64_t offset) {
  return static_cast<float*>(tensor.data) + offset;
}

void scribble(Executor exec, float* place) {
  const float value = 1;
  copy_bytes(exec, place, &value, sizeof value);
  fence(exec);
}

void sum_backwards(const Run& right, Executor exec, Tensor x, const Tensor& out) {
  x.data = at(x, x.shape[1] - 1);
  x.strides[1] = -1;
  right(exec, {x}, {out});
}

struct Fixture {
  Case c = reduction({"sum", f32, {50, 1001}, 1, {}, varied(), {.step = 2}});
  Digests digests;
  Settings settings;

  Fixture() {
    const Outcome sound = check(c, {.digests = nullptr});
    digests[c.name] = sound.digest;
    settings.digests = &digests;
    REQUIRE(check(c, settings).status == Status::passed);
  }

  void plant(const Fault& fault) {
    c.run = [fault, right = c.run](Executor exec, const Tensors& in, const Tensors& out) {
      const bool planning = in[0].data == nullptr;
      planning ? right(exec, in, out) : fault(right, exec, in[0], out[0]);
    };
  }

  void plant_stray_write(std::int64_t offset) {
    plant([offset](const Run& right, Executor exec, const Tensor& x, const Tensor& out) {
      right(exec, {x}, {out});
      scribble(exec, at(out, offset));
    });
  }

  void expect_failure(const std::string& words) const {
    const Outcome outcome = check(c, settings);
    CHECK(outcome.status == Status::failed);
    CHECK_MENTIONS(outcome.reason, words);
  }
};

TEST_SUITE("planted faults" * needs_float32) {
  TEST_CASE_FIXTURE(Fixture, "a reordered sum") {
    plant(sum_backwards);
    expect_failure("at position ");
    expect_failure("the CPU gives 0x");
    expect_failure("and the reference 0x");
    settings.reference.reset();
    expect_failure("the stored one");
  }

  TEST_CASE_FIXTURE(Fixture, "a sum that only the device reorders") {
    if (executors().size() == 1) return;
    plant([](const Run& right, Executor exec, const Tensor& x, const Tensor& out) {
      exec.asks_for_host() ? right(exec, {x}, {out}) : sum_backwards(right, exec, x, out);
    });
    expect_failure("the device gives 0x");
    expect_failure("and the CPU 0x");
  }

  TEST_CASE_FIXTURE(Fixture, "an unwritten element") {
    plant([](const Run& right, Executor exec, Tensor x, Tensor out) {
      x.shape[0] = out.shape[0] = 49;
      right(exec, {x}, {out});
    });
    expect_failure("left position 49 unwritten");
  }

  TEST_CASE_FIXTURE(Fixture, "a write past the end") {
    plant_stray_write(99);
    expect_failure("wrote outside its output, at offset 99");
  }

  TEST_CASE_FIXTURE(Fixture, "a write before the start") {
    plant_stray_write(-1);
    expect_failure("wrote outside its output, at offset -1");
  }

  TEST_CASE_FIXTURE(Fixture, "a write between the elements of a strided output") {
    plant_stray_write(7);
    expect_failure("wrote outside its output, at offset 7");
  }

  TEST_CASE_FIXTURE(Fixture, "a changed input") {
    plant([](const Run& right, Executor exec, const Tensor& x, const Tensor& out) {
      right(exec, {x}, {out});
      scribble(exec, at(x, 123));
    });
    expect_failure("changed position 123 of input 0");
  }

  TEST_CASE_FIXTURE(Fixture, "an exception") {
    plant([](const Run& right, Executor exec, const Tensor& x, const Tensor&) {
      right(exec, {x}, {x});
    });
    expect_failure("ulpzero::sum: ");
  }

  TEST_CASE_FIXTURE(Fixture, "a wrong or missing digest") {
    digests[c.name] = "0123456789abcdef";
    expect_failure("the stored one 0123456789abcdef");
    digests.clear();
    expect_failure("no digest is stored");
  }

  TEST_CASE_FIXTURE(Fixture, "a result that is not the closed form") {
    c.gives(constant(1));
    expect_failure("the closed form 0x3f800000 (1)");
  }

  TEST_CASE_FIXTURE(Fixture, "a formula that misses its bound") {
    c.reference = [](const Tensors&, std::vector<Answer>& out) {
      out[0].set(0, Result<float>{.value = 1, .precise = 1.000001, .error = 1e-7});
    };
    expect_failure("is not within");
  }

  TEST_CASE_FIXTURE(Fixture, "a result that fails a spot check") {
    c.spot = [](std::int64_t) { return 0x3F800000; };
    expect_failure("the reference 0x3f800000 (1)");
  }
}

/// The square roots of one float in 65,536, with the one at `position` changed by `fault`.
Outcome sweep_with_fault(std::int64_t position, std::uint32_t (*fault)(std::uint32_t)) {
  Case c = elementwise({"sqrt", f32, {1 << 16}, {}, {}, patterns(1 << 16)});
  c.sweep = elementwise_operator("sqrt").accuracy;
  c.run = [=, right = c.run](Executor exec, const Tensors& in, const Tensors& out) {
    right(exec, in, out);
    if (fault == nullptr || out[0].data == nullptr || !exec.asks_for_host()) return;
    float& result = *at(out[0], position);
    result = math::bit_cast<float>(fault(math::bit_cast<std::uint32_t>(result)));
  };
  return check(c, {.digests = nullptr});
}

TEST_CASE("a sweep measures the worst error, and fails on one bad result" * needs_float32) {
  const Outcome sound = sweep_with_fault(0, nullptr);
  CHECK_MESSAGE(sound.status == Status::passed, sound.reason);
  CHECK(sound.worst->ulps > 0.49);
  CHECK(sound.worst->ulps < 0.5);

  const auto expect = [](const Outcome& outcome, const std::string& words) {
    CHECK(outcome.status == Status::failed);
    CHECK_MENTIONS(outcome.reason, words);
  };
  const auto next = [](std::uint32_t bits) { return bits + 1; };
  expect(sweep_with_fault(0x4080, next), "1 ULP, at 0x1p+2, which gives 0x1.000002p+1 for 0x1p+1");
  expect(sweep_with_fault(0xBF80, next), "inf ULP, at -0x1p+0");
  expect(sweep_with_fault(0x8000, [](std::uint32_t) { return 0U; }), "inf ULP, at -0x0p+0");
  expect(sweep_with_fault(0x7F80, [](std::uint32_t bits) { return bits - 1; }), "inf ULP, at inf");
}

}  // namespace
}  // namespace ulpzero::conformance
