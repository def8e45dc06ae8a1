// The parts of the C API that are no operators: errors, start and end, and memory.
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <string_view>
#include <utility>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/backends/queue.hpp>
#include <ulpzero/backends/runtime.hpp>
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/bindings/c/convert.hpp>

namespace ulpzero::c {
namespace {

// Of a fixed size, so that running out of memory can be reported too.
thread_local char last_message[1024];

ulpzero_status keep(ulpzero_status status, const char* function, const char* why) {
  std::snprintf(last_message, sizeof(last_message), "%s: %s", function, why);
  return status;
}

ulpzero_status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::value: return ULPZERO_VALUE_ERROR;
    case ErrorKind::type: return ULPZERO_TYPE_ERROR;
    case ErrorKind::index: return ULPZERO_INDEX_ERROR;
    case ErrorKind::memory: return ULPZERO_MEMORY_ERROR;
    case ErrorKind::device: break;
  }
  return ULPZERO_DEVICE_ERROR;
}

/// The message without its C++ names.
const char* reason_of(const Error& error) {
  std::string_view text = error.what();
  if (const auto colon = text.find(": "); colon != text.npos) text.remove_prefix(colon + 2);
  if (!text.starts_with("Kokkos is not running")) return text.data();  // NOLINT: it ends in null.
  return "Kokkos is not running; call between ulpzero_initialize and ulpzero_finalize";
}

struct Lifetime {
  std::mutex mutex;
  int users = 0;
  bool started_here = false;
} lifetime;

struct Blocks {
  struct Block {
    Executor exec;
    std::shared_ptr<void> memory;
  };
  std::mutex mutex;
  std::map<void*, Block> held;
  bool hooked = false;
};

Blocks& blocks() {
  // Never destroyed: a program may exit while Kokkos runs.
  static auto* const instance = new Blocks;
  return *instance;
}

void free_all() {
  const std::lock_guard lock(blocks().mutex);
  blocks().held.clear();
}

Executor executor(ulpzero_exec exec) { return from_c(As<Executor>{}, "exec", exec); }

template <class Body>
ulpzero_status guarded(const char* function, const Body& body) {
  try {
    body();
    return ULPZERO_OK;
  } catch (...) {
    return report(function);
  }
}

}  // namespace

ulpzero_status report(const char* function) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return keep(status_of(error.kind()), function, reason_of(error));
  } catch (const std::bad_alloc&) {
    return keep(ULPZERO_MEMORY_ERROR, function, "the host is out of memory");
  } catch (const std::exception& error) {
    return keep(ULPZERO_DEVICE_ERROR, function, error.what());
  } catch (...) {
    return keep(ULPZERO_DEVICE_ERROR, function, "an exception of an unknown type");
  }
}

}  // namespace ulpzero::c

using namespace ulpzero;     // NOLINT(google-build-using-namespace)
using namespace ulpzero::c;  // NOLINT(google-build-using-namespace)

const char* ulpzero_error_message() { return last_message; }

ulpzero_status ulpzero_initialize(int* argc, char** argv) {
  return guarded(__func__, [&] {
    const std::lock_guard lock(lifetime.mutex);
    if (detail::start_kokkos("initialize", argc, argv)) lifetime.started_here = true;
    ++lifetime.users;
  });
}

ulpzero_status ulpzero_finalize() {
  return guarded(__func__, [] {
    const std::lock_guard lock(lifetime.mutex);
    if (lifetime.users == 0) refuse(ErrorKind::value, "there is no ulpzero_initialize to undo");
    if (--lifetime.users == 0 && lifetime.started_here) detail::end_kokkos();
  });
}

ulpzero_status ulpzero_allocate(ulpzero_exec exec, int64_t bytes, void** memory) {
  return guarded(__func__, [&] {
    void*& result = required("memory", memory);
    const Blocks::Block block{executor(exec), allocate(executor(exec), bytes)};
    const std::lock_guard lock(blocks().mutex);
    if (!std::exchange(blocks().hooked, true)) detail::at_finalize(free_all);
    blocks().held.emplace(block.memory.get(), block);
    result = block.memory.get();
  });
}

ulpzero_status ulpzero_free(void* memory) {
  return guarded(__func__, [&] {
    if (memory == nullptr) return;
    std::unique_lock lock(blocks().mutex);
    const auto block = blocks().held.extract(memory);
    lock.unlock();
    if (!block) {
      refuse(ErrorKind::value, memory, " is not from ulpzero_allocate, or has been freed");
    }
    fence(block.mapped().exec);
  });
}

ulpzero_status ulpzero_copy_bytes(ulpzero_exec exec, void* to, const void* from, int64_t bytes) {
  return guarded(__func__, [&] {
    for (const auto& [name, side] :
         {std::pair<const char*, const void*>("to", to), {"from", from}}) {
      if (bytes > 0 && side == nullptr) refuse_null(name);
      if (bytes > 0 && exec == ULPZERO_HOST && detail::in_gpu_memory(side)) {
        refuse(ErrorKind::value, name, " is in GPU memory, which the host cannot reach");
      }
    }
    copy_bytes(executor(exec), to, from, bytes);
  });
}

ulpzero_status ulpzero_fence(ulpzero_exec exec) {
  return guarded(__func__, [&] { fence(executor(exec)); });
}

ulpzero_status ulpzero_release(ulpzero_exec exec) {
  return guarded(__func__, [&] { release(executor(exec)); });
}

bool ulpzero_is_device_pointer(const void* pointer) { return detail::in_gpu_memory(pointer); }
