#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/random/kernels.hpp>
#include <ulpzero/ops/random/words.hpp>
#include <ulpzero/ops/schedules/elementwise.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

// A distribution makes `together` neighbouring values at once, from `words` words for each.

template <class T>
struct Uniform {
  using Value = T;
  static constexpr int words = sizeof(T) / 4;
  static constexpr int together = 1;
  T low;
  T width;
  T highest;

  ULPZERO_KERNEL void operator()(const Words* w, Lanes<T>* values) const {
    using V = Lanes<T>;
    values[0] = at_most(math::fma(fraction_of<T>(w), V(width), V(low)), highest);
  }
};

template <class T>
struct Normal {
  using Value = T;
  static constexpr int words = sizeof(T) / 4;
  static constexpr int together = 2;
  T mean;
  T deviation;

  ULPZERO_KERNEL void operator()(const Words* w, Lanes<T>* values) const {
    using V = Lanes<T>;
    const SineCosine<V> pair = normal_pair<T>(w);
    values[0] = math::fma(pair.cosine, V(deviation), V(mean));
    values[1] = math::fma(pair.sine, V(deviation), V(mean));
  }
};

template <class W, int words_>
struct Integers {
  using Value = W;
  static constexpr int words = words_;
  static constexpr int together = 1;
  std::uint64_t low;
  std::uint64_t count;

  ULPZERO_KERNEL void operator()(const Words* w, Lanes<W>* values) const {
    // Long multiplication by `count`, which has half as many digits; those on top are the result.
    constexpr int digits = words / 2;
    Words product[words + digits] = {};
    ULPZERO_UNROLL
    for (int j = 0; j < digits; ++j) {
      const auto digit = static_cast<std::uint32_t>(count >> (32 * j));
      Words carry(0);
      ULPZERO_UNROLL
      for (int i = 0; i < words; ++i) {
        const Words partial = w[i] * digit + carry;
        const Words sum = partial + product[i + j];
        carry = multiply_high(w[i], digit) + truth(partial < carry) + truth(sum < partial);
        product[i + j] = sum;
      }
      product[words + j] = carry;
    }
    if constexpr (digits == 1) {
      values[0] = convert<W>(product[words]) + static_cast<W>(low);
    } else {
      values[0] = convert<W>(join_words(product + words) + low);
    }
  }
};

template <class W>
struct Bernoulli {
  using Value = W;
  static constexpr int words = 1;
  static constexpr int together = 1;
  std::uint32_t last;  ///< The greatest draw that gives `one`.
  W one;

  Bernoulli() = default;
  Bernoulli(std::uint64_t threshold, std::uint64_t bits)
      : last(static_cast<std::uint32_t>(threshold - 1)),
        one(threshold == 0 ? 0 : static_cast<W>(bits)) {}

  ULPZERO_KERNEL void operator()(const Words* w, Lanes<W>* values) const {
    values[0] = select(w[0] <= last, Lanes<W>(one), Lanes<W>(0));
  }
};

/// A distribution's values at given element numbers.
template <class Distribution>
struct Sampler {
  using Value = typename Distribution::Value;
  static constexpr int per_block = 4 / Distribution::words;

  Distribution distribution;
  std::uint64_t seed;
  std::uint64_t stream;

  /// Calls use(strip of values). Neighbours share a block of Philox where they are in one lane's
  /// hands; in any other layout each element computes its block for itself.
  template <class Shape, class Use>
  ULPZERO_KERNEL void with_values(const InStrip<Position, Shape>& numbers, const Use& use) const {
    constexpr int run = lesser(per_block, Shape::pack);
    if constexpr (run > 1) {
      if (numbers.in_packs()) {
        return use(RunStrip<Value, Shape, run>(
            numbers, [&](Wide n, auto* values) { sample<run>(n, values); }));
      }
    }
    use(RunStrip<Value, Shape, 1>(numbers, [&](Wide n, auto* values) { sample<1>(n, values); }));
  }

 private:
  /// The values of `run` elements from number n on, which is a multiple of `run`.
  template <int run>
  ULPZERO_KERNEL void sample(const Wide& n, Lanes<Value>* values) const {
    constexpr int together = Distribution::together;
    constexpr int made = greater(run, together);
    Words words[4];
    philox_block(words, n >> log2_of<per_block>, stream, seed);

    const auto has_bit = [&](int bit) {
      return (convert<std::uint32_t>(n) & static_cast<std::uint32_t>(bit)) != 0U;
    };
    ULPZERO_UNROLL
    for (int half = per_block / 2; half >= made;
         half /= 2) {  // Brings the words wanted to the front.
      const int count = half * Distribution::words;
      ULPZERO_UNROLL
      for (int i = 0; i < count; ++i) words[i] = select(has_bit(half), words[count + i], words[i]);
    }
    if constexpr (run < together) {
      Lanes<Value> pair[together];
      distribution(words, pair);
      values[0] = select(has_bit(1), pair[1], pair[0]);
    } else {
      ULPZERO_UNROLL
      for (int i = 0; i < run; i += together)
        distribution(words + i * Distribution::words, values + i);
    }
  }
};

template <class Distribution, class T = typename Distribution::Value>
struct Sample : CostlyProgram<T, Position> {
  Sampler<Distribution> sampler;

  template <class Out, class Numbers>
  ULPZERO_KERNEL void operator()(Out& out, const Numbers& numbers) const {
    sampler.with_values(numbers, [&](const auto& values) {
      for_values([](Lanes<T> x) { return x; }, out, values);
    });
  }
};

template <class T>
struct Dropout : CostlyProgram<T, T, Position> {
  Sampler<Bernoulli<std::uint32_t>> sampler;
  T scale;

  template <class Out, class In, class Numbers>
  ULPZERO_KERNEL void operator()(Out& out, const In& in, const Numbers& numbers) const {
    const auto f = [&](Lanes<T> x, Words dropped) {
      return select(dropped != 0U, Lanes<T>(0), x * scale);
    };
    sampler.with_values(numbers, [&](const auto& dropped) { for_values(f, out, in, dropped); });
  }
};

template <class Distribution>
void run_sample(const Call& call, const ElementwiseProblem& problem, const Draw& draw,
                const Distribution& distribution) {
  run_elementwise(call, problem, Sample<Distribution>{{}, {distribution, draw.seed, draw.stream}});
}

template <class T>
T from_bits(std::uint64_t bits) {
  return bit_cast<T>(static_cast<Word<T>>(bits));
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void RandomKernels<this_side>::uniform(const Call& call, const ElementwiseProblem& problem,
                                       const Draw& draw, std::uint64_t low, std::uint64_t width,
                                       std::uint64_t highest) {
  with_floating_strip(problem.dtype(0), [&](auto type) {
    using T = TypeIn<decltype(type)>;
    run_sample(call, problem, draw,
               Uniform<T>{from_bits<T>(low), from_bits<T>(width), from_bits<T>(highest)});
  });
}

template <>
void RandomKernels<this_side>::normal(const Call& call, const ElementwiseProblem& problem,
                                      const Draw& draw, std::uint64_t mean,
                                      std::uint64_t deviation) {
  with_floating_strip(problem.dtype(0), [&](auto type) {
    using T = TypeIn<decltype(type)>;
    run_sample(call, problem, draw, Normal<T>{from_bits<T>(mean), from_bits<T>(deviation)});
  });
}

template <>
void RandomKernels<this_side>::integers(const Call& call, const ElementwiseProblem& problem,
                                        const Draw& draw, std::uint64_t low, std::uint64_t count) {
  with_integer_strip(problem.dtype(0), [&](auto type) {
    using W = Word<TypeIn<decltype(type)>>;
    if (count > UINT32_MAX) return run_sample(call, problem, draw, Integers<W, 4>{low, count});
    run_sample(call, problem, draw, Integers<W, 2>{low, count});
  });
}

template <>
void RandomKernels<this_side>::bernoulli(const Call& call, const ElementwiseProblem& problem,
                                         const Draw& draw, std::uint64_t threshold) {
  with_bits_strip(problem.dtype(0), [&](auto type) {
    run_sample(call, problem, draw,
               Bernoulli<TypeIn<decltype(type)>>(threshold, format_of(problem.dtype(0)).one));
  });
}

template <>
void RandomKernels<this_side>::dropout(const Call& call, const ElementwiseProblem& problem,
                                       const Draw& draw, std::uint64_t threshold,
                                       std::uint64_t scale) {
  with_floating_strip(problem.dtype(0), [&](auto type) {
    using T = TypeIn<decltype(type)>;
    run_elementwise(call, problem,
                    Dropout<T>{{}, {{threshold, 1}, draw.seed, draw.stream}, from_bits<T>(scale)});
  });
}

}  // namespace ulpzero::detail
