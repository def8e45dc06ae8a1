// The class probabilities of a million rows. Every device prints the same digits.
#include <cstdio>

#include <ulpzero/ulpzero.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int rows = 1'000'000;
  const int classes = 10;

  const Kokkos::View<float**> logits("logits", rows, classes);
  Kokkos::parallel_for(
      "fill", rows, KOKKOS_LAMBDA(int i) {
        for (int j = 0; j < classes; ++j) logits(i, j) = static_cast<float>(i * j % 17) / 4;
      });

  const Kokkos::View<float**> p("p", rows, classes);
  const Kokkos::View<float> spread("spread");
  ulpzero::softmax(exec, logits, p, {.axis = 1});  // p = scipy.special.softmax(logits, axis=1)
  ulpzero::std(exec, p, spread);                   // spread = numpy.std(p)

  float result = 0;
  Kokkos::deep_copy(result, spread);
  std::printf("%.9g\n", result);
}
