#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <map>
#include <optional>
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

/// The whole of `text` as a number from 0 on.
std::optional<int> natural(std::string_view text) {
  int number = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  return error == std::errc() && stop == end && number >= 0 ? std::optional(number) : std::nullopt;
}

Shard parse_shard(std::string_view text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const Shard shard{natural(text.substr(0, slash)).value_or(0),
                    natural(text.substr(std::min(slash + 1, text.size()))).value_or(0)};
  if (shard.number >= 1 && shard.number <= shard.count) return shard;
  throw CLI::ValidationError("--shard", std::string(text) + " is not I/N, with I from 1 to N");
}

const CLI::Validator& any_count() {
  static const CLI::Validator range =
      CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max() - 1).description("");
  return range;
}

void add_time(CLI::App& command, const char* name, double& seconds, const char* help) {
  const std::map<std::string, double> units{{"s", 1}, {"m", 60}, {"h", 3600}};
  const auto sensible = [](const std::string& text) {
    const double time = std::strtod(text.c_str(), nullptr);
    return time >= 0.001 && time <= 1e8 ? "" : "the time must be from 0.001 s to 1e8 s";
  };
  command.add_option(name, seconds, help)
      ->type_name("TIME")
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->check(sensible);
}

void add_cases(CLI::App& command, ConformOptions& options) {
  using conformance::Tier;
  command.option_defaults()->group("Which cases");
  command
      .add_option("--tier", options.tiers,
                  "May be repeated. Default: quick, or the first tier in which a filter matches")
      ->type_name("TIER")
      ->transform(one_of(std::array{Tier::quick, Tier::large, Tier::huge}));
  add_selection(command, options.filters, options.list);
  command.add_option("--random", options.random, "So many random cases, in place of the table's")
      ->type_name("N")
      ->check(CLI::Range(1, 400'000).description(""));
  command.add_option("--seed", options.seed, "Of the random cases; default 0")
      ->type_name("S")
      ->check(any_count())
      ->needs("--random");
  command.add_option("--replay", options.replay, "The random case that a failure printed")
      ->type_name("RECIPE");
  command
      .add_option_function<std::string>(
          "--shard", [&options](const std::string& text) { options.shard = parse_shard(text); },
          "Only part I of N, counted from 1")
      ->type_name("I/N");
}

void add_running(CLI::App& command, ConformOptions& options) {
  command.option_defaults()->group("How they run");
  const auto choose = [&options](const std::string& text) {
    options.device = natural(text);
    options.all_devices = text == "all";
    if (!options.device && !options.all_devices)
      throw CLI::ValidationError("--device", text + " is neither a GPU's number nor 'all'");
  };
  command
      .add_option_function<std::string>("--device", choose, "One GPU, or each in its own process")
      ->type_name("N|all");
  command.add_option("--require", options.require, "Fail unless the device is of this kind")
      ->type_name("BACKEND")
      ->check(CLI::IsMember({"cpu", "cuda", "hip", "emulated"}));
  add_limits(command, options.limits);
  command.add_flag("--reference", options.reference,
                   "Run the reference in the large tier too, and the sweeps of the huge one");
  command.add_option("--max-memory", options.max_memory, "Skip cases that need more, as in 8GiB")
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(any_count());
  command.add_option("--max-skipped", options.max_skipped, "Fail if more cases are skipped")
      ->type_name("N")
      ->check(any_count());
  add_time(command, "--timeout", options.timeout, "Fail a case that takes longer, as in 90s");
  add_time(command, "--duration", options.duration, "Repeat the cases for so long, as in 2h");
  command.add_flag("--in-process", options.in_process, "Start no other process, for a debugger")
      ->excludes("--timeout");
}

void describe_options(CLI::App& command, ConformOptions& options) {
  add_cases(command, options);
  add_running(command, options);
  command.option_defaults()->group("What is written");
  command.add_option("--report", options.report, "Write a JSON report")->type_name("FILE");
  command.add_option("--junit", options.junit, "Write JUnit XML")->type_name("FILE");
  command
      .add_option("--write-digests", options.write_digests,
                  "Run the reference, and update the digests of the cases that pass in this file")
      ->type_name("FILE");
  for (const char* drawn : {"--random", "--replay"}) {
    for (const char* other : {"--tier", "--limits", "--write-digests"})
      command.get_option(drawn)->excludes(other);
  }
  command.get_option("--replay")->excludes("--random", "--filter", "--shard");
}

void describe_options(CLI::App& command, CompareOptions& options) {
  command.add_option("REPORT", options.reports, "Files from conform --report")->required();
  command.add_flag("--coverage", options.coverage, "Print where each operator and type has run")
      ->excludes("--json");
}

void describe_options(CLI::App& command, PlanOptions& options) {
  command.add_option("OP", options.op, "The operator, such as sum")->required();
  command
      .add_option("--shape", options.shape, "The input's extents; for take_gradient, the table's")
      ->type_name("N,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(any_count())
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
      ->check(any_count());
  add_limits(command, options.limits);
}

void describe_options(CLI::App& command, BenchOptions& options) {
  add_selection(command, options.filters, options.list);
  command.add_flag("--core", options.core, "Only the rows that count in the comparison");
  command.add_option("--sweep", options.sweep, "So many random rows, in place of the table's")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000).description(""))
      ->excludes("--core");
  command.add_option("--seed", options.seed, "Of the sweep; default 0")
      ->type_name("S")
      ->check(any_count())
      ->needs("--sweep");
  command.add_flag("--widths", options.widths, "Five operators on rows of 1 to 2^20 elements")
      ->excludes("--core", "--sweep");
  command.add_flag("--growth", options.growth, "The core rows at one and ten times their size")
      ->excludes("--core", "--sweep", "--widths");
  command
      .add_option("--max-elements", options.max_elements,
                  "Of a sweep's rows, by default from the memory; for --widths, by default 2^25")
      ->type_name("N")
      ->check([](const std::string& text) {
        const double count = std::strtod(text.c_str(), nullptr);
        return count >= 1e3 && count <= 1e9 ? "" : "it must be from 1e3 to 1e9";
      });
  add_time(command, "--budget", options.budget, "For the timing of each row; default 0.5s");
  command.add_flag("--cold", options.cold, "Flush the cache before each timed call");
  command.add_flag("--host", options.host, "Time the CPU backend of a GPU build");
  command.add_option("--save-inputs", options.inputs, "Write the inputs that have no recipe here")
      ->check(CLI::ExistingDirectory);
  command.add_option("--log", options.log, "Write a line of JSON as each row ends")
      ->type_name("FILE");
}

int run(int argc, char** argv) {
  CLI::App app("Checks and times tensor operators that give the same bits on every device.",
               "ulpzero");
  app.set_version_flag("--version", "ulpzero " + build_info().version);
  app.footer("Exit status: 0 fine, 1 a case, the device or a comparison failed, 2 a wrong call.");
  app.require_subcommand(0, 1);

  bool json = false;
  ExitStatus status = fine;
  const auto add_command = [&](const char* name, const char* summary, auto action) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, summary);
    command.add_flag("--json", json, "Print JSON");
    return *command.callback([&status, action] { status = action(); });
  };
  ConformOptions conform;
  CompareOptions compare;
  PlanOptions plan;
  BenchOptions bench;
  add_command("devices", "List the devices, their limits and the build",
              [&] { return run_devices(json); });
  describe_options(add_command("conform", "Check that the device gives the right bits",
                               [&] { return run_conform(conform, json); }),
                   conform);
  describe_options(add_command("compare", "Set reports side by side, and name the odd ones out",
                               [&] { return run_compare(compare, json); }),
                   compare);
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
