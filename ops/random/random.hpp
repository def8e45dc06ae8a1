// Random numbers that depend on a seed, a stream and an element's number, and on nothing else.
//
// A stream is a sequence of 32-bit words: words 4b to 4b + 3 are Philox4x32-10 of the counter
// (b, stream) under the key `seed`, each 64-bit number with its low half first. Element i is number
// n = offset + i, with i counted in C order. Its draw w is the k words from word k * n on, read as
// one integer, lowest word first. k is 2 for float64 in `random_uniform` and `random_normal`, as it
// says in `random_integers`, and otherwise 1.
//
// Formulas round each step to the compute type, double for float64 and float otherwise, and the
// result once more to the output's type.
#pragma once

#include <cstdint>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

/// Calls with the same seed and stream read the same words: give each use a stream of its own.
struct Draw {
  std::uint64_t seed = 0;
  std::uint64_t stream = 0;
  std::uint64_t offset = 0;  ///< Elements to skip. With those of the call, at most 2^63.
};

struct UniformOptions {
  Scalar low = 0;
  Scalar high = 1;
};

/// In [low, high), which are first rounded to the output's floating type: fma(u, high - low, low),
/// but no more than the last value of that type below `high`. u is the top 24 bits of w, or 53, as
/// a fraction.
ULPZERO_API void random_uniform(Executor exec, const Draw& draw, const Tensor& out,
                                const UniformOptions& options = {});

struct NormalOptions {
  Scalar mean = 0;
  Scalar std = 1;
};

/// fma(z, std, mean), by Box and Muller. With a and b the draws of elements 2j and 2j + 1, their z
/// are r * cosine and r * sine of math::sin_cos_of_turns(t), where r = sqrt(-2 * log(u)) and
///   u = fma(float(a >> 1), 2^-31, 2^-32)   t = float(int32(b)) * 2^-32     in float,
///   u = ((a >> 12) + 1/2) * 2^-52          t = (b >> 12) * 2^-52 - 1/2     in double.
ULPZERO_API void random_normal(Executor exec, const Draw& draw, const Tensor& out,
                               const NormalOptions& options = {});

struct IntegersOptions {
  std::int64_t low = 0;
  std::int64_t high;
};

/// In [low, high), for integer types and bool: low + floor(w * (high - low) / 2^(32k)). k is 2 if
/// high - low is below 2^32 and else 4, so no value's chance is off by more than 2^-32 of itself.
ULPZERO_API void random_integers(Executor exec, const Draw& draw, const Tensor& out,
                                 const IntegersOptions& options);

struct ChanceOptions {
  double p = 0.5;  ///< In [0, 1].
};

/// 1 where w < floor(p * 2^32), and 0 elsewhere. Any type.
ULPZERO_API void random_bernoulli(Executor exec, const Draw& draw, const Tensor& out,
                                  const ChanceOptions& options = {});

/// +0 where `random_bernoulli` gives 1, and x * s elsewhere; s is 1 / (1 - p) in double, rounded to
/// the compute type. `out` may be x. The gradient is the same call on the upstream gradient.
ULPZERO_API void dropout(Executor exec, const Draw& draw, const ConstTensor& x, const Tensor& out,
                         const ChanceOptions& options = {});

}  // namespace ulpzero
