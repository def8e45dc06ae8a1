#include <ulpzero/tests/unit/views.hpp>

#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance::views {
namespace {

TEST_CASE("operators take Kokkos::Views as they are" * needs_float32) {
  for (const bool on_host : {false, true}) {
    CAPTURE(on_host);
    for (const Form form : {Form::right, Form::left, Form::stride, Form::subview, Form::constant}) {
      CAPTURE(form);
      CHECK(row_sums(form, on_host) == std::vector<float>{6, 46, 86});
    }
    CHECK(total(on_host) == std::vector<float>{138});
    CHECK(taken_columns(on_host) == std::vector<float>{3, 13, 23, 0, 10, 20});
  }
}

TEST_CASE("the components of complex numbers and packs are one more axis" * needs_float32) {
  for (const bool on_host : {false, true}) {
    CAPTURE(on_host);
    CHECK(complex_row_sums(on_host) == std::vector<float>{6, -6, 46, -6, 86, -6});
    CHECK(packed_column_sums(on_host) == std::vector<float>{30, 33, 36});
  }
}

}  // namespace
}  // namespace ulpzero::conformance::views
