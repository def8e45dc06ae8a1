#include <ulpzero/tests/conformance/instance.hpp>

#include <iomanip>
#include <sstream>

#include <xxhash.h>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/backends/memory.hpp>

namespace ulpzero::conformance {

Instance::Instance(Executor exec, const Case& c) : exec_(exec), run_(c.run) {
  for (Operand operand : c.inputs) {
    operand.values.seed = XXH64(c.name.data(), c.name.size(), inputs_.size());
    input_tensors_.push_back(inputs_.emplace_back(exec, operand).tensor());
  }
  for (const Operand& operand : c.outputs) {
    outputs_.push_back(c.overwritten && outputs_.empty() ? inputs_.at(*c.overwritten)
                                                         : Buffer(exec, operand));
    output_tensors_.push_back(outputs_.back().tensor());
  }
  if (c.prepare) run_ = c.prepare(exec, input_tensors_);
}

std::string Instance::digest() const {
  std::vector<std::uint64_t> each;
  each.reserve(output_tensors_.size());
  for (const Tensor& output : output_tensors_) each.push_back(conformance::digest(exec_, output));
  return join_digests(each);
}

std::string join_digests(const std::vector<std::uint64_t>& digests) {
  std::uint64_t all = 0;
  for (const std::uint64_t one : digests) all = XXH64(&one, sizeof one, all);
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << all;
  return text.str();
}

std::int64_t memory_needed(Executor exec, const Case& c) {
  std::int64_t bytes = c.plan(exec).scratch_bytes;
  for (const Operand& operand : c.inputs) bytes += Buffer::footprint(operand);
  for (const Operand& operand : c.outputs) bytes += Buffer::footprint(operand);
  return c.overwritten ? bytes - Buffer::footprint(c.outputs.front()) : bytes;
}

std::string lack_of_memory(Executor exec, const Case& c, int spare_outputs) {
  std::int64_t needed = memory_needed(exec, c);
  for (const Operand& operand : c.outputs) needed += spare_outputs * Buffer::footprint(operand);
  // Asking the system costs more than a small case does.
  constexpr std::int64_t mib = 1 << 20;
  if (needed < 16 * mib) return {};
  const std::int64_t available = available_memory(exec);
  if (needed <= available - available / 16) return {};
  return "needs " + std::to_string(needed / mib) + " MiB, and " + describe(exec).name + " has " +
         std::to_string(available / mib) + " MiB free";
}

}  // namespace ulpzero::conformance
