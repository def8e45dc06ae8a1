#pragma once

namespace ulpzero::conformance {

/// Keeps Kokkos running, for a program that includes none of it.
class Session {
 public:
  /// Throws if this build needs a GPU and the machine has none.
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
};

}  // namespace ulpzero::conformance
