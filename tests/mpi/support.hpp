// Every rank makes the same whole array from a seed, and so can find what one device would give.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <random>
#include <vector>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/core/formats.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/mpi.hpp>

namespace ulpzero::testing {

using Random = std::mt19937_64;
using Bytes = std::vector<unsigned char>;

inline int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int rank_count() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

/// A dense array in the memory of an executor.
struct Array : Tensor {
  Executor exec;
  std::shared_ptr<void> memory;

  Array(Executor where, DType type, const Dims& extents)
      : Tensor(nullptr, type, extents), exec(where), memory(allocate(exec, byte_count() + 1)) {
    data = memory.get();
    set(Bytes(static_cast<std::size_t>(byte_count()), 0xA5));
  }

  [[nodiscard]] std::int64_t byte_count() const { return size() * size_of(dtype); }
  [[nodiscard]] Tensor tensor() const { return *this; }

  void set(const Bytes& bytes) const {
    if (!bytes.empty()) copy_bytes(exec, data, bytes.data(), byte_count());
    fence(exec);
  }
  [[nodiscard]] Bytes get() const {
    Bytes bytes(static_cast<std::size_t>(byte_count()));
    if (!bytes.empty()) copy_bytes(exec, bytes.data(), data, byte_count());
    fence(exec);
    return bytes;
  }
};

enum class Values {
  rough,      ///< Of many magnitudes, so that any other order of summation shows.
  ties,       ///< Zeros of both signs and ones, so that extremes repeat.
  special,    ///< Rough, with a few NaNs and infinities.
  subnormal,  ///< Or, for integers, small.
  lowest,     ///< -0, or the least integer.
};
inline constexpr int kinds_of_values = 5;

inline Array make_array(Executor exec, DType type, const Dims& shape, Values kind, Random& random) {
  const Array array(exec, type, shape);
  const detail::Format format = detail::format_of(type);
  const std::uint64_t unit = format.infinity & (0 - format.infinity);  // Of the exponent.
  const auto width = static_cast<std::size_t>(size_of(type));
  Bytes bytes(static_cast<std::size_t>(array.byte_count()));
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    const std::uint64_t word = random();
    const std::uint64_t sign = word & format.sign;
    std::uint64_t bits =
        is_floating(type) ? sign | (format.one - 9 * unit + random() % (12 * unit)) : word;
    if (kind == Values::ties) bits = sign | (word % 3 == 0 ? format.one : 0);
    if (kind == Values::subnormal) bits = sign | (word % 100);
    if (kind == Values::lowest) bits = width > 1 ? std::uint64_t{1} << (8 * width - 1) : 0;
    if (kind == Values::special && random() % bytes.size() < 2 * width) {
      bits = sign | format.infinity | (word % 3 == 0 ? 5 : 0);
    }
    if (type == DType::boolean) bits &= 1;
    std::memcpy(&bytes[at], &bits, width);
  }
  array.set(bytes);
  return array;
}

/// This rank's part of a random cut of [0, length). Some parts are empty, and some are aligned.
inline Slice cut(std::int64_t length, Random& random) {
  std::vector<std::int64_t> ends{0, length};
  while (std::ssize(ends) <= rank_count()) {
    const auto anywhere = static_cast<std::int64_t>(random() % (length + 1));
    const std::int64_t choices[] = {ends[random() % ends.size()], anywhere & -64, anywhere,
                                    anywhere};
    ends.push_back(choices[random() % 4]);
  }
  std::ranges::sort(ends);
  return {ends[own_rank()], ends[own_rank() + 1]};
}

/// The device, and the CPU too if that is another backend.
inline Executor executor_for(std::uint64_t number) {
  return number % 3 == 2 ? Executor::host() : Executor::device();
}

}  // namespace ulpzero::testing
