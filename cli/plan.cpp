#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include <ulpzero/cli/commands.hpp>
#include <ulpzero/cli/output.hpp>
#include <ulpzero/tests/conformance/session.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::cli {
namespace {

conformance::Case case_of(const PlanOptions& options) {
  conformance::Call call{options.op, options.dtype, Dims(options.shape)};
  Dims axes;
  for (const int axis : options.axis) axes.push_back(axis);
  if (!axes.empty()) call.axis = axes;
  return conformance::plain_case(call, options.indices);
}

Json json_of(const Launch& launch) {
  return {{"label", launch.label},
          {"tasks", launch.tasks},
          {"teams", launch.teams},
          {"threads", launch.teams * launch.team_threads},
          {"team_threads", launch.team_threads},
          {"max_team_threads", launch.max_team_threads},
          {"team_scratch", launch.team_scratch}};
}

template <class... Cells>
void print_launch(const std::string& label, const Cells&... cells) {
  std::cout << std::left << std::setw(38) << label << std::right;
  ((std::cout << ' ' << std::setw(12) << cells), ...);
  std::cout << '\n';
}

}  // namespace

ExitStatus run_plan(const PlanOptions& options, bool json) {
  const conformance::Case c = case_of(options);
  const conformance::Session session;
  set_limits_profile(options.limits);
  const Plan plan = c.plan(Executor::device());
  const DeviceInfo device = describe(Executor::device());
  const Limits most = limits(Executor::device());
  if (json) {
    Json launches = Json::array();
    for (const Launch& launch : plan.launches) launches.push_back(json_of(launch));
    std::cout << text_of(Json{{"device", cli::json_of(device)},
                              {"profile", options.limits},
                              {"limits", cli::json_of(most)},
                              {"launches", launches},
                              {"scratch_bytes", plan.scratch_bytes}});
    return fine;
  }
  std::cout << options.op << " of " << options.dtype << ' ' << Dims(options.shape);
  if (!c.axes.empty()) std::cout << " over axes " << c.axes;
  std::cout << " on " << text_of(device) << '\n';
  print_launch("launch", "tasks", "teams", "threads", "team threads", "team scratch");
  for (const Launch& launch : plan.launches) {
    print_launch(
        launch.label, launch.tasks, launch.teams, launch.teams * launch.team_threads,
        std::to_string(launch.team_threads) + " of " + std::to_string(launch.max_team_threads),
        launch.team_scratch);
  }
  print_launch(options.limits + " limits", "", most.teams, most.threads, most.team_threads,
               most.team_scratch);
  std::cout << "Scratch memory: " << text_of_bytes(plan.scratch_bytes) << '\n';
  return fine;
}

}  // namespace ulpzero::cli
