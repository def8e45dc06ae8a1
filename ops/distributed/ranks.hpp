// The processes that share an array, behind an interface that needs no MPI.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

/// Every rank calls a member at once. Messages have one size on all, a multiple of 8 below 2^31.
class ULPZERO_API Ranks {
 public:
  virtual ~Ranks() = default;

  /// Each rank's message becomes the `join_messages` of all, in the order of their ranks.
  virtual void join_all(const char* op, std::span<std::byte> message) = 0;
  /// It becomes that of the ranks before it or, in `reverse`, of those after it, from the last on.
  /// Where there are none it is unspecified.
  virtual void join_before(const char* op, std::span<std::byte> message, bool reverse) = 0;
  virtual void broadcast(const char* op, std::span<std::byte> message, int root) = 0;

  int rank = 0;
  std::vector<Index> offsets;  ///< Of each rank's piece, and then of the end.

  /// The sizes of the latest messages, the same on every rank: see Exchange.
  std::array<Index, 8> recent{};
  Index exchanges = 0;
};

/// `later` becomes the message of both.
ULPZERO_API void join_messages(const std::byte* earlier, std::byte* later);

}  // namespace ulpzero::detail
