#include <cmath>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/cli/atomic_file.hpp>
#include <ulpzero/cli/commands.hpp>
#include <ulpzero/cli/output.hpp>
#include <ulpzero/cli/select.hpp>
#include <ulpzero/perf/bench.hpp>
#include <ulpzero/perf/curves.hpp>
#include <ulpzero/perf/sweep.hpp>
#include <ulpzero/tests/conformance/instance.hpp>
#include <ulpzero/tests/conformance/session.hpp>

namespace ulpzero::cli {
namespace {

using conformance::Case;
using Kind = conformance::Values::Kind;

/// How another library can make such values on its device; null if it needs a file.
Json json_of_recipe(const conformance::Operand& operand) {
  if (operand.edit) return {};
  const conformance::Values& v = operand.values;
  switch (v.kind) {
    case Kind::poison: return {"none"};
    case Kind::varied:
    case Kind::any_bits:
    case Kind::normal: return {"normal"};
    case Kind::near_one: return {"near_one"};
    case Kind::between: return {"between", v.a, v.b};
    case Kind::uniform: return {"uniform", v.start, v.start + v.length};
    case Kind::zipf: return {"zipf", std::llround(std::exp(v.a))};
    case Kind::rare: return {"rare", v.a, v.b, v.period};
    case Kind::steps: return {"steps", v.a, v.b, v.length, v.period};
    case Kind::window: return v.length == 0 ? Json{"constant", v.a} : Json();
    default: return {};
  }
}

Json json_of_operands(const std::vector<conformance::Operand>& operands) {
  Json list = Json::array();
  for (const conformance::Operand& operand : operands) {
    list.push_back({{"dtype", name_of(operand.dtype)},
                    {"shape", json_of(operand.shape)},
                    {"strides", json_of(operand.descriptor().strides)},
                    {"offset", operand.layout.offset},
                    {"values", json_of_recipe(operand)}});
  }
  return list;
}

Json json_of_row(const Case& c, const conformance::Benchmark& row,
                 const perf::Measurement& measured) {
  Json json{{"name", c.name},
            {"op", c.op},
            {"inputs", json_of_operands(c.inputs)},
            {"outputs", json_of_operands(c.outputs)},
            {"axis", json_of(c.axes)},
            {"time_us", measured.time_us},
            {"floor_us", measured.floor_us},
            {"bytes", measured.bytes},
            {"scratch_bytes", measured.scratch_bytes},
            {"target_us", row.target_us ? Json(*row.target_us) : Json()},
            {"core", row.core}};
  if (c.overwritten) json["overwritten"] = *c.overwritten;
  for (const auto& [key, option] : c.options) {
    json[key] = std::visit([](const auto& value) { return Json(value); }, option);
  }
  return json;
}

/// Writes the inputs that have no recipe, and names each file in the row.
void save_inputs(const Case& c, const std::string& prefix, Json& row) {
  for (std::size_t i = 0; i < c.inputs.size(); ++i) {
    if (!row["inputs"][i]["values"].is_null()) continue;
    const conformance::Buffer buffer(Executor::host(), c.inputs[i]);
    const Tensor input = conformance::distinct(buffer.tensor());
    const conformance::Elements elements(input);
    const auto width = static_cast<std::size_t>(size_of(input.dtype));
    std::string bytes(static_cast<std::size_t>(input.size()) * width, '\0');
    for (std::size_t at = 0; at * width < bytes.size(); ++at) {
      const conformance::Bits bits = elements.load(static_cast<std::int64_t>(at));
      std::memcpy(&bytes[at * width], &bits, width);
    }
    const std::string path = prefix + "-" + std::to_string(i) + ".bin";
    AtomicFile(path).write(bytes);
    row["inputs"][i]["file"] = path;
  }
}

template <class... Cells>
void print_row(const std::string& name, const Cells&... cells) {
  ((std::cout << std::fixed << std::setprecision(1) << std::setw(11) << cells), ...);
  std::cout << "  " << name << '\n' << std::flush;
}

/// The largest power of ten at which nearly every row fits, with room for a peer's temporaries.
std::int64_t elements_that_fit(Executor exec) {
  std::int64_t most = perf::most_elements;
  while (most > perf::fewest_elements && most > available_memory(exec) / 64) most /= 10;
  return most;
}

/// The rows that are not in the table.
conformance::Table made_rows(const BenchOptions& options, Executor exec) {
  if (options.growth) return perf::growth_rows();
  if (options.widths) return perf::width_rows(std::llround(options.max_elements.value_or(0x1p25)));
  conformance::Table rows;
  if (options.sweep > 0) {
    const std::int64_t most =
        options.max_elements ? std::llround(*options.max_elements) : elements_that_fit(exec);
    for (std::int64_t number = 0; number < options.sweep; ++number)
      rows.push_back(perf::sweep_row(options.seed, number, most));
    return rows;
  }
  if (options.max_elements) throw std::invalid_argument("--max-elements needs --sweep or --widths");
  for (const std::string& filter : options.filters) {
    if (const std::optional<Case> row = perf::sweep_row(filter)) rows.push_back(*row);
  }
  return rows;
}

Cases chosen_rows(const BenchOptions& options, const conformance::Table& made) {
  Cases rows;
  if (options.sweep == 0 && !options.widths && !options.growth) {
    for (const Case& c : conformance::table()) {
      if (c.benchmark && (c.benchmark->core || !options.core)) rows.push_back(&c);
    }
  }
  for (const Case& c : made) {
    if (c.built()) rows.push_back(&c);
  }
  return select_among(options.filters, rows, options.core ? "core row" : "benchmark row");
}

/// A line of JSON for the device and one for each row, which a run that is cut off leaves behind.
class Log {
 public:
  explicit Log(const std::string& path) : path_(path) {
    if (path.empty()) return;
    file_.open(path);
    if (!file_) throw std::invalid_argument("cannot write to " + path);
  }

  void add(const Json& line) {
    if (file_.is_open() && !(file_ << line << '\n' << std::flush))
      throw std::runtime_error("cannot write to " + path_);
  }

 private:
  std::string path_;
  std::ofstream file_;
};

}  // namespace

ExitStatus run_bench(const BenchOptions& options, bool json) {
  // A list needs no device, unless its memory decides the sizes.
  std::optional<conformance::Session> session;
  if (!options.list || (options.sweep > 0 && !options.max_elements)) session.emplace();
  const Executor exec = options.host ? Executor::host() : Executor::device();
  const conformance::Table made = made_rows(options, exec);
  const Cases cases = chosen_rows(options, made);
  if (options.list) {
    print_names(tasks_of(cases), json);
    return fine;
  }
  Log log(options.log);
  const DeviceInfo device = describe(exec);
  const perf::Bench bench(exec, options.cold, options.budget);
  Json report{{"device", json_of(device)},
              {"copy_bytes_per_second", bench.copy_bytes_per_second()}};
  log.add(report);
  if (!json) {
    std::cout << text_of(device) << " copies " << std::lround(bench.copy_bytes_per_second() / 1e9)
              << " GB/s. Calls run " << (options.cold ? "from a flushed cache" : "back to back")
              << ".\n";
    print_row("name", "time us", "GB/s", "% of floor", "H100 goal", "scratch");
  }
  Json rows = Json::array();
  for (const Case* c : cases) {
    if (const std::string why = conformance::lack_of_memory(exec, *c); !why.empty()) {
      std::cerr << "SKIPPED " << c->name << ": " << why << '\n';
      continue;
    }
    const conformance::Benchmark row = c->benchmark.value_or(conformance::Benchmark{});
    const perf::Measurement measured = bench.measure(*c);
    rows.push_back(json_of_row(*c, row, measured));
    if (!options.inputs.empty())
      save_inputs(*c, options.inputs + "/input-" + std::to_string(rows.size()), rows.back());
    log.add(rows.back());
    if (json) continue;
    print_row(c->name, measured.time_us,
              static_cast<double>(measured.bytes) / measured.time_us / 1e3,
              100 * measured.floor_us / measured.time_us,
              row.target_us ? conformance::spell(*row.target_us) : "-",
              text_of_bytes(measured.scratch_bytes));
  }
  report["rows"] = rows;
  if (json) std::cout << text_of(report);
  return rows.empty() ? failed : fine;
}

}  // namespace ulpzero::cli
