#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <optional>

#include <ulpzero/cli/atomic_file.hpp>
#include <ulpzero/cli/commands.hpp>
#include <ulpzero/cli/output.hpp>
#include <ulpzero/cli/select.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/conformance/session.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::cli {
namespace {

using conformance::Case;
using conformance::Digests;
using conformance::Outcome;
using conformance::Status;
using conformance::Tier;

constexpr int report_format = 1;

struct Record {
  const Case* c;
  Outcome outcome;
  double seconds;
};

using Records = std::vector<Record>;

std::ptrdiff_t count(const Records& records, Status status) {
  return std::count_if(records.begin(), records.end(),
                       [&](const Record& record) { return record.outcome.status == status; });
}

Cases select_cases(const ConformOptions& options) {
  const auto among = [](const std::vector<Tier>& tiers) -> Group {
    return [tiers](const Case& c) { return std::count(tiers.begin(), tiers.end(), c.tier()) != 0; };
  };
  if (!options.tiers.empty())
    return select(options.filters, {among(options.tiers)}, "case of that tier");
  return select(options.filters, {among({Tier::quick}), among({Tier::large}), among({Tier::huge})},
                "case");
}

/// Reports each sweep, and each case that does not pass, to `log` at once, and progress to a
/// terminal.
Records run_cases(const Cases& cases, const conformance::Settings& settings, std::ostream& log) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  Records records;
  for (const Case* c : cases) {
    if (terminal) {
      std::cerr << records.size() + 1 << '/' << cases.size() << ' ' << c->name.substr(0, 68);
    }
    const auto start = std::chrono::steady_clock::now();
    const Outcome outcome = check(*c, settings);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    records.push_back({c, outcome, taken.count()});
    if (terminal) std::cerr << "\r\033[K";
    if (outcome.status == Status::passed) {
      if (outcome.worst) log << c->name << ": " << describe(*outcome.worst) << '\n' << std::flush;
      continue;
    }
    log << (outcome.status == Status::failed ? "FAILED " : "SKIPPED ") << c->name << ": "
        << outcome.reason << '\n'
        << std::flush;
  }
  return records;
}

Json report_of(const Records& records, const std::string& profile) {
  Json report{{"format", report_format},
              {"device", json_of(describe(Executor::device()))},
              {"build", json_of(build_info())},
              {"profile", profile}};
  for (const Status status : {Status::passed, Status::failed, Status::skipped}) {
    report[std::string(name_of(status))] = count(records, status);
  }
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  for (const auto& [c, outcome, seconds] : records) {
    report["cases"].push_back({{"name", c->name},
                               {"tier", name_of(c->tier())},
                               {"status", name_of(outcome.status)},
                               {"reason", or_null(outcome.reason)},
                               {"digest", or_null(outcome.digest)},
                               {"seconds", seconds}});
    if (outcome.worst) {
      report["cases"].back()["worst"] = {{"ulps", outcome.worst->ulps},
                                         {"argument", outcome.worst->argument}};
    }
  }
  return report;
}

Digests updated(Digests digests, const Records& records) {
  // A build with fewer types cannot tell a case that is gone from one that it lacks.
  if (std::all_of(all_dtypes.begin(), all_dtypes.end(), is_built)) {
    Digests current;
    for (const Case& c : conformance::table()) current.insert(digests.extract(c.name));
    digests = current;
  }
  for (const auto& [c, outcome, seconds] : records) {
    if (outcome.status == Status::passed && c->has_digest()) digests[c->name] = outcome.digest;
  }
  return digests;
}

std::optional<AtomicFile> file_at(const std::string& path) {
  return path.empty() ? std::optional<AtomicFile>() : AtomicFile(path);
}

}  // namespace

ExitStatus run_conform(const ConformOptions& options, bool json) {
  const Cases cases = select_cases(options);
  if (options.list) {
    print_names(cases, json);
    return fine;
  }
  const std::optional<AtomicFile> report_file = file_at(options.report);
  const std::optional<AtomicFile> digest_file = file_at(options.write_digests);
  const Digests old_digests = conformance::parse_digests(digest_file ? digest_file->read() : "");

  const conformance::Session session;
  const DeviceInfo device = describe(Executor::device());
  if (!options.require.empty() && options.require != device.backend) {
    throw std::runtime_error(options.require + " is required, but the device is " +
                             text_of(device));
  }
  std::ostream& log = json ? std::cerr : std::cout;
  log << "Checking " << cases.size() << (cases.size() == 1 ? " case" : " cases") << " on "
      << text_of(device) << ", with " << options.limits << " limits\n"
      << std::flush;

  conformance::Settings settings{.profile = options.limits,
                                 .reference = options.reference ? Tier::huge : Tier::quick};
  if (digest_file) settings.digests = nullptr;
  const Records records = run_cases(cases, settings, log);
  const bool some_passed = count(records, Status::passed) != 0;

  if (digest_file && !some_passed) log << "No digest was written.\n";
  log << count(records, Status::passed) << " passed, " << count(records, Status::failed)
      << " failed, " << count(records, Status::skipped) << " skipped\n";
  const std::string report = text_of(report_of(records, options.limits));
  if (json) std::cout << report;
  if (report_file) report_file->write(report);
  if (digest_file && some_passed)
    digest_file->write(conformance::format_digests(updated(old_digests, records)));
  return some_passed && count(records, Status::failed) == 0 ? fine : failed;
}

}  // namespace ulpzero::cli
