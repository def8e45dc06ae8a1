#pragma once

#include <concepts>

#include <ulpzero/core/portable.hpp>

namespace ulpzero {

/// Where a call runs. Every Kokkos execution-space instance converts to it. Like a string_view it
/// only refers to that instance, so pass it on rather than keep it.
class ULPZERO_API Executor {
 public:
  template <class Space>
    requires std::same_as<Space, typename Space::execution_space>
  Executor(const Space& space)  // NOLINT(google-explicit-constructor)
      : space_name_(Space::name()), instance_(&space) {}

  /// The default instance of the GPU, real or emulated. In a CPU build, the same as `host()`.
  static Executor device() { return {nullptr, nullptr, false}; }
  /// The CPU backend on Kokkos's default host instance, in every build.
  static Executor host() { return {nullptr, nullptr, true}; }

  /// Kokkos's name for the space and the instance; both null for `device()` and `host()`.
  [[nodiscard]] const char* space_name() const { return space_name_; }
  [[nodiscard]] const void* instance() const { return instance_; }
  [[nodiscard]] bool asks_for_host() const { return host_; }

 private:
  Executor(const char* space_name, const void* instance, bool host)
      : space_name_(space_name), instance_(instance), host_(host) {}

  const char* space_name_;
  const void* instance_;
  bool host_ = false;
};

}  // namespace ulpzero
