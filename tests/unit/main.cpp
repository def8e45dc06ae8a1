#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <functional>
#include <iostream>
#include <set>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/backends/memory.hpp>
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/core/error.hpp>
#include <ulpzero/tests/conformance/session.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {
namespace {

void expect_refusal(const std::string& what, const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device) return;
  }
  throw std::runtime_error(what + " gave no `device` error while Kokkos was not running");
}

/// Every operator, and what manages memory. No test case can run at the times when this must.
void expect_refusals_without_kokkos() {
  for (const Executor exec : {Executor::device(), Executor::host()}) {
    std::set<std::string> tried;
    for (const Case& c : table()) {
      if (tried.insert(c.op).second) expect_refusal(c.op, [&] { (void)c.plan(exec); });
    }
    expect_refusal("allocate", [&] { allocate(exec, 1); });
    expect_refusal("available_memory", [&] { available_memory(exec); });
    expect_refusal("describe", [&] { describe(exec); });
    expect_refusal("fence", [&] { fence(exec); });
    expect_refusal("release", [&] { release(exec); });
    expect_refusal("scratch_bytes", [&] { scratch_bytes(exec); });
  }
}

int run_tests(int argc, char** argv) {
  const Session session;
  return doctest::Context(argc, argv).run();
}

}  // namespace
}  // namespace ulpzero::conformance

// AddressSanitizer calls this. Its default is to abort where a test expects an allocation to fail.
extern "C" ULPZERO_API const char* __asan_default_options() {
  return "allocator_may_return_null=1";
}

int main(int argc, char** argv) {
  try {
    ulpzero::conformance::expect_refusals_without_kokkos();
    const int status = ulpzero::conformance::run_tests(argc, argv);
    ulpzero::conformance::expect_refusals_without_kokkos();
    return status;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
