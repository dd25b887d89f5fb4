// The C interface to whole worlds: making, copying, saving, and the last error.
#include <new>

#include "runtime/api/api.h"
#include "runtime/api/host.h"
#include "runtime/engine/world.h"
#include "runtime/save/save.h"
#include "runtime/table/memory.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

static_assert(REL_FAULT == static_cast<int32_t>(Status::Fault));
static_assert(REL_RUNAWAY == static_cast<int32_t>(Cause::Runaway));
static_assert(REL_OUT_OF_MEMORY == static_cast<int32_t>(Cause::OutOfMemory));

/// Fills in an error that has to outlive its world.
void report_creation(rel_error* out, rel_code code, const char* message, const char* file = "", int32_t line = 0) {
  if (out == nullptr) return;
  *out = {code, out->storage, file, line, {}};
  size_t size = strlen(message);
  if (size >= sizeof out->storage) {
    size = sizeof out->storage - 1;
    while (size > 0 && (message[size] & 0xC0) == 0x80) --size;  // Not in the middle of a character.
  }
  memcpy(out->storage, message, size);
}

/// Members beyond a host's older, shorter struct keep their defaults.
rel_options complete_options(const rel_options* given) {
  rel_options options = {};
  if (given == nullptr) return options;
  memcpy(&options, given, given->size == 0 ? offsetof(rel_options, threads) : least_of(given->size, sizeof options));
  return options;
}

WorldOptions world_options_for(const rel_options& options) {
  WorldOptions world_options;
  world_options.memory_cap = options.memory_cap;
  world_options.threads = {least_of(greatest_of(options.threads, 1), kMostThreads), options.parallel_for, options.user};
  if (options.allocate != nullptr) {
    world_options.allocator = {options.allocate, [](void*, void*, size_t) {}, options.user};
    if (options.release != nullptr) world_options.allocator.release = options.release;
  }
  return world_options;
}

}  // namespace

World* make_hosted_world(const Rules& rules, const WorldOptions& options) {
  World* world = make_world(rules, options);
  if (world == nullptr) return nullptr;
  const Allocator allocator = engine_of(world).allocator();
  void* memory = allocator.allocate(allocator.user, sizeof(Host));
  if (memory == nullptr) {
    engine_of(world).destroy();
    return nullptr;
  }
  world->host = new (memory) Host(world);
  return world;
}

REL_FUNCTION rel_status rel_api_create(const void* rules, const rel_options* options, void* out, rel_error* error) {
  void* world = nullptr;
  const auto fault = [&](rel_code code, const char* message) {
    report_creation(error, code, message);
    return REL_FAULT;
  };
  if (out == nullptr) return fault(REL_MISUSE, "there is nowhere to put the world");
  memcpy(out, &world, sizeof world);
  if (rules == nullptr) return fault(REL_MISUSE, "the rules were compiled with flags that change how floats round");
  const rel_options chosen = complete_options(options);
  if (chosen.allocate == nullptr && chosen.release != nullptr) {
    return fault(REL_MISUSE, "the options have `release` without `allocate`");
  }
  world = make_hosted_world(*static_cast<const Rules*>(rules), world_options_for(chosen));
  if (world == nullptr) return fault(REL_OUT_OF_MEMORY, fault_name(Cause::OutOfMemory));

  const auto status = static_cast<rel_status>(start_world(host_of(world).engine, chosen.seed));
  if (status == REL_OK) {
    static_cast<World*>(world)->site = {};
    report_creation(error, REL_NO_ERROR, "");
    memcpy(out, &world, sizeof world);
  } else {
    const rel_error& cause = *rel_api_error(world);
    report_creation(error, cause.code, cause.message, cause.file, cause.line);
    rel_api_free(world);
  }
  return status;
}

REL_FUNCTION void* rel_api_new(const void* rules, uint64_t seed) {
  rel_options options = {};
  options.seed = seed;
  void* world = nullptr;
  rel_api_create(rules, &options, &world, nullptr);
  return world;
}

REL_FUNCTION void rel_api_free(void* world) {
  if (world == nullptr) return;
  Host* host = &host_of(world);
  const OwnedEngine engine(&host->engine);
  const Allocator allocator = engine->allocator();
  if (host->seats != nullptr) host->free_seats(*host);
  if (host->tracking != nullptr) host->free_tracking(*host);
  host->~Host();
  allocator.release(allocator.user, host, sizeof(Host));
}

REL_FUNCTION rel_status rel_api_copy(void* to, const void* from) {
  Host& host = host_of(to);
  return to == from || copy_world(host.world, host_of(from).world) ? REL_OK : host.fault(Cause::OutOfMemory);
}

REL_FUNCTION uint64_t rel_api_hash(const void* world) { return hash_world(host_of(world).world); }

REL_FUNCTION size_t rel_api_memory(const void* world) { return memory_used(host_of(world).world); }

REL_FUNCTION uint64_t rel_api_rules_hash(const void* rules) {
  return rules == nullptr ? 0 : static_cast<uint64_t>(static_cast<const Rules*>(rules)->schema->rules_hash.get());
}

REL_FUNCTION const rel_error* rel_api_error(void* world) {
  Host& host = host_of(world);
  host.take_failure();
  if (host.error.code == REL_NO_ERROR) return &host.error;
  const bool is_fault = host.error.code >= REL_OVERFLOW && host.error.code <= REL_RUNAWAY;
  host.error.message = host.message.terminated(is_fault ? fault_name(static_cast<Cause>(host.error.code)) : "?");
  return &host.error;
}

REL_FUNCTION rel_status rel_api_save(void* world, rel_format format, const void** bytes, size_t* size) {
  Host& host = host_of(world);
  host.text.clear();
  const bool saved = save_world(host.engine, format == REL_JSON ? SaveForm::Json : SaveForm::Binary, host.text);
  *bytes = saved ? host.text.terminated(nullptr) : nullptr;
  *size = *bytes != nullptr ? host.text.size() : 0;
  return *bytes != nullptr ? REL_OK : host.fault(Cause::OutOfMemory);
}

REL_FUNCTION rel_status rel_api_load(void* world, const void* bytes, size_t size, bool drop) {
  Host& host = host_of(world);
  Problem problem(host.engine.allocator());
  const Chars save(static_cast<const char*>(bytes), size);
  set_interrupt(host.world, false);  // The initialisers of new globals look at it.
  return load_world(save, drop ? OnLoss::Drop : OnLoss::Refuse, host.engine, problem) ? REL_OK : refuse(host, problem);
}

REL_FUNCTION void rel_api_interrupt(void* world) { set_interrupt(static_cast<World*>(world), true); }

}  // namespace rel
