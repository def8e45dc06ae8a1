// Data and comparisons for the tests of users' kernels.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <ulpzero/kernels.hpp>

namespace ulpzero::tested {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;

template <class T>
inline const doctest::skip needs(!is_built(dtype_of<T>));

/// A dense tensor in the memory of Exec. Kernels capture its pointer, which compiles far sooner
/// than a View.
template <class T>
struct Array {
  std::shared_ptr<void> memory;
  T* data;
  Tensor tensor;

  explicit Array(const Dims& shape)
      : memory(
            allocate(Exec(), ConstTensor(nullptr, dtype_of<T>, shape).size() * Index{sizeof(T)})),
        data(static_cast<T*>(memory.get())),
        tensor(data, shape) {}

  /// Numbers whose sum changes with their order.
  static Array normal(const Dims& shape) {
    Array array(shape);
    random_normal(Exec(), {.seed = 1}, array.tensor);
    return array;
  }

  [[nodiscard]] std::vector<T> values() const {
    std::vector<T> copy(static_cast<std::size_t>(tensor.size()));
    copy_bytes(Exec(), copy.data(), data, tensor.size() * Index{sizeof(T)});
    fence(Exec());
    return copy;
  }
};

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

template <class T>
bool same_bits(const Array<T>& a, const Array<T>& b) {
  return same_bits(a.values(), b.values());
}

struct Read {
  const float* x;
  KOKKOS_FUNCTION float operator()(Index i) const { return x[i]; }
};

struct Write {
  float* y;
  KOKKOS_FUNCTION void operator()(Index i, float prefix) const { y[i] = prefix; }
};

inline Array<float> sum_of(const Array<float>& x) {
  Array<float> total({});
  sum(Exec(), x.tensor, total.tensor);
  return total;
}

template <class T>
Array<T> prefixes_of(const Array<T>& x, int axis, const PrefixOptions& options) {
  Array<T> prefixes(x.tensor.shape);
  cumulative_sum(Exec(), x.tensor, prefixes.tensor, {axis, options.exclusive, options.reverse});
  return prefixes;
}

inline void check_error(ErrorKind kind, const std::string& words,
                        const std::function<void()>& call) {
  try {
    call();
    FAIL_CHECK("accepted: ", words);
  } catch (const Error& error) {
    CHECK(error.kind() == kind);
    CHECK_MESSAGE(std::string(error.what()).starts_with(words), std::string(error.what()));
  }
}

/// Calls check() under each profile of limits.
template <class Check>
void under_each_profile(const Check& check) {
  struct Restore {
    ~Restore() { set_limits_profile("native"); }
  } const restore;
  for (const std::string_view profile : limits_profiles) {
    set_limits_profile(profile);
    check();
  }
}

/// Calls use(launcher) for the GPU's form of the kernels on CPU threads, in a build that would
/// otherwise never run that.
template <class Space = Exec, class Use>
void as_a_gpu_would(const Use& use) {
  if constexpr (!user::may_be_device<Space>) {
    const Space space;
    detail::UserCall call("test", space);
    use(user::Launcher<Space, true>{call, space, "test"});
  }
}

}  // namespace ulpzero::tested
