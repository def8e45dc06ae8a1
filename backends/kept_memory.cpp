#include <ulpzero/backends/kept_memory.hpp>

#include <mutex>
#include <set>
#include <string>
#include <utility>

namespace ulpzero::detail {
namespace {

struct Keepers {
  std::mutex mutex;
  std::set<KeptMemory*> holders;
  bool hooked = false;
};

Keepers& keepers() {
  // Never destroyed: an owner may be a static variable itself.
  static auto* const instance = new Keepers;
  return *instance;
}

std::string name_of(const Queue::Identity& identity) {
  return identity.on_device ? "GPU " + std::to_string(identity.device) : "the CPU";
}

}  // namespace

KeptMemory::~KeptMemory() {
  const std::lock_guard lock(keepers().mutex);
  keepers().holders.erase(this);
}

std::byte* KeptMemory::allocate(Call& call, const char* label, Index bytes) {
  bytes_ = bytes;
  if (call.planning()) return data_ = call.lease(0);
  memory_ = call.queue().allocate(call.op(), label, bytes);
  Keepers& all = keepers();
  const std::lock_guard lock(all.mutex);
  if (!std::exchange(all.hooked, true)) at_finalize(free_all);
  all.holders.insert(this);
  return data_ = static_cast<std::byte*>(memory_.get());
}

void KeptMemory::free_all() {
  Keepers& all = keepers();
  const std::lock_guard lock(all.mutex);
  for (KeptMemory* const holder : std::exchange(all.holders, {})) holder->memory_.reset();
  all.hooked = false;
}

void KeptMemory::check(const Call& call) const {
  const Queue::Identity here = call.queue().identity();
  if (here.on_device != home_.on_device || here.device != home_.device) {
    call.fail(ErrorKind::value, "the ", owner_, " was made on ", name_of(home_),
              " but this call runs on ", name_of(here));
  }
  if (bytes() < bytes_ && !call.planning()) {
    call.fail(ErrorKind::value, "the ", owner_,
              " holds no memory: it was made inside ulpzero::plan, or Kokkos has ended since");
  }
}

}  // namespace ulpzero::detail
