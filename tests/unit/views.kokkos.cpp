#include <ulpzero/tests/unit/views.hpp>

#include <ulpzero/ulpzero.hpp>

namespace ulpzero::conformance::views {
namespace {

static_assert(std::is_convertible_v<Kokkos::View<const float*>, ConstTensor>);
static_assert(std::is_convertible_v<Kokkos::View<float*>, Tensor>);

using Complex = Kokkos::complex<float>;
static_assert(std::is_same_v<decltype(components(Kokkos::View<const Complex*>())), ConstTensor>);

struct alignas(16) Pack {
  static constexpr int size() { return 3; }
  float values[3];
};

template <class Space>
struct Calls {
  Space exec;

  /// The matrix, with `margin` more rows and columns before it.
  template <class Layout>
  auto matrix(const Layout& layout, int margin = 0) const {
    Kokkos::View<float**, Layout, Space> x("x", layout);
    std::vector<float> values(x.span());
    const Kokkos::View<float**, Layout, Kokkos::HostSpace> host(values.data(), layout);
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 4; ++j) host(i + margin, j + margin) = static_cast<float>(10 * i + j);
    }
    upload(x, values);
    return x;
  }

  template <class View, class T>
  void upload(const View& view, const std::vector<T>& values) const {
    copy_bytes(exec, view.data(), values.data(),
               static_cast<std::int64_t>(values.size() * sizeof(T)));
    fence(exec);
  }

  /// In the order of memory.
  template <class View>
  std::vector<float> download(const View& view) const {
    std::vector<float> values(view.span() * sizeof(*view.data()) / sizeof(float));
    copy_bytes(exec, values.data(), view.data(),
               static_cast<std::int64_t>(values.size() * sizeof(float)));
    fence(exec);
    return values;
  }

  template <class View>
  std::vector<float> sums_of(const View& x) const {
    const Kokkos::View<float*, Space> out("out", 3);
    sum(exec, x, out, {.axis = 1});
    return download(out);
  }

  std::vector<float> row_sums(Form form) const {
    switch (form) {
      case Form::right: return sums_of(matrix(Kokkos::LayoutRight(3, 4)));
      case Form::left: return sums_of(matrix(Kokkos::LayoutLeft(3, 4)));
      case Form::stride: return sums_of(matrix(Kokkos::LayoutStride(3, 2, 4, 7)));
      case Form::subview:
        return sums_of(
            Kokkos::subview(matrix(Kokkos::LayoutLeft(6, 7), 2), std::pair(2, 5), std::pair(2, 6)));
      case Form::constant: break;
    }
    return sums_of(
        Kokkos::View<const float**, Kokkos::LayoutRight, Space>(matrix(Kokkos::LayoutRight(3, 4))));
  }

  std::vector<float> total() const {
    const Kokkos::View<float, Space> out("out");
    const auto x = matrix(Kokkos::LayoutLeft(3, 4));
    sum(exec, x, out);
    return download(out);
  }

  std::vector<float> taken_columns() const {
    const Kokkos::View<int*, Space> indices("indices", 2);
    upload(indices, std::vector{3, -4});
    const Kokkos::View<float**, Kokkos::LayoutLeft, Space> out("out", 3, 2);
    const auto x = matrix(Kokkos::LayoutRight(3, 4));
    take(exec, x, indices, out, {.axis = 1});
    return download(out);
  }

  std::vector<float> complex_row_sums() const {
    std::vector<Complex> values;
    for (int j = 0; j < 4; ++j) {
      for (int i = 0; i < 3; ++i) values.emplace_back(10 * i + j, -j);
    }
    const Kokkos::View<Complex**, Kokkos::LayoutLeft, Space> x("x", 3, 4);
    upload(x, values);
    const Kokkos::View<Complex*, Space> out("out", 3);
    sum(exec, components(x), components(out), {.axis = 1});
    return download(out);
  }

  std::vector<float> packed_column_sums() const {
    const auto floats = matrix(Kokkos::LayoutRight(3, 4));
    const Kokkos::View<const Pack*, Space> x(reinterpret_cast<const Pack*>(floats.data()), 3);
    const Kokkos::View<float*, Space> out("out", 3);
    sum(exec, components<float>(x), out, {.axis = 0});
    return download(out);
  }
};

using Host = Calls<Kokkos::DefaultHostExecutionSpace>;
using Device = Calls<Kokkos::DefaultExecutionSpace>;

}  // namespace

std::vector<float> row_sums(Form form, bool on_host) {
  return on_host ? Host().row_sums(form) : Device().row_sums(form);
}

std::vector<float> total(bool on_host) { return on_host ? Host().total() : Device().total(); }

std::vector<float> taken_columns(bool on_host) {
  return on_host ? Host().taken_columns() : Device().taken_columns();
}

std::vector<float> complex_row_sums(bool on_host) {
  return on_host ? Host().complex_row_sums() : Device().complex_row_sums();
}

std::vector<float> packed_column_sums(bool on_host) {
  return on_host ? Host().packed_column_sums() : Device().packed_column_sums();
}

}  // namespace ulpzero::conformance::views
