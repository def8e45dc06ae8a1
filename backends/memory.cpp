#include <ulpzero/backends/memory.hpp>

#include <ulpzero/backends/queue.hpp>
#include <ulpzero/core/fail.hpp>

namespace ulpzero {
namespace {

void check_size(const char* op, std::int64_t bytes) {
  if (bytes < 0) detail::fail(ErrorKind::value, op, "the size is ", bytes, " bytes");
}

}  // namespace

std::shared_ptr<void> allocate(Executor exec, std::int64_t bytes) {
  check_size("allocate", bytes);
  return detail::open_queue("allocate", exec)
      ->allocate("allocate", "ulpzero::allocate", detail::greater<std::int64_t>(bytes, 1));
}

void copy_bytes(Executor exec, void* to, const void* from, std::int64_t bytes) {
  check_size("copy_bytes", bytes);
  if (bytes > 0) detail::open_queue("copy_bytes", exec)->copy("copy_bytes", to, from, bytes);
}

void fence(Executor exec) { detail::open_queue("fence", exec)->fence("fence"); }

std::int64_t available_memory(Executor exec) {
  return detail::open_queue("available_memory", exec)->available_memory();
}

}  // namespace ulpzero
