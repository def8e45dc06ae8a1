// Calls on Kokkos::Views of the 3 by 4 matrix x(i, j) = 10 i + j. Each returns its output as
// stored.
#pragma once

#include <vector>

namespace ulpzero::conformance::views {

enum class Form { right, left, stride, subview, constant };

std::vector<float> row_sums(Form form, bool on_host);
/// Into a View of rank 0.
std::vector<float> total(bool on_host);
/// Columns 3 and -4, from a LayoutRight View into a LayoutLeft one.
std::vector<float> taken_columns(bool on_host);
/// The sums of the rows of x(i, j) - j sqrt(-1), in a View of complex numbers.
std::vector<float> complex_row_sums(bool on_host);
/// The sums of its columns, where each row is a pack of three floats and the fourth is padding.
std::vector<float> packed_column_sums(bool on_host);

}  // namespace ulpzero::conformance::views
