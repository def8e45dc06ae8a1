// Times cases of the conformance table against the speed of a plain copy.
#pragma once

#include <cstdint>
#include <memory>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::perf {

struct Measurement {
  double time_us;
  std::int64_t bytes;  ///< Each input once and each output once.
  double floor_us;     ///< The time to move `bytes` at the speed of a copy.
  std::int64_t scratch_bytes;
};

class Bench {
 public:
  /// Measures the copy bandwidth of `exec`, which is Executor::device() or Executor::host(). If
  /// `cold`, calls are timed one by one from a flushed cache; otherwise back to back. A row
  /// takes about `budget` seconds at most, and a longer call is timed once or twice.
  Bench(Executor exec, bool cold, double budget);

  /// Bytes read plus bytes written.
  [[nodiscard]] double copy_bytes_per_second() const { return copy_bytes_per_second_; }

  [[nodiscard]] Measurement measure(const conformance::Case& c) const;

 private:
  /// Copies one half of `spare_` to the other.
  void copy() const;

  Executor exec_;
  bool cold_;
  double budget_;
  int cpu_threads_;  ///< 0 on a GPU.
  std::int64_t half_bytes_;
  std::shared_ptr<void> spare_;
  double copy_bytes_per_second_ = 0;
};

}  // namespace ulpzero::perf
