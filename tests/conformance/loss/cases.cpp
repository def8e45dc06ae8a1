// The losses over their options, and the shapes, layouts and values at which a schedule may change
// form.
#include <limits>

#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/conformance/loss/loss.hpp>

namespace ulpzero::conformance {
namespace {

constexpr LossReduction none = LossReduction::none;
constexpr LossReduction sum = LossReduction::sum;
constexpr LossReduction mean = LossReduction::mean;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr const char* fused = "cross_entropy_with_gradient";

/// Few, some and many classes, next to each other and apart.
std::vector<Dims> forms() {
  return {{301, 4}, {67, 29}, {11, 208}, {2, 9008}, {3, 21, 48}, {2, 300, 3, 8}};
}

Case of(const std::string& op, DType type, const Dims& shape, const LossVariant& variant = {},
        const Values& values = varied(), const Layout& layout = {}, const Layout& out = {}) {
  return loss_case({op, type, shape, {}, layout, values, out}, variant);
}

bool takes_labels(const std::string& op) { return !op.starts_with("mse_"); }

/// With every option that the operator has.
LossVariant complete(const std::string& op, LossReduction reduction) {
  if (!takes_labels(op)) return {reduction};
  return {.reduction = reduction,
          .weight = true,
          .smoothing = op.starts_with("cross_") ? 0.1 : 0,
          .ignored = -1,
          .grad = op == fused,
          .labels = DType::int32};
}

void add_every_operator(Table& table) {
  for (const std::string& op : loss_family().operators) {
    for (const DType type : floating_dtypes) {
      for (const Dims& shape : forms()) table.push_back(of(op, type, shape));
      for (const LossReduction reduction : {none, sum, mean}) {
        table.push_back(of(op, type, {5, 13, 7}, complete(op, reduction)));
      }
      if (op == "nll_loss_gradient") continue;
      table.push_back(of(op, type, {400, 2}, {none}, special(2)));
      table.push_back(of(op, type, {60, 70}, complete(op, none), special(100)));
      table.push_back(of(op, type, {30, 5}, {none}, subnormal()));
      table.push_back(of(op, type, {40, 100}, {none}, varied(32)));
      table.push_back(of(op, type, {90, 3}, {none}, masked(2)));
      table.push_back(of(op, type, {50, 3}, complete(op, none), rare(0, 0, 1)));
    }
    for (const LossReduction reduction : {none, sum, mean}) {
      table.push_back(of(op, f32, {0, 10}, {reduction}));
      table.push_back(of(op, f32, {10}, {reduction}));
      if (takes_labels(op)) table.push_back(of(op, f32, {10, 0}, complete(op, reduction)));
    }
  }
  table.push_back(of("mse_loss", f32, {}));
  table.push_back(of("mse_loss", f32, {67, 29}, {none}).in_place(1));
  table.push_back(of("mse_loss_gradient", f32, {67, 29}, {none}).in_place(2));
}

void add_options(Table& table) {
  std::vector<Dims> shapes = forms();
  shapes.push_back({3, 70001});
  shapes.push_back({2, 300004});
  for (const Dims& shape : shapes) {
    table.push_back(of(fused, f32, shape, {none}).in_place(0));
    table.push_back(of(fused, f32, shape, {.smoothing = 0.25}).in_place(0));
    table.push_back(of(fused, f32, shape, complete(fused, sum)).in_place(0));
    table.push_back(of(fused, f32, shape, {.weight = true, .ignored = 1}));
    table.push_back(of("cross_entropy", f32, shape, {none, true, 1}));
  }
  // An upstream gradient that is not finite spoils its row and no other.
  for (const double smoothing : {0.0, 0.1}) {
    table.push_back(of(fused, f32, {200, 7},
                       {.reduction = none, .smoothing = smoothing, .ignored = 3, .grad = true},
                       masked(9)));
    table.back().inputs.back().values = special(2);
  }
  table.push_back(of(fused, f32, {9, 1}, {.ignored = 0}, constant(nan)).gives(constant(0)));
  table.push_back(of("cross_entropy", f32, {9, 1}, {.reduction = none, .ignored = 0}, constant(nan))
                      .gives(constant(0)));
  table.push_back(of("cross_entropy", f32, {9, 1}, {.ignored = 0}).gives(constant(nan)));
}

void add_lengths(Table& table) {
  std::vector<std::int64_t> lengths{1, 2, 3, 5, 6, 12, 100, 1000, 50257};
  for (const std::int64_t n : round_powers_of_two(3, 16)) lengths.push_back(n);
  for (const std::int64_t n : lengths) {
    const std::int64_t many = 4000 / n + 2;
    table.push_back(of(fused, f32, {many, n}, {sum}));
    table.push_back(of(fused, DType::bfloat16, {many, n}, {.reduction = none, .smoothing = 0.1}));
    table.push_back(of("nll_loss", f32, {n, 2}, {.weight = true}));
    table.push_back(of("mse_loss", f32, {n, 3}, {sum}));
  }
  // So many narrow rows that their losses are summed in batches, which end inside an axis.
  for (const std::string op : {"nll_loss", fused}) {
    table.push_back(of(op, f32, {two_to(17) + 1, 2}));
    table.push_back(of(op, DType::float16, {3, 2, 7, 20011}, complete(op, mean)));
    table.push_back(of(op, f32, {11, 2, 101, 301}, {.others = Layout{.left = true}}, varied(),
                       {.left = true}, {.pad = 1}));
  }
}

void add_layouts(Table& table) {
  const std::vector<Layout> layouts{{.left = true}, {.offset = 1}, {.pad = 1},
                                    {.pad = 12},    {.step = 2},   {.flip = {0}}};
  for (const Dims& shape : forms()) {
    for (const Layout& layout : layouts) {
      table.push_back(of(fused, f32, shape, {}, varied(), layout));
      table.push_back(of(fused, f32, shape, {.reduction = none, .grad = true, .others = layout},
                         varied(), {}, layout));
    }
    for (const int axis : {0, 1}) {
      table.push_back(of(fused, f32, shape, {}, varied(), {.broadcast = {axis}}));
    }
  }
  for (const std::string op : {"nll_loss", "nll_loss_gradient", "mse_loss", "mse_loss_gradient"}) {
    for (const Layout& layout : layouts) {
      for (const LossReduction reduction : {none, mean}) {
        table.push_back(of(op, f32, {30, 21, 48}, {.reduction = reduction, .others = layout},
                           varied(), layout, {.flip = {1}}));
      }
    }
  }
}

void add_large(Table& table) {
  for (const std::string& op : loss_family().operators) {
    for (const Dims& shape : {Dims{70001, 65}, {300, 20001}, {two_to(21) + 1, 2}, {3, 21, 70001}}) {
      table.push_back(of(op, f32, shape));
    }
    table.push_back(of(op, DType::float64, {1100, 4100}, complete(op, none)));
  }
}

void add_past(Table& table, std::int64_t n) {
  table.push_back(
      of("mse_loss_gradient", DType::bfloat16, {n + 9}, {sum}, constant(3), {.broadcast = {0}})
          .gives(constant(0)));
  table.back().inputs[1].layout = {.broadcast = {0}};
  table.back().inputs[2].values = constant(1);
  table.push_back(of("cross_entropy", DType::bfloat16, {n, 2}, {.others = Layout{.broadcast = {0}}},
                     constant(0), {.broadcast = {0}})
                      .gives(constant(math::log(2.0F))));

  // The one logit that is not -inf is past the mark, and so is the label.
  table.push_back(of(fused, DType::bfloat16, {n + 9}, {},
                     window(-std::numeric_limits<double>::infinity(), 5, n + 3, 1))
                      .in_place(0)
                      .gives(constant(0)));
  table.back().inputs[1].values = constant(static_cast<double>(n + 3));

  const Dims wide{n / 65536 + 1, 65536};
  table.push_back(of("nll_loss", DType::bfloat16, wide, {none}, steps(-1, -1, 65536, 101))
                      .gives(steps(1, 1, 1, 101)));
  Case gradient = of("nll_loss_gradient", DType::bfloat16, wide, {none});
  gradient.inputs[0].values = constant(65530);
  gradient.inputs[1].values = constant(1);
  gradient.spot = [](std::int64_t i) {
    return encode(DType::bfloat16, i % 65536 == 65530 ? -1.0 : 0.0);
  };
  table.push_back(gradient);
}

}  // namespace

void add_loss_cases(Table& table) {
  add_every_operator(table);
  add_options(table);
  add_lengths(table);
  add_layouts(table);
  add_large(table);
  for (const std::int64_t n : huge_marks) add_past(table, n);
}

}  // namespace ulpzero::conformance
