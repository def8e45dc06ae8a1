#include <ulpzero/perf/bench.hpp>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <vector>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/backends/memory.hpp>
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/tests/conformance/instance.hpp>

namespace ulpzero::perf {
namespace {

using Work = std::function<void()>;
using Clock = std::chrono::steady_clock;

constexpr std::int64_t mib = 1 << 20;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double seconds_of(Executor exec, const Work& work, std::int64_t calls) {
  fence(exec);
  const Clock::time_point start = Clock::now();
  for (std::int64_t call = 0; call < calls; ++call) work();
  fence(exec);
  return seconds_since(start);
}

/// Of 15 samples, or of as few as 3 if they take more than `budget` seconds.
double median(const std::function<double()>& sample, double budget) {
  const Clock::time_point start = Clock::now();
  std::vector<double> samples;
  while (samples.size() < 3 || (samples.size() < 15 && seconds_since(start) < budget)) {
    samples.push_back(sample());
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

double seconds_back_to_back(Executor exec, const Work& work, double budget) {
  const Clock::time_point start = Clock::now();
  // A fence takes about 10 us, so it is well under 1% of the longest batch.
  const double batch_seconds = std::min(4e-3, budget / 10);
  std::int64_t calls = 1;
  const auto batch = [&] { return seconds_of(exec, work, calls); };
  if (double once = batch(); once > budget) {
    if (once < 10 * budget) once = std::min(once, batch());  // It may have been interrupted.
    if (once > budget) return once;
  }
  // Twice, so that one interruption cannot leave the batches short.
  while (batch() < batch_seconds || batch() < batch_seconds) calls *= 2;
  return median(batch, budget - seconds_since(start)) / static_cast<double>(calls);
}

/// Enough that a copy neither stays in the cache nor is ruled by the cost of starting it.
std::int64_t copy_size(Executor exec) {
  const std::int64_t wanted = std::max(1024 * mib, 4 * describe(exec).cache_bytes);
  return std::max(std::min(wanted, available_memory(exec) / 8) / mib, std::int64_t{1}) * mib;
}

}  // namespace

Bench::Bench(Executor exec, bool cold, double budget)
    : exec_(exec),
      cold_(cold),
      budget_(budget),
      cpu_threads_(describe(exec).backend == "cpu" ? limits(exec).units : 0),
      half_bytes_(copy_size(exec)),
      spare_(allocate(exec, 2 * half_bytes_)) {
  // Pages that were never written all map to one, which would stay in the cache.
  conformance::fill(exec, {spare_.get(), DType::int64, {half_bytes_ / 4}}, conformance::varied());
  copy_bytes_per_second_ =
      2 * static_cast<double>(half_bytes_) / seconds_back_to_back(exec, [this] { copy(); }, 0.5);
  if (!cold) spare_.reset();
}

void Bench::copy() const {
  char* const from = static_cast<char*>(spare_.get());
  char* const to = from + half_bytes_;
  if (cpu_threads_ == 0) return copy_bytes(exec_, to, from, half_bytes_);
#pragma omp parallel for schedule(static)
  for (std::int64_t thread = 0; thread < cpu_threads_; ++thread) {
    const std::int64_t begin = half_bytes_ / 64 * thread / cpu_threads_ * 64;
    const std::int64_t end = half_bytes_ / 64 * (thread + 1) / cpu_threads_ * 64;
    std::memcpy(to + begin, from + begin, static_cast<std::size_t>(end - begin));
  }
}

Measurement Bench::measure(const conformance::Case& c) const {
  const conformance::Instance instance(exec_, c);
  const Work call = [&] { instance.run(); };
  release(exec_);
  call();
  const std::int64_t scratch = scratch_bytes(exec_);
  const auto from_flushed_cache = [&] {
    copy();
    return seconds_of(exec_, call, 1);
  };
  const double seconds =
      cold_ ? median(from_flushed_cache, budget_) : seconds_back_to_back(exec_, call, budget_);
  release(exec_);

  std::int64_t bytes = 0;
  for (const conformance::Operand& operand : c.inputs) bytes += operand.bytes();
  for (const conformance::Operand& operand : c.outputs) bytes += operand.bytes();
  return {.time_us = 1e6 * seconds,
          .bytes = bytes,
          .floor_us = 1e6 * static_cast<double>(bytes) / copy_bytes_per_second_,
          .scratch_bytes = scratch};
}

}  // namespace ulpzero::perf
