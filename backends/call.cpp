#include <ulpzero/backends/call.hpp>

#include <algorithm>
#include <utility>

namespace ulpzero {
namespace {

thread_local Plan* recording = nullptr;

std::string full_label(const char* op, const char* phase) {
  return std::string("ulpzero::") + op + "::" + phase;
}

}  // namespace

Plan plan(const std::function<void()>& calls) {
  Plan result;
  struct Restore {
    Plan* outer;
    ~Restore() { recording = outer; }
  } const restore{std::exchange(recording, &result)};
  calls();
  return result;
}

namespace detail {

Call::Call(const char* op, Executor exec)
    : op_(op),
      queue_(open_queue(op, exec)),
      on_device_(queue_->identity().on_device),
      tuning_(tuning_table(on_device_)),
      limits_(apply_profile(queue_->limits())),
      log_lanes_(log2_up(limits_.lanes)),
      plan_(recording) {}

Index Call::plan_teams(const Work& work, int kernel_groups) const {
  if (work.tasks == 0) return 0;
  const int threads = work.groups * limits_.lanes;
  const int max_threads = max_groups(kernel_groups) * limits_.lanes;
  if (threads > max_threads || work.scratch > limits_.team_scratch) {
    fail(ErrorKind::device, "phase ", work.phase, " needs teams of ", threads, " threads and ",
         work.scratch, " bytes of scratch, but the device allows it ", max_threads, " and ",
         limits_.team_scratch);
  }

  Index teams = std::min({work.tasks, limits_.teams, limits_.threads / threads});
  if (!on_device_ || !work.in_step) {
    teams = lesser(teams, Index{limits_.units} * tuning_.teams_per_unit);
  }
  if (runs_alone(work.elements)) teams = 1;
  if (!planning()) return teams;
  plan_->launches.push_back(
      {full_label(op_, work.phase), work.tasks, teams, threads, work.scratch, max_threads});
  return 0;
}

std::string Call::label(const Work& work) const {
  return tools_loaded() ? full_label(op_, work.phase) : std::string();
}

Lease& Call::pool() { return lease_ ? *lease_ : lease_.emplace(queue_); }

std::byte* Call::lease(Index bytes) {
  alignas(64) static std::byte never_touched[1];
  if (planning()) plan_->scratch_bytes = greater(plan_->scratch_bytes, bytes);
  return planning() || bytes == 0 ? never_touched : pool().memory(op_, bytes);
}

Alarm Call::arm_alarm() { return planning() ? Alarm{} : pool().alarm(op_).arm(op_); }

void Call::mark_alarm() {
  if (!planning()) pool().alarm(op_).mark(op_);
}

std::optional<Index> Call::wait_for_alarm() {
  return planning() ? std::nullopt : pool().alarm(op_).wait(op_);
}

}  // namespace detail
}  // namespace ulpzero
