#include <ulpzero/ops/order/sort.hpp>

#include <cstdint>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/schedules/sort.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/conformance/sort/sort.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

/// On both executors, against the reference, which is std::stable_sort.
void check_passes(const Case& c) {
  const Outcome outcome = check(c, {.digests = nullptr});
  CHECK_MESSAGE(outcome.status == Status::passed, c.name, ": ", outcome.reason);
}

/// Rows for the network, for one team's radix sort, and for several teams'.
std::vector<Dims> each_schedule() { return {{5, 300}, {3, 4500}, {2, 33001}}; }

void run_problem(Executor exec, const detail::AxisSort& problem) {
  detail::Call call("sort", exec);
  detail::run_sort(call, problem, call.lease(detail::sort_scratch(call, problem)));
}

void check_scratch(const Case& c) {
  CAPTURE(c.name);
  std::int64_t bytes = c.inputs[0].bytes();
  if (c.op == "argsort" || c.outputs.size() > 1) bytes += c.outputs.back().bytes();
  for (const Executor exec : executors()) CHECK(c.plan(exec).scratch_bytes <= bytes + bytes / 10);
}

TEST_SUITE("sort" * needs_float32) {
  TEST_CASE("every length from 0 to 4100 gives what std::stable_sort does") {
    for (std::int64_t length = 0; length <= 4100; ++length) {
      check_passes(sorting({"sort", f32, {length < 600 ? 3 : 1, length}, -1, {}, special(3)},
                           {.descending = length % 3 == 0, .indices = true}));
    }
  }

  TEST_CASE("values sort in place, with or without their keys") {
    for (const DType type : {f32, DType::uint8}) {
      if (!is_built(type)) continue;
      for (const Dims& shape : each_schedule()) {
        for (const bool keys_too : {false, true}) {
          Case c = sorting({"sort_by_key", type, shape, -1, {}, special(3)},
                           {.values = i64, .in_place = keys_too});
          c.run = [](Executor exec, const Tensors& in, const Tensors& out) {
            // Planning has no data.
            if (in[1].data != nullptr) copy_bytes(exec, out[1].data, in[1].data, in[1].size() * 8);
            sort_by_key(exec, in[0], out[1], out[0], out[1]);
          };
          check_passes(c);
        }
      }
    }
  }

  TEST_CASE("long rows that are not contiguous sort through dense copies") {
    const Layout left{.left = true};
    const Layout gaps{.pad = 1};
    const Call columns{"sort", f32, {1030, 257}, 0, {}, special(3)};
    const auto laid = [&](const std::string& op, const Layout& in, const Layout& out) {
      Call call = columns;
      call.op = op;
      call.layout = in;
      call.out = out;
      return call;
    };
    for (const Case& c : {
             sorting(columns, {.indices = true, .in_place = true}),
             sorting(laid("sort", left, {.flip = {0}}), {.indices = true, .beside = left}),
             sorting(laid("sort", {}, gaps), {.indices = true, .beside = gaps}),
             sorting(laid("argsort", {}, {})),
             sorting(laid("sort_by_key", {}, left), {.values = i32}),
         }) {
      // A GPU copies only larger ones, which the large tier has.
      const auto copies = [](const Launch& launch) { return launch.label.ends_with("elements"); };
      CHECK(std::ranges::any_of(c.plan(Executor::host()).launches, copies));
      check_passes(c);
    }
  }

  TEST_CASE("the schedule takes indices of either width, and positions of 64 bits") {
    for (const DType type : {DType::uint8, f32, i64}) {
      for (const Dims& shape : each_schedule()) {
        for (const std::string op : {"sort", "argsort"}) {
          for (const int form : {0, 1, 2}) {
            Case c = sorting({op, type, shape, -1, {}, special(3)}, {.indices = op == "sort"});
            c.outputs.back().dtype = form == 2 ? i64 : i32;
            c.run = [form](Executor exec, const Tensors& in, const Tensors& out) {
              detail::AxisSort problem{.keys = in[0], .axis = 1, .wide = form > 0};
              if (out.size() > 1) problem.sorted_keys = out[0];
              problem.indices = out.back();
              run_problem(exec, problem);
            };
            check_passes(c.tag(std::to_string(form)));
          }
        }
      }
    }
  }

  TEST_CASE("the schedule writes no output once the alarm is raised") {
    for (const Dims& shape : each_schedule()) {
      for (const Executor exec : executors()) {
        const Instance instance(exec, sorting({"sort", f32, shape}, {.indices = true}));
        const Buffer raised(exec, {i64, {1}, {}, constant(0)});
        const std::string untouched = instance.digest();
        run_problem(exec, {.keys = instance.input_tensors()[0],
                           .axis = 1,
                           .sorted_keys = instance.output_tensors()[0],
                           .indices = instance.output_tensors()[1],
                           .unless = {static_cast<std::uint64_t*>(raised.tensor().data)}});
        CHECK(instance.digest() == untouched);
      }
    }
  }

  TEST_CASE("scratch is at most one copy of the keys and values, plus 10%") {
    std::vector<std::int64_t> lengths = round_powers_of_two(10, 16);
    lengths.insert(lengths.end(),
                   {1100, 22600, 128256, two_to(25), two_to(32) - 1, two_to(32), two_to(35) + 1});
    for (const DType type : all_dtypes) {
      if (!is_built(type)) continue;
      for (const std::int64_t length : lengths) {
        for (const std::int64_t rows : {1, 2, 3, 31, 1000}) {
          const Dims shape{rows, length};
          for (const Layout& out : {Layout{}, Layout{.pad = 1}}) {
            if (length > two_to(25)) continue;  // A plan of its copies would be too long.
            const Dims columns{length, rows};
            check_scratch(
                sorting({"sort", type, columns, 0, {}, varied(), out}, {.indices = true}));
            check_scratch(sorting({"argsort", type, columns, 0, {}, varied(), out}));
          }
          check_scratch(sorting({"sort", type, shape}, {.in_place = true}));
          check_scratch(sorting({"sort", type, shape}, {.indices = true}));
          check_scratch(sorting({"argsort", type, shape}));
          for (const DType values : {DType::uint8, i64})
            check_scratch(sorting({"sort_by_key", type, shape}, {.values = values}));
        }
      }
    }
  }

  TEST_CASE("a wrong axis, type or shape is refused") {
    for (const std::string& op : sort_family().operators) {
      const Case c = sorting({op, f32, {4, 6}});
      const auto refused = [&](ErrorKind kind, const Words& words, const Case::Run& run,
                               const std::function<void(Tensor&)>& edit) {
        check_refused(c, kind, words, [&](Executor exec, const Tensors& in, Tensor out) {
          const Buffer values(exec, {i32, {4, 6}});
          edit(out);
          Tensors outputs{out};
          if (c.outputs.size() > 1) outputs.push_back(values.tensor());
          run(exec, in, outputs);
        });
      };
      refused(ErrorKind::value, {"axis 2", "rank 2"}, sorting({op, f32, {4, 6}, 2}).run,
              [](Tensor&) {});
      refused(ErrorKind::type, {"int32"}, c.run, [](Tensor& out) { out.dtype = i32; });
      refused(ErrorKind::value, {"(4, 5)", "(4, 6)"}, c.run, [](Tensor& out) { out.shape[1] = 5; });
      refused(ErrorKind::value, {"overlap"}, c.run, [](Tensor& out) { out.strides[0] = 0; });
    }
  }

  TEST_CASE("an output may be its own input, and overlap nothing else") {
    const Case plain = sorting({"sort", f32, {4, 6}});
    check_refused(plain, ErrorKind::value, {"out at", "overlaps x"},
                  [](Executor exec, const Tensors& /*in*/, const Tensor& out) {
                    sort(exec, flip(out), out);
                  });
    check_refused(plain, ErrorKind::type, {"indices is float32", "int64"},
                  [](Executor exec, const Tensors& in, const Tensor& out) {
                    sort(exec, in[0], in[0], {.indices = out});
                  });

    using Pick =
        std::function<Tensors(const Tensor& keys, const Tensor& values, const Tensor& out)>;
    const auto refused = [](const Words& words, const Pick& pick) {
      check_refused(sorting({"sort_by_key", f32, {4, 6}}, {.values = f32}), ErrorKind::value, words,
                    [&](Executor exec, const Tensors& in, const Tensor& out) {
                      const Tensors t = pick(in[0], in[1], out);
                      sort_by_key(exec, in[0], t[0], t[1], t[2]);
                    });
    };
    refused({"sorted_keys at", "overlaps values"},
            [](auto /*keys*/, auto values, auto out) { return Tensors{values, values, out}; });
    refused({"sorted_values at", "overlaps keys"},
            [](auto keys, auto values, auto out) { return Tensors{values, out, keys}; });
    refused({"sorted_values at", "overlaps sorted_keys"},
            [](auto /*keys*/, auto values, auto out) { return Tensors{values, out, out}; });
    refused({"values has shape (3, 6)"}, [](auto keys, auto values, auto out) {
      return Tensors{slice(values, 0, {1}), keys, out};
    });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
