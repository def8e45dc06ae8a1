#include <ulpzero/mpi.hpp>
#include <ulpzero/ops/distributed/operators.hpp>

namespace ulpzero::mpi {

using detail::Statistic;

void sum(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
         const ReduceOptions& options) {
  reduce_over(partition.ranks(), Statistic::sum, exec, x, out, {options.axis, options.keepdims});
}

void mean(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
          const ReduceOptions& options) {
  reduce_over(partition.ranks(), Statistic::mean, exec, x, out, {options.axis, options.keepdims});
}

void vecdot(Executor exec, const Partition& partition, const ConstTensor& a, const ConstTensor& b,
            const Tensor& out, const VecdotOptions& options) {
  reduce_over(partition.ranks(), Statistic::vecdot, exec, a, out,
              {options.axis, options.keepdims, 0, &b});
}

void var(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
         const VarianceOptions& options) {
  reduce_over(partition.ranks(), Statistic::var, exec, x, out,
              {options.axis, options.keepdims, options.correction});
}

void std(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
         const VarianceOptions& options) {
  reduce_over(partition.ranks(), Statistic::std, exec, x, out,
              {options.axis, options.keepdims, options.correction});
}

void vector_norm(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
                 const NormOptions& options) {
  reduce_over(partition.ranks(), Statistic::vector_norm, exec, x, out,
              {options.axis, options.keepdims, options.ord});
}

void min(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
         const ReduceOptions& options) {
  reduce_over(partition.ranks(), Statistic::min, exec, x, out, {options.axis, options.keepdims});
}

void max(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
         const ReduceOptions& options) {
  reduce_over(partition.ranks(), Statistic::max, exec, x, out, {options.axis, options.keepdims});
}

void argmin(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
            const ReduceOptions& options) {
  reduce_over(partition.ranks(), Statistic::argmin, exec, x, out, {options.axis, options.keepdims});
}

void argmax(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
            const ReduceOptions& options) {
  reduce_over(partition.ranks(), Statistic::argmax, exec, x, out, {options.axis, options.keepdims});
}

void cumulative_sum(Executor exec, const Partition& partition, const ConstTensor& x,
                    const Tensor& out, const ScanOptions& options) {
  detail::cumulative_sum_over(partition.ranks(), exec, x, out, options);
}

void exact_sum(Executor exec, const Partition& partition, const ConstTensor& x, const Tensor& out,
               const ExactSumOptions& options) {
  detail::exact_sum_over(partition.ranks(), exec, x, std::nullopt, out, options);
}

void exact_dot(Executor exec, const Partition& partition, const ConstTensor& a,
               const ConstTensor& b, const Tensor& out, const ExactSumOptions& options) {
  detail::exact_sum_over(partition.ranks(), exec, a, b, out, options);
}

}  // namespace ulpzero::mpi
