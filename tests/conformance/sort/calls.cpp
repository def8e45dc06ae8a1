#include <ulpzero/ops/order/sort.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/sort/sort.hpp>

namespace ulpzero::conformance {

Case sorting(const Call& call, const Sorting& how) {
  const OrderOptions options{call.single_axis(-1), how.descending};
  Call along = call;
  along.axis = options.axis;
  Case c(along);
  const bool by_key = call.op == "sort_by_key";
  const bool gives_keys = call.op != "argsort";
  c.tag(how.descending ? "descending" : "").tag(how.indices ? "indices" : "");
  if (by_key) c.tag("values_" + std::string(name_of(how.values)));
  c.tag(name_of(how.beside));
  c.options["descending"] = std::int64_t{how.descending ? 1 : 0};
  c.options["indices"] = std::int64_t{how.indices ? 1 : 0};

  c.inputs = {{call.dtype, call.shape, call.layout, call.values}};
  c.outputs = {{gives_keys ? call.dtype : DType::int64, call.shape, call.out}};
  if (by_key) c.inputs.push_back({how.values, call.shape, how.beside, any_bits()});
  if (by_key || how.indices)
    c.outputs.push_back({by_key ? how.values : DType::int64, call.shape, how.beside});
  if (how.in_place) c.in_place(0);

  c.run = [=](Executor exec, const Tensors& in, const Tensors& out) {
    if (by_key) return sort_by_key(exec, in[0], in[1], out[0], out[1], options);
    if (!gives_keys) return argsort(exec, in[0], out[0], options);
    SortOptions with_indices{options.axis, options.descending};
    if (out.size() > 1) with_indices.indices = out[1];
    sort(exec, in[0], out[0], with_indices);
  };
  c.reference = [=, axis = static_cast<int>(c.axes[0])](const Tensors& in,
                                                        std::vector<Answer>& out) {
    sort_reference(in[0], by_key ? &in[1] : nullptr, axis, options.descending,
                   gives_keys ? &out.front() : nullptr,
                   !gives_keys || out.size() > 1 ? &out.back() : nullptr);
  };
  return c;
}

Family sort_family() {
  return {.operators = {"sort", "argsort", "sort_by_key"},
          .plain = [](const Call& call, std::int64_t /*indices*/) { return sorting(call); },
          .parts = {add_sort_cases, add_sort_workloads},
          .kind = Family::Kind::irregular};
}

}  // namespace ulpzero::conformance
