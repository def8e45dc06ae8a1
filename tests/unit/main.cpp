#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

#include <ulpzero/core/portable.hpp>
#include <ulpzero/tests/conformance/session.hpp>

// AddressSanitizer calls this. Its default is to abort where a test expects an allocation to fail.
extern "C" ULPZERO_API const char* __asan_default_options() {
  return "allocator_may_return_null=1";
}

int main(int argc, char** argv) {
  try {
    const ulpzero::conformance::Session session;
    return doctest::Context(argc, argv).run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
