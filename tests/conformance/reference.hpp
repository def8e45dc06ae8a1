// What references are written with. They follow the contract in plain loops, and use nothing of the
// library but its scalar math functions and conversions.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <ulpzero/tests/conformance/buffer.hpp>
#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::conformance {

/// The sum tree over term(first), ..., term(first + n - 1), for n >= 1.
template <class Term, class Join>
auto tree(std::size_t first, std::size_t n, const Term& term, const Join& join)
    -> decltype(term(first)) {
  if (n == 1) return term(first);
  const std::size_t h = std::bit_floor(n - 1);
  return join(tree(first, h, term, join), tree(first + h, n - h, term, join));
}

template <class Term>
auto tree(std::size_t n, const Term& term) -> decltype(term(n)) {
  return n == 0 ? 0 : tree(0, n, term, std::plus{});
}

/// The number of levels in the tree over n terms.
inline double levels(std::size_t n) {
  return n == 0 ? 0 : static_cast<double>(std::bit_width(n - 1));
}

/// Has at least 11 more bits than C.
template <class C>
using Wide = std::conditional_t<std::same_as<C, float>, double, long double>;

/// A running sum in higher precision, and that of the magnitudes.
template <class C>
struct WideSum {
  template <class Term>
  WideSum(std::size_t n, const Term& term) {
    for (std::size_t i = 0; i < n; ++i) {
      const Wide<C> value = term(i);
      total += value;
      magnitude += std::abs(value);
    }
  }
  Wide<C> total = 0;
  Wide<C> magnitude = 0;
};

/// The contract's result in the compute type C, a higher-precision one, and how far apart they may
/// be. No bound is stated, and `error` is not finite, where a step may overflow or meets a NaN.
template <class C>
struct Result {
  C value;
  Wide<C> precise;
  Wide<C> error;
};

/// The error of so many roundings at `magnitude`, and so many underflows.
template <class C>
Wide<C> error_of(Wide<C> roundings, Wide<C> magnitude, Wide<C> underflows = 0) {
  using Limits = std::numeric_limits<C>;
  if (magnitude > Limits::max()) return Limits::infinity();
  return roundings * magnitude * (Limits::epsilon() / 2) + underflows * Limits::denorm_min();
}

template <class C>
Result<C> sum_of(std::span<const C> x) {
  const auto term = [&](std::size_t i) { return x[i]; };
  const WideSum<C> wide(x.size(), term);
  return {tree(x.size(), term), wide.total, error_of<C>(levels(x.size()) + 1, wide.magnitude)};
}

/// The greatest (`direction` +1) or least (-1) value. NaN propagates, and -0 is below +0.
template <class C>
C extreme(std::span<const C> x, int direction) {
  const auto below = [](C a, C b) {
    return a < b || (a == b && std::signbit(a) && !std::signbit(b));
  };
  C best = x[0];
  for (const C value : x) {
    if (std::isnan(value)) return value;
    if (direction > 0 ? below(best, value) : below(value, best)) best = value;
  }
  return best;
}

/// `tensor` with `axes` moved to the end, in their own order. Its positions then run along rows.
Tensor rows_of(const Tensor& tensor, const Dims& axes);

/// The product of the extents of `axes`.
std::int64_t row_length(const Dims& shape, const Dims& axes);

/// Between a position and its index along each axis.
Dims index_of(std::int64_t position, const Dims& shape);
std::int64_t position_of(const Dims& index, const Dims& shape);

template <class C>
void load_row(const Tensor& rows, std::int64_t row, std::vector<C>& values) {
  const Elements elements(rows);
  std::int64_t position = row * std::ssize(values);
  for (C& value : values) value = decode<C>(rows.dtype, elements.load(position++));
}

/// Calls body(first, last) on ranges that cover the rows, in parallel when there is much to do.
void share_rows(std::int64_t rows, std::int64_t length,
                const std::function<void(std::int64_t, std::int64_t)>& body);

/// One output as a reference gives it.
class Answer {
 public:
  explicit Answer(const Operand& output);

  /// Has later positions run along `axes` last, as those of `rows_of` do.
  void arrange(const Dims& axes) { elements_ = Elements(rows_of(buffer_.tensor(), axes)); }

  void set_bits(std::int64_t position, Bits bits) { elements_.store(position, bits); }

  /// Rounds the result to the output's type, and holds it to its bound plus that rounding.
  template <class C>
  void set(std::int64_t position, const Result<C>& result) {
    const Bits bits = encode(type_, result.value);
    set_bits(position, bits);
    const auto stored = decode<Wide<C>>(type_, bits);
    const Wide<C> reach = std::abs(result.precise) + result.error;
    const Wide<C> allowed = result.error + reach * rounding_ + smallest_;
    if (!std::isfinite(allowed) || std::abs(stored - result.precise) <= allowed) return;
    if (std::isinf(stored) && reach > largest_ && (stored < 0) == (result.precise < 0)) return;
    note_inaccuracy(stored, result.precise, allowed);
  }

  void note_inaccuracy(long double stored, long double precise, long double allowed);

  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  /// Describes a result outside its bound; empty if there is none.
  [[nodiscard]] const std::string& inaccuracy() const { return inaccuracy_; }

 private:
  Buffer buffer_;
  Elements elements_;
  DType type_;
  double rounding_ = 0;
  double smallest_ = 0;
  double largest_ = 0;
  std::string inaccuracy_;
};

/// Calls body(position) for each element of the answer, in parallel when there are many.
template <class Body>
void for_each_position(const Answer& answer, const Body& body) {
  share_rows(answer.buffer().tensor().size(), 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t position = first; position < last; ++position) body(position);
  });
}

/// As `encode`, but an integer type truncates and saturates, and takes NaN for 0.
Bits saturate(DType type, double value);

}  // namespace ulpzero::conformance
