#include <ulpzero/tests/conformance/optimizer/optimizer.hpp>

namespace ulpzero::conformance {
namespace {

const SgdOptions usual_sgd{.lr = 0.1, .momentum = 0.9, .weight_decay = 0.01};

std::vector<Case> both(const Dims& shape, DType type = f32, const Values& values = varied(),
                       const Layout& grad = {}, const Layout& parameter = {}) {
  return {sgd_case({"sgd_step", type, shape, {}, grad, values, parameter}, usual_sgd),
          adamw_case({"adamw_step", type, shape, {}, grad, values, parameter}, {.step = 7})};
}

void add_options(Table& table, DType type, const Values& values) {
  for (const SgdOptions& options :
       {SgdOptions{},
        {.lr = 0.3, .weight_decay = 0.2},
        {.lr = 0.3, .momentum = 0.9, .dampening = 0.3},
        {.lr = 0.3, .momentum = 0.9, .dampening = 0.3, .first_step = true},
        {.lr = 0.3, .momentum = 0.8, .weight_decay = 0.2, .nesterov = true}}) {
    table.push_back(sgd_case({"sgd_step", type, {1301}, {}, {}, values}, options));
  }
  for (const AdamWOptions& options :
       {AdamWOptions{.step = 1},
        {.step = 2, .lr = 0.3, .beta1 = 0, .beta2 = 0, .eps = 0, .weight_decay = 0},
        {.step = 1000, .lr = 0.3, .beta1 = 0.999, .beta2 = 0.9999, .weight_decay = 0.2},
        {.step = two_to(62), .lr = 0.3}}) {
    table.push_back(adamw_case({"adamw_step", type, {1301}, {}, {}, values}, options));
  }
}

}  // namespace

void add_optimizer_cases(Table& table) {
  const auto add = [&](const std::vector<Case>& cases) {
    table.insert(table.end(), cases.begin(), cases.end());
  };
  for (const DType type : floating_dtypes) {
    for (const Values& values : {varied(), special(5), subnormal()})
      add_options(table, type, values);
    add(both({37, 64}, type, varied(), {}, {.offset = 1}));
  }
  for (const Dims& shape : {Dims{}, {0, 3}, {1024}, {70001}}) add(both(shape));
  for (const Layout& layout : unusual_layouts()) {
    add(both({37, 64}, f32, varied(), layout));
    add(both({37, 64}, f32, varied(), layout, layout));
    // Only the state lies oddly.
    for (Case c : both({37, 64})) {
      c.outputs.back().layout = layout;
      table.push_back(c.tag("state_" + name_of(layout)));
    }
  }
  add(both({37, 64}, f32, varied(), {.broadcast = {0}}));

  for (const std::int64_t n : huge_marks) {
    const Call huge{"sgd_step", DType::float16, {n + 3}, {}, {.broadcast = {0}}, constant(3)};
    table.push_back(sgd_case(huge, {.lr = 0.5}).gives(constant(1.5)));
  }

  for (const std::int64_t size : {two_to(10), two_to(25)}) {
    for (Case c : both({size}, f32, normal())) table.push_back(c.extra_row());
  }
  for (Case c : both({two_to(25)}, DType::bfloat16, normal())) table.push_back(c.extra_row());
}

}  // namespace ulpzero::conformance
