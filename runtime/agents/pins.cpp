// An allocator under which a view of a column outlives the column's growth: it goes stale, but can still be read.
#include <stdlib.h>

#include "runtime/agents/agents.h"
#include "runtime/api/host.h"

namespace rel {

REL_FUNCTION rel_status rel_api_create_pinned(const void* rules, const rel_options* options, void* out,
                                              rel_error* error) {
  rel_options pinned = *options;
  pinned.allocate = [](void* /*user*/, size_t size) { return malloc(size); };
  pinned.release = [](void* user, void* block, size_t size) {
    const Pins& pins = *static_cast<Pins*>(user);
    bool is_pinned = false;
    for (size_t pin = 0; pin < pins.count; ++pin) {
      if (reinterpret_cast<uintptr_t>(pins.addresses[pin]) - reinterpret_cast<uintptr_t>(block) >= size) continue;
      pins.blocks[pin] = block;
      is_pinned = true;
    }
    if (!is_pinned) free(block);
  };
  return rel_api_create(rules, &pinned, out, error);
}

REL_FUNCTION rel_status rel_api_twin(void* world, void* pins, void* out) {
  World* original = host_of(world).world;
  const Allocator allocator = {original->allocator.allocate, original->allocator.release, pins};
  World* twin = make_hosted_world(*original->rules, {allocator, original->memory_cap, nullptr, original->threads});
  if (twin != nullptr && copy_world(twin, original)) {
    *static_cast<void**>(out) = twin;
    return REL_OK;
  }
  rel_api_free(twin);
  return host_of(world).fault(Cause::OutOfMemory);
}

REL_FUNCTION void rel_api_free_pinned(void* block) { free(block); }

}  // namespace rel
