// Graphs of a GPU's work, for tests that calls can be captured.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/config.hpp>
#include <ulpzero/core/fail.hpp>

#if ULPZERO_BACKEND_CUDA || ULPZERO_BACKEND_HIP
#include <ulpzero/backends/gpu/queue.hpp>
#endif

namespace ulpzero::detail {

/// Captures what `work` queues on `exec`, and returns a function that queues it. Throws if `work`
/// allocates or waits, which a capture in this mode forbids.
inline std::function<void()> capture_graph([[maybe_unused]] Executor exec,
                                           [[maybe_unused]] const std::function<void()>& work) {
#if ULPZERO_BACKEND_CUDA || ULPZERO_BACKEND_HIP
  const auto stream = vendor::stream_of(instance_of<vendor::Execution>(exec));
  const auto check = [](const char* doing, auto status) { check_gpu("graph", doing, status); };
  ULPZERO_GPU(Graph_t) graph{};
  check("starting a capture",
        ULPZERO_GPU(StreamBeginCapture)(stream, ULPZERO_GPU(StreamCaptureModeGlobal)));
  try {
    work();
  } catch (...) {
    static_cast<void>(ULPZERO_GPU(StreamEndCapture)(stream, &graph));
    static_cast<void>(ULPZERO_GPU(GetLastError)());
    throw;
  }
  check("ending a capture", ULPZERO_GPU(StreamEndCapture)(stream, &graph));

  ULPZERO_GPU(GraphExec_t) ready{};
  check("preparing a graph", ULPZERO_GPU(GraphInstantiateWithFlags)(&ready, graph, 0));
  const std::shared_ptr<std::remove_pointer_t<decltype(ready)>> kept(
      ready, [](auto done) { static_cast<void>(ULPZERO_GPU(GraphExecDestroy)(done)); });
  check("freeing a graph", ULPZERO_GPU(GraphDestroy)(graph));
  return [=] { check("replaying a graph", ULPZERO_GPU(GraphLaunch)(kept.get(), stream)); };
#else
  fail(ErrorKind::device, "graph", "this build has no GPU");
#endif
}

}  // namespace ulpzero::detail
