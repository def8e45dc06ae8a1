// Random shapes, broadcasts, layouts and chains of views, against plain loops.
#include <limits>

#include <ulpzero/core/views.hpp>
#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>
#include <ulpzero/tests/conformance/movement/movement.hpp>
#include <ulpzero/tests/conformance/random/random.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

/// Of up to 2^bits elements.
Dims draw_shape(int rank, int bits) {
  Dims shape;
  for (int axis = 0; axis < rank; ++axis) {
    const int used = draw(0, std::min(bits, 8));
    shape.push_back(draw((1 << used) / 2 + 1, 1 << used));
    std::swap(shape[axis], shape[draw(0, axis)]);
    bits -= used;
  }
  return shape;
}

Layout draw_layout_or_dense(int rank) { return draw(0, 1) == 0 ? Layout{} : draw_layout(rank); }

template <class Takes>
Call draw_call(const std::string& op, int least_rank, const Takes& takes) {
  std::vector<DType> types;
  std::copy_if(all_dtypes.begin(), all_dtypes.end(), std::back_inserter(types),
               [&](DType type) { return is_built(type) && takes(type); });
  const int rank = draw(least_rank, 5);
  return {
      op,          draw_from(types),          draw_shape(rank, 14), {}, draw_layout_or_dense(rank),
      special(20), draw_layout_or_dense(rank)};
}

Case draw_elementwise() {
  const std::string name =
      draw_from(std::array{"subtract", "less", "where", "fma", "negative", "maximum"});
  const Operator& op = elementwise_operator(name);
  const Call call = draw_call(op.name, 0, [&](DType type) { return op.takes(type); });
  std::vector<Argument> arguments(static_cast<std::size_t>(op.arity));
  std::vector<Dims> shapes(arguments.size(), call.shape);
  for (int axis = 0; axis < call.shape.size(); ++axis) {
    const Dims* const whole = &shapes[static_cast<std::size_t>(draw(0, op.arity - 1))];
    for (Dims& shape : shapes) {
      if (&shape != whole && draw(0, 1) == 1) shape[axis] = 1;
    }
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = {.shape = shapes[i], .layout = draw_layout_or_dense(call.shape.size())};
  }
  return elementwise(op, call, arguments);
}

Case draw_movement() {
  const std::string op = draw_from(std::array{"copy", "astype", "arange", "concat", "pad", "tril"});
  Call call =
      draw_call(op, 2, [&](DType type) { return op != "arange" || type != DType::boolean; });
  if (op == "copy") return copying(call);
  if (op == "astype") return conversion(call, f32);
  if (op == "arange") return counting(call.dtype, call.shape, 3, 7, call.out);
  if (op == "tril") return triangle(call, draw(-9, 9));
  if (op == "concat") {
    call.axis = draw(0, call.shape.size() - 1);
    return joining(call, {draw(0, 5), draw(0, 5)});
  }
  Dims before;
  Dims after;
  for (const std::int64_t extent : call.shape) {
    const int most = std::min(static_cast<int>(extent) - 1, 3);
    before.push_back(draw(0, most));
    after.push_back(draw(0, most));
  }
  return padding(call, static_cast<PadMode>(draw(0, 3)), before, after);
}

Case draw_random() {
  const std::string op = draw_from(std::array{"random_uniform", "random_normal", "dropout"});
  return drawing(draw_call(op, 0, is_floating), {}, static_cast<std::uint64_t>(draw(0, 9)));
}

void check_against_reference(Case (*draw_case)()) {
  check_property([=] {
    const Case c = draw_case();
    RC_LOG() << c.name << '\n';
    const Settings settings{.profile = std::string(draw_from(limits_profiles)), .digests = nullptr};
    RC_ASSERT(check(c, settings).reason == "");
  });
}

/// A view as the list of its elements' numbers, with no strides.
struct Model {
  Dims shape;
  std::vector<std::int64_t> elements;

  /// Of `extents`, where `source` turns an index of the result into one of this.
  template <class Source>
  [[nodiscard]] Model gather(const Dims& extents, const Source& source) const {
    Model result{extents, {}};
    for (std::int64_t i = 0; i < Tensor(nullptr, f32, extents).size(); ++i) {
      result.elements.push_back(
          elements.at(static_cast<std::size_t>(position_of(source(index_of(i, extents)), shape))));
    }
    return result;
  }

  [[nodiscard]] Model pick(int axis, const std::vector<std::int64_t>& places) const {
    Dims extents = shape;
    extents[axis] = std::ssize(places);
    return gather(extents, [&](Dims index) {
      index[axis] = places[static_cast<std::size_t>(index[axis])];
      return index;
    });
  }
};

/// The places of range(n) that Python's slice picks.
std::vector<std::int64_t> picked(const Slice& range, std::int64_t n) {
  const std::int64_t direction = range.step > 0 ? 1 : -1;
  const auto before = [&](std::int64_t i, std::int64_t end) {
    return direction * i < direction * (end < 0 ? end + n : end);
  };
  std::vector<std::int64_t> places;
  for (std::int64_t seen = 0, i = direction > 0 ? 0 : n - 1; i >= 0 && i < n; i += direction) {
    if ((range.start && before(i, *range.start)) || (range.stop && !before(i, *range.stop)))
      continue;
    if (seen++ % range.step == 0) places.push_back(i);
  }
  return places;
}

void apply_a_view(ConstTensor& view, Model& model) {
  const int rank = view.rank();
  const int axis = draw(0, rank - 1);
  const int named = axis - draw(0, 1) * rank;
  const auto n = static_cast<int>(view.shape[axis]);
  const int kind = draw(0, 3);
  if (kind == 0) {
    Slice range{.step = draw(1, 3) * (2 * draw(0, 1) - 1)};
    if (draw(0, 1) == 1) range.start = draw(-n - 2, n + 2);
    if (draw(0, 1) == 1) range.stop = draw(-n - 2, n + 2);
    view = slice(view, named, range);
    model = model.pick(axis, picked(range, n));
  } else if (kind == 1) {
    view = flip(view, named);
    model = model.pick(axis, picked({.step = -1}, n));
  } else if (kind == 2) {
    const Dims order = draw_layout(rank).order;
    Dims extents;
    for (const std::int64_t from : order) extents.push_back(model.shape[static_cast<int>(from)]);
    view = permute_dims(view, order);
    model = model.gather(extents, [&](const Dims& index) {
      Dims source = index;
      for (int i = 0; i < rank; ++i) source[static_cast<int>(order[i])] = index[i];
      return source;
    });
  } else {
    Dims extents{2};
    for (const std::int64_t extent : model.shape) extents.push_back(extent == 1 ? 2 : extent);
    view = broadcast_to(view, extents);
    model = model.gather(extents, [&](const Dims& index) {
      Dims source;
      for (int i = 0; i < rank; ++i) source.push_back(index[i + 1] % model.shape[i]);
      return source;
    });
  }
}

TEST_SUITE("properties" * needs_float32) {
  TEST_CASE("elementwise operators on any broadcast") { check_against_reference(draw_elementwise); }
  TEST_CASE("movement between any layouts") { check_against_reference(draw_movement); }
  TEST_CASE("random numbers into any layout") { check_against_reference(draw_random); }

  TEST_CASE("a chain of views holds the elements that NumPy's would") {
    check_property([] {
      Model model{draw_shape(draw(1, 3), 8), {}};
      const Buffer x(Executor::device(), {f32, model.shape, {}, steps(0, 1, 1, 1000)});
      model.elements = values_of<std::int64_t>(x);
      ConstTensor view = x.tensor();
      for (int count = draw(1, 4); count > 0; --count) apply_a_view(view, model);
      RC_ASSERT(view.shape == model.shape);
      const Buffer out(Executor::device(), {f32, view.shape});
      copy(Executor::device(), view, out.tensor());
      RC_ASSERT(values_of<std::int64_t>(out) == model.elements);
    });
  }
}

TEST_CASE("a view can be written if its source can") {
  std::array<float, 6> data{};
  const Tensor x(data.data(), {2, 3});
  static_assert(std::is_same_v<decltype(flip(x)), Tensor>);
  static_assert(std::is_same_v<decltype(flip(ConstTensor(x))), ConstTensor>);
  CHECK(flip(x).data == &data.back());
  CHECK(flip(x).strides == Dims{-3, -1});
}

TEST_CASE("a slice takes the ends of int64") {
  using Limits = std::numeric_limits<std::int64_t>;
  std::array<float, 6> data{};
  const Tensor x(data.data(), {6});
  CHECK(slice(x, 0, {Limits::min(), Limits::max()}).shape == Dims{6});
  CHECK(slice(x, 0, {.step = Limits::max()}).shape == Dims{1});
  CHECK(slice(x, 0, {.step = Limits::min()}).data == &data.back());
}

TEST_CASE("a view that does not exist") {
  const Tensor x(nullptr, f32, {2, 3});
  const ErrorKind value = ErrorKind::value;
  check_throws("slice", value, {"axis 2", "(2, 3)"}, [&] { slice(x, 2, {}); });
  check_throws("slice", value, {"step"}, [&] { slice(x, 0, {.step = 0}); });
  check_throws("flip", value, {"axis -1", "twice"}, [&] { flip(x, {1, -1}); });
  check_throws("flip", value, {"(1)"}, [&] { flip(Tensor(nullptr, f32, {2, 3}, {1})); });
  check_throws("permute_dims", value, {"(0)", "(2, 3)"}, [&] { permute_dims(x, {0}); });
  check_throws("permute_dims", value, {"axis 1", "twice"}, [&] { permute_dims(x, {1, 1}); });
  check_throws("broadcast_to", value, {"(2, 3)", "(4, 3)"}, [&] { broadcast_to(x, {4, 3}); });
  check_throws("broadcast_to", value, {"(2, 3)", "(3)"}, [&] { broadcast_to(x, {3}); });
}

}  // namespace
}  // namespace ulpzero::conformance
