// Each scan of one row, from its declaration in ops/scan/scan.hpp.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <array>

#include <ulpzero/tests/conformance/scan/scan.hpp>

namespace ulpzero::conformance {
namespace {

/// Replaces each x[i] by the tree over x[0..i]. All those past h have the same left subtree.
template <class C, class Join>
void prefix_trees(std::span<C> x, const Join& join) {
  if (x.size() < 2) return;
  const std::size_t h = std::bit_floor(x.size() - 1);
  prefix_trees(x.first(h), join);
  prefix_trees(x.subspan(h), join);
  for (C& right : x.subspan(h)) right = join(x[h - 1], right);
}

// Each of these calls put(n, result) with the result over x[0..n), for n from 0 up.

template <class C, class Put>
void sums(const std::vector<C>& x, const Put& put) {
  std::vector<C> trees = x;
  prefix_trees<C>(trees, std::plus{});
  Wide<C> precise = 0;
  Wide<C> magnitude = 0;
  put(0, Result<C>{0, 0, 0});
  for (std::size_t i = 0; i < x.size(); ++i) {
    precise += x[i];
    magnitude += std::abs(x[i]);
    put(i + 1, Result<C>{trees[i], precise, error_of<C>(levels(i + 1) + 1, magnitude)});
  }
}

template <class C, class Put>
void products(const std::vector<C>& x, const Put& put) {
  bool in_range = true;
  std::vector<C> trees = x;
  prefix_trees<C>(trees, [&](C a, C b) {
    in_range = in_range && std::isnormal(a * b);
    return a * b;
  });
  Wide<C> precise = 1;
  put(0, Result<C>{1, 1, 0});
  for (std::size_t i = 0; i < x.size(); ++i) {
    precise *= x[i];
    const Wide<C> error = in_range ? error_of<C>(2 * static_cast<Wide<C>>(i), std::abs(precise))
                                   : std::numeric_limits<C>::infinity();
    put(i + 1, Result<C>{trees[i], precise, error});
  }
}

template <class C, class Put>
void scan_floating(const std::string& op, const std::vector<C>& x, const Put& put) {
  if (op == "cumulative_sum") return sums(x, put);
  if (op == "cumulative_prod") return products(x, put);
  const int direction = op == "cumulative_max" ? +1 : -1;
  C best = static_cast<C>(-direction) * std::numeric_limits<C>::infinity();
  put(0, Result<C>{best, best, 0});
  for (std::size_t i = 0; i < x.size(); ++i) {
    best = extreme<C>(std::array{best, x[i]}, direction);
    put(i + 1, Result<C>{best, best, 0});
  }
}

template <class Put>
void scan_integers(const std::string& op, DType type, const std::vector<std::int64_t>& x,
                   const Put& put) {
  const auto run = [&](auto value, const auto& join) {
    put(0, static_cast<Bits>(value));
    for (std::size_t i = 0; i < x.size(); ++i) {
      value = join(value, static_cast<decltype(value)>(x[i]));
      put(i + 1, static_cast<Bits>(value));
    }
  };
  if (op == "cumulative_sum") return run(Bits{0}, std::plus{});
  if (op == "cumulative_prod") return run(Bits{1}, std::multiplies{});
  const std::int64_t highest = type == DType::boolean ? 1
                               : type == DType::uint8 ? UINT8_MAX
                               : type == DType::int32 ? INT32_MAX
                                                      : INT64_MAX;
  const std::int64_t lowest = size_of(type) == 1 ? 0 : -highest - 1;
  if (op == "cumulative_max") return run(lowest, [](auto a, auto b) { return std::max(a, b); });
  run(highest, [](auto a, auto b) { return std::min(a, b); });
}

template <class C>
void scan_rows(const std::string& op, const Tensor& input, const ScanOptions& options,
               Answer& answer) {
  const Dims axes{options.axis < 0 ? options.axis + input.rank() : options.axis};
  const Tensor rows = rows_of(input, axes);
  const std::int64_t length = row_length(input.shape, axes);
  answer.arrange(axes);
  share_rows(length == 0 ? 0 : input.size() / length, length, [&](auto begin, auto end) {
    std::vector<C> x(static_cast<std::size_t>(length));
    for (std::int64_t row = begin; row < end; ++row) {
      load_row(rows, row, x);
      if (options.reverse) std::reverse(x.begin(), x.end());
      const auto put = [&](std::size_t n, const auto& result) {
        const std::int64_t i = static_cast<std::int64_t>(n) - (options.exclusive ? 0 : 1);
        if (i < 0 || i == length) return;
        const std::int64_t position = row * length + (options.reverse ? length - 1 - i : i);
        if constexpr (std::is_integral_v<C>) {
          answer.set_bits(position, result);
        } else {
          answer.set(position, result);
        }
      };
      if constexpr (std::is_integral_v<C>) {
        scan_integers(op, input.dtype, x, put);
      } else {
        scan_floating(op, x, put);
      }
    }
  });
}

}  // namespace

void scan_reference(const std::string& op, const Tensor& x, const ScanOptions& options,
                    Answer& answer) {
  if (!is_floating(x.dtype)) return scan_rows<std::int64_t>(op, x, options, answer);
  (x.dtype == DType::float64 ? scan_rows<double> : scan_rows<float>)(op, x, options, answer);
}

}  // namespace ulpzero::conformance
