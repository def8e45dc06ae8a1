#include <ulpzero/backends/pool.hpp>

#include <atomic>
#include <limits>
#include <list>
#include <mutex>
#include <utility>
#include <vector>

#include <ulpzero/backends/cpu/machine.hpp>
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/core/error.hpp>
#include <ulpzero/core/fail.hpp>

namespace ulpzero {
namespace detail {

struct Pool {
  // Kokkos has no hook for the end of an instance, so the pool keeps it alive.
  std::shared_ptr<const Queue> queue;
  Queue::Identity identity{};
  bool leased = false;
  // The last block is in use. Queued kernels and captured graphs may still point into the others.
  std::vector<std::shared_ptr<void>> blocks;
  Index capacity = 0;
  Index held = 0;
  std::unique_ptr<AlarmPost> alarm;
};

namespace {

struct Registry {
  std::mutex mutex;
  std::list<Pool> pools;
  bool hooked = false;
};

Registry& registry() {
  // Never destroyed: Kokkos may end after static destructors have run, or not at all.
  static auto* const instance = new Registry;
  return *instance;
}

constexpr Index no_limit = std::numeric_limits<Index>::max();
std::atomic<Index> scratch_limit{no_limit};

/// Frees a pool's blocks, once nothing that is queued needs them.
void empty_pool(const char* op, Pool& pool) {
  if (pool.identity.on_device) pool.queue->fence(op);
  pool.blocks.clear();
  const std::lock_guard lock(registry().mutex);
  pool.capacity = pool.held = 0;
}

void free_all_pools() {
  const std::lock_guard lock(registry().mutex);
  registry().pools.clear();
  registry().hooked = false;
}

}  // namespace

Lease::Lease(const std::shared_ptr<const Queue>& queue) {
  const Queue::Identity identity = queue->identity();
  Registry& all = registry();
  const std::lock_guard lock(all.mutex);
  for (Pool& pool : all.pools) {
    if (pool_ == nullptr && !pool.leased && pool.identity == identity) pool_ = &pool;
  }
  if (pool_ == nullptr) {
    if (!std::exchange(all.hooked, true)) at_finalize(free_all_pools);
    pool_ = &all.pools.emplace_back();
    pool_->queue = queue;
    pool_->identity = identity;
  }
  pool_->leased = true;
}

Lease::~Lease() {
  const std::lock_guard lock(registry().mutex);
  pool_->leased = false;
}

std::byte* Lease::memory(const char* op, Index bytes) {
  Pool& pool = *pool_;
  const Index limit = scratch_limit.load(std::memory_order_relaxed);
  if (bytes > limit) {
    fail(ErrorKind::memory, op, "the call needs ", bytes,
         " bytes of scratch, but set_scratch_limit allows ", limit);
  }
  if (pool.held > limit) empty_pool(op, pool);
  if (bytes > pool.capacity) {
    // Growing by half keeps the outgrown blocks, all together, under twice the last one.
    Index size = lesser(greater(bytes, pool.capacity + pool.capacity / 2), limit);
    // The CPU has finished with its earlier block.
    if (!pool.identity.on_device || size > limit - pool.held) empty_pool(op, pool);
    std::shared_ptr<void> block;
    try {
      block = pool.queue->allocate(op, "ulpzero::scratch", size);
    } catch (const Error&) {
      if (size == bytes) throw;
      size = bytes;
      block = pool.queue->allocate(op, "ulpzero::scratch", size);
    }
    // Sorts and tallies write to more places at once than the TLB has small pages.
    if (!pool.identity.on_device) ask_for_huge_pages(block.get(), size);
    const std::lock_guard lock(registry().mutex);
    pool.blocks.push_back(std::move(block));
    pool.capacity = size;
    pool.held += size;
  }
  return static_cast<std::byte*>(pool.blocks.back().get());
}

AlarmPost& Lease::alarm(const char* op) {
  if (!pool_->alarm) pool_->alarm = pool_->queue->make_alarm(op);
  return *pool_->alarm;
}

}  // namespace detail

std::int64_t scratch_bytes(Executor exec) {
  const auto identity = detail::open_queue("scratch_bytes", exec)->identity();
  const std::lock_guard lock(detail::registry().mutex);
  std::int64_t bytes = 0;
  for (const detail::Pool& pool : detail::registry().pools) {
    if (pool.identity == identity) bytes += pool.held;
  }
  return bytes;
}

void set_scratch_limit(std::optional<std::int64_t> bytes) {
  if (bytes.value_or(0) < 0) {
    detail::fail(ErrorKind::value, "set_scratch_limit", "the limit is ", *bytes, " bytes");
  }
  detail::scratch_limit = bytes.value_or(detail::no_limit);
}

void release(Executor exec) {
  const auto queue = detail::open_queue("release", exec);
  std::list<detail::Pool> idle;
  {
    const std::lock_guard lock(detail::registry().mutex);
    std::list<detail::Pool>& pools = detail::registry().pools;
    for (auto next = pools.begin(); next != pools.end();) {
      const auto pool = next++;
      if (!pool->leased && pool->identity == queue->identity())
        idle.splice(idle.end(), pools, pool);
    }
  }
  queue->fence("release");
}

}  // namespace ulpzero
