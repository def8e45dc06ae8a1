// Exact sums, from ops/exact/exact_sum.hpp: a counter for each power of two, and long addition.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>

#include <ulpzero/core/views.hpp>
#include <ulpzero/tests/conformance/exact/exact.hpp>

namespace ulpzero::conformance {
namespace {

class LongSum {
 public:
  void add_product(double a, double b) {
    empty_ = false;
    if (a == 0 || b == 0 || !std::isfinite(a) || !std::isfinite(b)) {
      special_ += a * b;
      return;
    }
    special_ += 0.0;
    int a_exponent = 0;
    int b_exponent = 0;
    const __int128_t product = __int128_t{significand(a, a_exponent)} * significand(b, b_exponent);
    const auto bit = static_cast<std::size_t>(a_exponent + b_exponent - 2 * 53 - least);
    counts_[bit] += product % (std::int64_t{1} << 53);
    counts_[bit + 53] += product / (std::int64_t{1} << 53);
  }

  /// The sum's first `precision` bits. The last is set if more were, so it rounds as the sum does.
  [[nodiscard]] long double leading(int precision) const {
    if (empty_) return 0;
    if (!std::isfinite(special_)) return special_;
    std::vector<bool> bits(counts_.size());
    const auto carry = [&](int sign) {
      __int128_t carried = 0;
      for (std::size_t i = 0; i < bits.size(); ++i, carried >>= 1) {
        carried += sign * counts_[i];
        bits[i] = (carried & 1) != 0;
      }
      return carried == 0;
    };
    const int sign = carry(1) ? 1 : -1;
    carry(sign);
    const auto top = std::find(bits.rbegin(), bits.rend(), true);
    if (top == bits.rend()) return special_;
    std::uint64_t kept = 0;
    for (auto bit = top; bit != top + precision; ++bit) kept = 2 * kept + (*bit ? 1 : 0);
    if (std::find(top + precision, bits.rend(), true) != bits.rend()) kept |= 1U;
    const auto exponent = static_cast<int>(bits.rend() - top) - precision + least;
    return sign * std::ldexp(static_cast<long double>(kept), exponent);
  }

 private:
  static constexpr int least = -2320;

  static std::int64_t significand(double x, int& exponent) {
    return static_cast<std::int64_t>(std::frexp(x, &exponent) * 0x1p53);
  }

  std::vector<__int128_t> counts_ = std::vector<__int128_t>(2120 - least);
  bool empty_ = true;
  double special_ = -0.0;  // The sum with +0 for each term that is finite and not zero.
};

}  // namespace

void exact_reference(const ExactInputs& inputs, const Dims& axes, Answer& answer) {
  const Tensor& a = inputs.a;
  const auto in_rows = [&](const std::optional<Tensor>& input) -> std::optional<Elements> {
    if (!input) return {};
    return Elements(rows_of(detail::writable_like<Tensor>(broadcast_to(*input, a.shape)), axes));
  };
  const Elements x(rows_of(a, axes));
  const auto y = in_rows(inputs.b);
  const auto mask = in_rows(inputs.mask);
  const auto weights = in_rows(inputs.weights);

  const std::int64_t length = row_length(a.shape, axes);
  for_each_position(answer, [&](std::int64_t row) {
    LongSum sum;
    for (std::int64_t i = row * length; i < (row + 1) * length; ++i) {
      const auto value = [&](const Elements& of) { return decode<double>(a.dtype, of.load(i)); };
      if (mask && mask->load(i) == 0) continue;
      const double weight = weights ? value(*weights) : 1;
      sum.add_product(y ? weight * value(x) : value(x), y ? value(*y) : weight);
    }
    const long double leading = sum.leading(a.dtype == DType::float64 ? 64 : 53);
    answer.set_bits(row, encode(a.dtype, static_cast<double>(leading)));
  });
}

}  // namespace ulpzero::conformance
