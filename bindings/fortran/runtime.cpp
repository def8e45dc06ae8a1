// The module's procedures that are no operators: start and end, and memory.
#include <ulpzero/bindings/fortran/call.hpp>
#include <ulpzero/bindings/fortran/descriptor.hpp>

namespace ulpzero::fortran {
namespace {

template <class Body>
void run(const char* name, int* stat, Array errmsg, const Body& body) {
  Call call(name, nullptr, stat, errmsg);
  try {
    call.finish(body(call));
  } catch (...) {
    call.fail();
  }
}

std::int64_t contiguous_bytes(const char* name, Array array) {
  if (!is_contiguous(name, array)) {
    refuse(ULPZERO_VALUE_ERROR, name + std::string(" must be contiguous"));
  }
  return bytes_of(name, array);
}

ulpzero_status transfer(Call& call, Array from, Array to) {
  if (from->type != to->type || from->elem_len != to->elem_len) {
    refuse(ULPZERO_TYPE_ERROR, "from and to must have one type and kind");
  }
  const std::int64_t bytes = contiguous_bytes("from", from);
  if (const std::int64_t room = contiguous_bytes("to", to); room != bytes) {
    refuse(ULPZERO_VALUE_ERROR,
           "from has " + std::to_string(bytes) + " bytes but to has " + std::to_string(room));
  }
  call.check(ulpzero_copy_bytes(ULPZERO_DEVICE, to->base_addr, from->base_addr, bytes));
  return ulpzero_fence(ULPZERO_DEVICE);
}

}  // namespace

void allocate(Call& call, CFI_cdesc_t* pointer, Array shape) {
  const ulpzero_dims reversed = Call::dims("shape", shape);
  if (reversed.count != pointer->rank) {
    refuse(ULPZERO_VALUE_ERROR, "shape has " + std::to_string(reversed.count) +
                                    " extents but array has rank " + std::to_string(pointer->rank));
  }
  CFI_index_t extents[ULPZERO_MAX_RANK] = {};
  CFI_index_t lower_bounds[ULPZERO_MAX_RANK] = {};
  auto bytes = static_cast<std::int64_t>(pointer->elem_len);
  for (int d = 0; d < reversed.count; ++d) {
    const std::int64_t extent = reversed.values[reversed.count - 1 - d];
    extents[d] = extent < 0 ? 0 : extent;
    lower_bounds[d] = 1;
    if (__builtin_mul_overflow(bytes, extents[d], &bytes)) {
      refuse(ULPZERO_MEMORY_ERROR, "shape overflows the limit of 2^63 bytes");
    }
  }
  void* memory = nullptr;
  call.check(ulpzero_allocate(call.exec(), bytes, &memory));
  alignas(CFI_cdesc_t) char room[sizeof(CFI_cdesc_t) + ULPZERO_MAX_RANK * sizeof(CFI_dim_t)];
  auto* const target = reinterpret_cast<CFI_cdesc_t*>(room);
  CFI_establish(target, memory, CFI_attribute_other, pointer->type, pointer->elem_len,
                pointer->rank, extents);
  CFI_setpointer(pointer, target, lower_bounds);
  call.finish(ULPZERO_OK);
}

void deallocate(Call& call, CFI_cdesc_t* pointer) {
  if (pointer->base_addr == nullptr) refuse(ULPZERO_VALUE_ERROR, "array is not associated");
  call.finish(ulpzero_free(pointer->base_addr));
  CFI_setpointer(pointer, nullptr, nullptr);
}

ULPZERO_FORTRAN_ENTRY ulpzero_fortran_initialize(int* stat, Array errmsg) {
  run("ulpzero_initialize", stat, errmsg,
      [](Call&) { return ulpzero_initialize(nullptr, nullptr); });
}

ULPZERO_FORTRAN_ENTRY ulpzero_fortran_finalize(int* stat, Array errmsg) {
  run("ulpzero_finalize", stat, errmsg, [](Call&) { return ulpzero_finalize(); });
}

ULPZERO_FORTRAN_ENTRY ulpzero_fortran_fence(const int* exec, int* stat, Array errmsg) {
  run("ulpzero_fence", stat, errmsg, [&](Call&) { return ulpzero_fence(*exec); });
}

ULPZERO_FORTRAN_ENTRY ulpzero_fortran_release(const int* exec, int* stat, Array errmsg) {
  run("ulpzero_release", stat, errmsg, [&](Call&) { return ulpzero_release(*exec); });
}

ULPZERO_FORTRAN_ENTRY ulpzero_fortran_transfer(Array from, Array to, int* stat, Array errmsg) {
  run("ulpzero_transfer", stat, errmsg, [&](Call& call) { return transfer(call, from, to); });
}

}  // namespace ulpzero::fortran
