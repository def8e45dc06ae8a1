// The losses in real programs: the calls that broke other libraries, and the benchmark's rows.
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, const Dims& shape, const LossVariant& variant = {}) {
  return loss_case({op, f32, shape, {}, {}, normal()}, variant);
}

}  // namespace

void add_loss_workloads(Table& table) {
  for (const std::string op : {"nll_loss", "cross_entropy_with_gradient"}) {
    for (const std::int64_t classes : {1, 2, 3, 256}) {
      table.push_back(loss_case({op, f32, {98304, classes}}).founds("many_row_softmax"));
    }
  }
  table.push_back(loss_case({"cross_entropy", f32, {65536, 50257}, {}, {}, constant(0)})
                      .gives(constant(math::log(50257.0F))));

  table.push_back(row("cross_entropy_with_gradient", {98304, 256}).core_row(80));
  table.push_back(row("cross_entropy_with_gradient", {4096, 50257}).core_row(720));

  table.push_back(row("cross_entropy_with_gradient", {64, 10}).extra_row());
  table.push_back(row("cross_entropy_with_gradient", {8, 21, 512, 512}).extra_row());
  table.push_back(row("cross_entropy_with_gradient", {4194304, 4}).extra_row());
  for (const std::string op : {"cross_entropy", "cross_entropy_gradient", "nll_loss",
                               "nll_loss_gradient", "mse_loss", "mse_loss_gradient"}) {
    table.push_back(row(op, {32768, 1024}).extra_row());
  }
}

}  // namespace ulpzero::conformance
