// What matmul promises beyond its conformance cases.
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/linalg/matmul.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>
#include <ulpzero/tests/unit/products.hpp>
#include <ulpzero/tests/unit/spoiled.hpp>

namespace ulpzero::conformance {
namespace {

constexpr ErrorKind value = ErrorKind::value;

Case sound() { return matmul_case({f32, {2, 4, 5}, {2, 5, 6}, Dims{4, 6}}); }

void reshape(Tensor& tensor, const Dims& shape) { tensor = {tensor.data, tensor.dtype, shape}; }

TEST_SUITE("matmul" * needs_float32) {
  TEST_CASE("any tensor of the wrong type or shape, or that overlaps out") {
    check_types_and_shapes_refused(sound());
    check_overlaps_refused(sound());
    check_edit_refused(sound(), value, {"overlaps a"},
                       [](Tensors& in, Tensor& out) { out.data = in[0].data; });
    check_edit_refused(sound(), ErrorKind::type, {"a is int32"}, [](Tensors& in, Tensor& out) {
      in[0].dtype = in[1].dtype = in[2].dtype = out.dtype = DType::int32;
    });
  }

  TEST_CASE("shapes that do not fit together") {
    const auto refused = [](std::size_t input, const Dims& shape, const Words& words) {
      check_edit_refused(sound(), value, words,
                         [&](Tensors& in, Tensor&) { reshape(in[input], shape); });
    };
    refused(1, {2, 4, 6}, {"(2, 4, 5)", "(2, 4, 6)", "inner sizes 5 and 4"});
    refused(1, {2, 1, 6}, {"inner sizes 5 and 1"});
    refused(1, {4}, {"inner sizes 5 and 4"});
    refused(0, {0, 4, 5}, {"batch sizes 0 and 2"});
    refused(0, {}, {"a has shape ()", "must have an axis"});
    refused(1, {}, {"b has shape ()", "must have an axis"});
    refused(0, {5}, {"out has shape (2, 4, 6)", "(2, 6)"});
    refused(2, {4}, {"bias has shape (4)", "(2, 4, 6)"});
    refused(2, {1, 1, 1, 1}, {"bias has shape (1, 1, 1, 1)"});
  }

  TEST_CASE("more products than can be counted") {
    check_edit_refused(sound(), value, {"out has shape (2, 4, 6)", "overflows"},
                       [](Tensors& in, Tensor&) {
                         in[0].shape[2] = in[1].shape[1] = two_to(56);
                         in[0].strides[2] = in[1].strides[1] = 0;
                       });
  }

  TEST_CASE("a stride that is never taken may be anything") {
    check_idle_strides_ignored(matmul_case({f32, {1, 1, 5}, {3, 5, 1}, Dims{1, 1}}));
    check_idle_strides_ignored(matmul_case({f32, {4, 1}, {1, 6}}));
    check_idle_strides_ignored(matmul_case({f32, {3, 4, 0}, {3, 0, 6}, Dims{6}}));
  }

  TEST_CASE("scratch stays under 256 MiB") {
    for (const Dims& sizes : {Dims{two_to(14), two_to(20), two_to(14)},
                              {two_to(30), 5000, 3},
                              {3, 5000, two_to(30)},
                              {1, two_to(34), 1},
                              {300, two_to(34), 300},
                              {two_to(20), two_to(20), 1}}) {
      for (const Layout& layout : {Layout{}, {.left = true}}) {
        check_scratch_bounded(matmul_case(
            {f32, {sizes[0], sizes[1]}, {sizes[1], sizes[2]}, {}, varied(), layout, layout}));
      }
    }
    check_scratch_bounded(matmul_case({f32, {two_to(24), 9, 3000}, {two_to(24), 3000, 9}}));
  }

  TEST_CASE("random products match the reference in any layout and limits") {
    check_property([] {
      const Dims sizes = draw_extents(4, 16);
      const auto batch = [&] { return draw(0, 2) == 0 ? 1 : sizes[0]; };
      Product product{
          draw_floating_type(), {batch(), sizes[1], sizes[2]}, {batch(), sizes[2], sizes[3]}};
      if (draw(0, 1) == 1) product.bias = draw_from(std::array{Dims{sizes[3]}, Dims{sizes[1], 1}});
      assert_passes_anywhere(matmul_case(product));
    });
  }

  TEST_CASE("a row has the same bits alone, in any batch and in any layout") {
    check_property([] {
      const DType type = draw_floating_type();
      const Dims sizes = draw_extents(4, 16);
      const std::int64_t matrix = draw(0, static_cast<int>(sizes[0]) - 1);
      const std::int64_t row = draw(0, static_cast<int>(sizes[1]) - 1);
      const std::int64_t columns = sizes[3];
      RC_LOG() << type << ' ' << sizes << " row " << row << " of matrix " << matrix << '\n';
      // An element's value follows from its seed and position, whatever the layout.
      const auto make = [&](Executor exec, const Dims& shape, std::uint64_t seed) {
        Values values = varied();
        values.seed = seed;
        return Buffer(exec, {type, shape, draw_layout(shape.size()), values});
      };
      // The row's bits, when the product is of these matrices and rows alone.
      const auto among = [&](Executor exec, const Slice& matrices, const Slice& rows) {
        const Buffer a = make(exec, {sizes[0], sizes[1], sizes[2]}, 1);
        const Buffer b = make(exec, {sizes[0], sizes[2], columns}, 2);
        const Buffer out = make(exec, {sizes[0], sizes[1], columns}, 3);
        const auto part = [&](const Buffer& whole) {
          return slice(slice(whole.tensor(), 0, matrices), 1, rows);
        };
        matmul(exec, part(a), slice(b.tensor(), 0, matrices), part(out));
        const Buffer copy = out.host_copy();
        std::vector<Bits> bits(static_cast<std::size_t>(columns));
        std::int64_t position = (matrix * sizes[1] + row) * columns;
        for (Bits& each : bits) each = Elements(copy.tensor()).load(position++);
        return bits;
      };
      const std::vector<Bits> alone = among(Executor::host(), {matrix, matrix + 1}, {row, row + 1});
      for (const Executor exec : executors()) {
        RC_ASSERT(among(exec, {}, {}) == alone);
        RC_ASSERT(among(exec, {matrix}, {row, {}, -3}) == alone);
      }
    });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
