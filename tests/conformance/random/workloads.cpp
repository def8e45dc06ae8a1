// Random numbers in real programs: the draws that broke another library, and the benchmark's rows.
#include <ulpzero/tests/conformance/random/random.hpp>

namespace ulpzero::conformance {

void add_random_workloads(Table& table) {
  // They share a seed, and the reference knows no length, so each is a prefix of the next.
  for (const std::int64_t length : {40960, 40961, 89089, 1 << 20}) {
    table.push_back(drawing({"random_uniform", DType::float32, {length}}));
  }

  const auto add = [&](const char* op, DType type, const Distribution& distribution = {}) {
    table.push_back(drawing({op, type, {two_to(25)}, {}, {}, normal()}, distribution).extra_row());
  };
  for (const char* op : {"random_uniform", "random_normal", "dropout"}) {
    for (const DType type : {DType::float32, DType::bfloat16, DType::float64}) add(op, type);
  }
  add("random_integers", DType::int32, {.high = 1000});
  add("random_bernoulli", DType::float32);
  add("random_bernoulli", DType::boolean);
}

}  // namespace ulpzero::conformance
