#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <limits>
#include <stdexcept>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/cli/commands.hpp>
#include <ulpzero/core/error.hpp>

namespace ulpzero::cli {
namespace {

/// Accepts the `name_of` each choice.
template <class Choices>
CLI::Validator one_of(const Choices& choices) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto choice : choices) names.emplace_back(name_of(choice));
  const CLI::IsMember member(names);
  const auto to_number = [=](std::string& text) {
    std::string error = member(text);
    if (error.empty())
      text = std::to_string(std::find(names.begin(), names.end(), text) - names.begin());
    return error;
  };
  return {to_number, member.get_description()};
}

void add_limits(CLI::App& command, std::string& profile) {
  const std::vector<std::string> names(limits_profiles.begin(), limits_profiles.end());
  command.add_option("--limits", profile, "Lower the device's launch limits to a profile's")
      ->type_name("PROFILE")
      ->check(CLI::IsMember(names));
}

void add_selection(CLI::App& command, std::vector<std::string>& filters, bool& list) {
  command.add_option("--filter", filters, "Only the names that match; may be repeated")
      ->type_name("GLOB");
  command.add_flag("--list", list, "Print the names and run nothing");
}

void describe_options(CLI::App& command, ConformOptions& options) {
  using conformance::Tier;
  command
      .add_option("--tier", options.tiers,
                  "May be repeated. Default: quick, or the first tier in which a filter matches")
      ->type_name("TIER")
      ->transform(one_of(std::array{Tier::quick, Tier::large, Tier::huge}));
  add_selection(command, options.filters, options.list);
  add_limits(command, options.limits);
  command.add_option("--require", options.require, "Fail unless the device is of this kind")
      ->type_name("BACKEND")
      ->check(CLI::IsMember({"cpu", "cuda", "hip", "emulated"}));
  command.add_option("--report", options.report, "Write a JSON report")->type_name("FILE");
  command.add_flag("--reference", options.reference,
                   "Run the reference in the large tier too, and the sweeps of the huge one");
  command
      .add_option("--write-digests", options.write_digests,
                  "Run the reference, and update the digests of the cases that pass in this file")
      ->type_name("FILE");
}

void describe_options(CLI::App& command, PlanOptions& options) {
  const CLI::Range count(std::int64_t{0}, std::numeric_limits<std::int64_t>::max() - 1);
  command.add_option("OP", options.op, "The operator, such as sum")->required();
  command
      .add_option("--shape", options.shape, "The input's extents; for take_gradient, the table's")
      ->type_name("N,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(count.description(""))
      ->required();
  command.add_option("--axis", options.axis, "Default: the operator's own")
      ->type_name("N,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--dtype", options.dtype, "Default: float32")
      ->type_name("TYPE")
      ->transform(one_of(all_dtypes));
  command
      .add_option("--indices", options.indices, "How many, for take and its gradient; default 1")
      ->type_name("N")
      ->check(count.description(""));
  add_limits(command, options.limits);
}

void describe_options(CLI::App& command, BenchOptions& options) {
  add_selection(command, options.filters, options.list);
  command.add_flag("--core", options.core, "Only the rows that count in the comparison");
  command.add_flag("--cold", options.cold, "Flush the cache before each timed call");
  command.add_flag("--host", options.host, "Time the CPU backend of a GPU build");
  command.add_option("--save-inputs", options.inputs, "Write inputs that are not plain noise here")
      ->check(CLI::ExistingDirectory);
}

int run(int argc, char** argv) {
  CLI::App app("Checks and times tensor operators that give the same bits on every device.",
               "ulpzero");
  app.set_version_flag("--version", "ulpzero " + build_info().version);
  app.footer("Exit status: 0 fine, 1 a case or the device failed, 2 a wrong call.");
  app.require_subcommand(0, 1);

  bool json = false;
  ExitStatus status = fine;
  const auto add_command = [&](const char* name, const char* summary, auto action) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, summary);
    command.add_flag("--json", json, "Print JSON");
    return *command.callback([&status, action] { status = action(); });
  };
  ConformOptions conform;
  PlanOptions plan;
  BenchOptions bench;
  add_command("devices", "List the devices, their limits and the build",
              [&] { return run_devices(json); });
  describe_options(add_command("conform", "Check that the device gives the right bits",
                               [&] { return run_conform(conform, json); }),
                   conform);
  describe_options(add_command("plan", "Show the launches of a call beside the limits",
                               [&] { return run_plan(plan, json); }),
                   plan);
  describe_options(add_command("bench", "Time the operators against the speed of a copy",
                               [&] { return run_bench(bench, json); }),
                   bench);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? fine : wrong_call;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return wrong_call;
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace ulpzero::cli

int main(int argc, char** argv) {
  namespace cli = ulpzero::cli;
  using ulpzero::ErrorKind;
  try {
    return cli::run(argc, argv);
  } catch (const ulpzero::Error& error) {
    std::cerr << error.what() << '\n';
    const bool machine = error.kind() == ErrorKind::memory || error.kind() == ErrorKind::device;
    return machine ? cli::failed : cli::wrong_call;
  } catch (const std::invalid_argument& error) {
    std::cerr << "ulpzero: " << error.what() << '\n';
    return cli::wrong_call;
  } catch (const std::exception& error) {
    std::cerr << "ulpzero: " << error.what() << '\n';
    return cli::failed;
  }
}
