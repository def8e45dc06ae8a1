#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

#include <ulpzero/tests/conformance/session.hpp>

int main(int argc, char** argv) {
  try {
    const ulpzero::conformance::Session session;
    return doctest::Context(argc, argv).run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
