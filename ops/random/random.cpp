#include <ulpzero/ops/random/random.hpp>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/broadcast.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/random/kernels.hpp>
#include <ulpzero/ops/random/stream.hpp>
#include <ulpzero/ops/scalars.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

ElementwiseProblem numbered(const Call& call, ElementwiseProblem problem, const Draw& draw,
                            const Tensor& out) {
  check_stream(call, draw, out);
  problem.position(draw.offset, c_strides(out.shape));
  return problem;
}

ElementwiseProblem check_draw(const Call& call, const Draw& draw, const Tensor& out, Takes takes) {
  check_input(call, "out", out);
  check_output(call, out, out.dtype, out.shape);
  check_takes(call, "out", out.dtype, takes);
  return numbered(call, ElementwiseProblem(out), draw, out);
}

/// The bits of a number in a floating type, where it must be finite.
std::uint64_t finite_bits(const Call& call, const char* name, const Scalar& number, DType dtype) {
  const std::uint64_t bits = bits_as(call, name, number, dtype);
  if ((bits & format_of(dtype).infinity) == format_of(dtype).infinity) {
    call.fail(ErrorKind::value, name, " is ", number, ", which is not a finite ", dtype);
  }
  return bits;
}

/// The bits of the next value down.
std::uint64_t below(std::uint64_t bits, DType dtype) {
  const std::uint64_t sign = format_of(dtype).sign;
  return bits == 0 || bits >= sign ? (bits | sign) + 1 : bits - 1;
}

struct Chance {
  std::uint64_t threshold;
  double scale;  ///< 1 / (1 - p)
};

Chance check_chance(const Call& call, const ChanceOptions& options) {
  check_range(call, "p", options.p, 1);
  Chance chance{};
  in_standard_mode(
      [&] { chance = {static_cast<std::uint64_t>(options.p * 0x1p32), 1 / (1 - options.p)}; });
  return chance;
}

}  // namespace

void random_uniform(Executor exec, const Draw& draw, const Tensor& out,
                    const UniformOptions& options) {
  const Call call("random_uniform", exec);
  const ElementwiseProblem problem = check_draw(call, draw, out, Takes::floating);
  const std::uint64_t low_bits = finite_bits(call, "low", options.low, out.dtype);
  const std::uint64_t high_bits = finite_bits(call, "high", options.high, out.dtype);
  double low = 0;
  double width = 0;
  double highest = 0;
  bool empty = false;
  in_standard_mode([&] {
    low = value_of(out.dtype, low_bits);
    // A difference of floats that is rounded to double first still ends as the nearest float.
    width = value_of(out.dtype, high_bits) - low;
    highest = value_of(out.dtype, below(high_bits, out.dtype));
    empty = width <= 0;
  });
  if (empty) {
    call.fail(ErrorKind::value, "no ", out.dtype, " is from low ", options.low, " up to high ",
              options.high);
  }
  const auto bits = [&](const char* name, double value) {
    return finite_bits(call, name, value, compute_type(out.dtype));
  };
  on_side<RandomKernels>(call, [&](auto kernels) {
    kernels.uniform(call, problem, draw, bits("low", low), bits("high - low", width),
                    bits("high", highest));
  });
}

void random_normal(Executor exec, const Draw& draw, const Tensor& out,
                   const NormalOptions& options) {
  const Call call("random_normal", exec);
  const ElementwiseProblem problem = check_draw(call, draw, out, Takes::floating);
  const DType compute = compute_type(out.dtype);
  const std::uint64_t mean = finite_bits(call, "mean", options.mean, compute);
  const std::uint64_t deviation = finite_bits(call, "std", options.std, compute);
  if (deviation > format_of(compute).sign) {
    call.fail(ErrorKind::value, "std is ", options.std, " but must not be negative");
  }
  on_side<RandomKernels>(
      call, [&](auto kernels) { kernels.normal(call, problem, draw, mean, deviation); });
}

void random_integers(Executor exec, const Draw& draw, const Tensor& out,
                     const IntegersOptions& options) {
  const Call call("random_integers", exec);
  const ElementwiseProblem problem = check_draw(call, draw, out, Takes::integers_or_bool);
  if (options.low >= options.high) {
    call.fail(ErrorKind::value, "low is ", options.low, " but must be below high, ", options.high);
  }
  bits_as(call, "low", options.low, out.dtype);
  bits_as(call, "high - 1", options.high - 1, out.dtype);
  const auto low = static_cast<std::uint64_t>(options.low);
  on_side<RandomKernels>(call, [&](auto kernels) {
    kernels.integers(call, problem, draw, low, static_cast<std::uint64_t>(options.high) - low);
  });
}

void random_bernoulli(Executor exec, const Draw& draw, const Tensor& out,
                      const ChanceOptions& options) {
  const Call call("random_bernoulli", exec);
  const ElementwiseProblem problem = check_draw(call, draw, out, Takes::any);
  const Chance chance = check_chance(call, options);
  on_side<RandomKernels>(
      call, [&](auto kernels) { kernels.bernoulli(call, problem, draw, chance.threshold); });
}

void dropout(Executor exec, const Draw& draw, const ConstTensor& x, const Tensor& out,
             const ChanceOptions& options) {
  const Call call("dropout", exec);
  const ElementwiseProblem problem =
      numbered(call, check_elementwise(call, {{"x", x}}, Takes::floating, out), draw, out);
  const Chance chance = check_chance(call, options);
  const std::uint64_t scale = bits_as(call, "scale", chance.scale, compute_type(x.dtype));
  on_side<RandomKernels>(
      call, [&](auto kernels) { kernels.dropout(call, problem, draw, chance.threshold, scale); });
}

}  // namespace ulpzero
