// Many worlds, shared out among threads and stepped by one call.
#include <stdlib.h>

#include "runtime/agents/stepper.h"
#include "runtime/api/host.h"
#include "runtime/engine/world.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

struct Batch {
  Batch(Host& owner, const BatchSetup& given) : host(owner), setup(given) {}
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() {
    for (Stepper* stepper : steppers) {
      stepper->~Stepper();
      free(stepper);
    }
    for (const Episode& episode : episodes) engine_of(episode.world).destroy();
  }

  World* new_world() const { return make_world(*host.world->rules, {{}, 0, host.world->interrupt}); }

  bool add_stepper() {
    void* memory = steppers.push(nullptr) ? malloc(sizeof(Stepper)) : nullptr;
    if (memory == nullptr) {
      if (!steppers.failed()) steppers.truncate(steppers.size() - 1);
      return false;
    }
    steppers.back() = new (memory) Stepper(setup, strategy, world_of(*blank));
    return steppers.back()->prepare();
  }

  bool add_episode() {
    World* world = new_world();
    if (world == nullptr) return false;
    if (episodes.push({world, 0, 0, true})) return true;
    engine_of(world).destroy();
    return false;
  }

  rel_status report(Stepper& stepper) {
    host.text.clear();
    host.text << "world " << static_cast<int64_t>(stepper.failed_world) << ": " << stepper.error.view();
    return host.fail(REL_FAULT, stepper.code, host.text.view());
  }

  /// Calls `work(stepper, index)` for every world. One that fails has no move until it is reset.
  template <typename Work>
  rel_status for_each_world(const BatchArrays& arrays, Work work) {
    set_interrupt(host.world, false);
    auto share = [&](size_t lane) {
      Stepper& stepper = *steppers[lane];
      stepper.error.clear();
      const size_t end = episodes.size() * (lane + 1) / steppers.size();
      for (size_t index = episodes.size() * lane / steppers.size(); index < end; ++index) {
        const size_t said = stepper.error.size();
        const rel_code code = stepper.code;
        if (work(stepper, index)) continue;
        memset(arrays.masks + index * static_cast<size_t>(setup.columns), 0, static_cast<size_t>(setup.columns));
        episodes[index].is_over = false;
        if (said == 0) stepper.failed_world = index;
        if (said != 0) stepper.code = code;
        if (said != 0) stepper.error.truncate(said);
      }
    };
    const Task task = [](void* job, int32_t lane) { (*static_cast<decltype(share)*>(job))(static_cast<size_t>(lane)); };
    run_on_threads({static_cast<int32_t>(steppers.size())}, task, &share);
    for (Stepper* stepper : steppers) {
      if (!stepper->error.empty()) return report(*stepper);
    }
    return REL_OK;
  }

  /// Null, with the failure noted, unless the first stepper has taken in what the seat sees.
  World* look(int64_t index, int32_t seat) {
    Stepper& stepper = *steppers[0];
    World* world = episodes[static_cast<size_t>(index)].world;
    stepper.error.clear();
    stepper.failed_world = static_cast<size_t>(index);
    if (stepper.look(world, seat)) return world;
    report(stepper);
    return nullptr;
  }

  Host& host;
  BatchSetup setup;
  Strategy strategy;
  OwnedEngine blank;
  Buffer<Stepper*> steppers;
  Buffer<Episode> episodes;
};

rel_status fill_batch(Batch& batch) {
  Host& host = batch.host;
  if (batch.setup.seat != kAnyone) {
    if (!has_seat(host.schema, batch.setup.seat)) return host.misuse("the game has no such seat");
    host.text.clear();
    if (!parse_strategy(host.schema, batch.setup.bot, {}, batch.strategy, host.text))
      return host.misuse(host.text.terminated("?"));
  }
  World* blank = batch.new_world();
  if (blank == nullptr) return host.fault(Cause::OutOfMemory);
  batch.blank.reset(&engine_of(blank));
  for (int32_t lane = 0; lane < least_of(batch.setup.threads, kMostThreads); ++lane) {
    if (!batch.add_stepper()) return host.fault(Cause::OutOfMemory);
  }
  batch.setup.features = batch.steppers[0]->encoding.features();
  batch.setup.columns = batch.steppers[0]->encoding.columns();
  if (batch.setup.features < 0) return host.misuse("an observation would have over 16 million numbers");
  if (batch.setup.columns < 0) return host.misuse("a mask would have over 16 million columns");
  if (batch.setup.columns == 0) return host.misuse("the game has no action and no `tick`");
  for (int64_t index = 0; index < batch.setup.worlds; ++index) {
    if (!batch.add_episode()) return host.fault(Cause::OutOfMemory);
  }
  return REL_OK;
}

}  // namespace

REL_FUNCTION rel_status rel_api_batch_create(void* owner, void* setup, void* out) {
  void* memory = malloc(sizeof(Batch));
  if (memory == nullptr) return host_of(owner).fault(Cause::OutOfMemory);
  auto* batch = new (memory) Batch(host_of(owner), *static_cast<BatchSetup*>(setup));
  const rel_status status = fill_batch(*batch);
  *static_cast<BatchSetup*>(setup) = batch->setup;
  *static_cast<void**>(out) = status == REL_OK ? batch : nullptr;
  if (status != REL_OK) rel_api_batch_free(batch);
  return status;
}

REL_FUNCTION void rel_api_batch_free(void* batch) {
  static_cast<Batch*>(batch)->~Batch();
  free(batch);
}

REL_FUNCTION rel_status rel_api_batch_reset(void* batch, const void* arrays, uint64_t seed) {
  Batch& all = *static_cast<Batch*>(batch);
  const BatchArrays& rows = *static_cast<const BatchArrays*>(arrays);
  return all.for_each_world(rows, [&](Stepper& stepper, size_t index) {
    all.episodes[index].seeds = mix_bits(mix_bits(seed) + index);
    rows.done[index] = 0;
    return stepper.start(all.episodes[index], rows, index);
  });
}

REL_FUNCTION rel_status rel_api_batch_step(void* batch, const void* arrays, const int64_t* actions) {
  Batch& all = *static_cast<Batch*>(batch);
  const BatchArrays& rows = *static_cast<const BatchArrays*>(arrays);
  const auto columns = static_cast<uint64_t>(all.setup.columns);
  for (size_t index = 0; index < all.episodes.size(); ++index) {
    const auto column = static_cast<uint64_t>(actions[index]);
    if ((column < columns && rows.masks[index * columns + column] != 0) || all.episodes[index].is_over) continue;
    all.host.text.clear();
    all.host.text << "world " << static_cast<int64_t>(index) << ": action " << actions[index] << " is not in its mask";
    return all.host.fail(REL_REFUSED, REL_BAD_ARGUMENT, all.host.text.view());
  }
  return all.for_each_world(rows, [&](Stepper& stepper, size_t index) {
    return stepper.step(all.episodes[index], rows, index, actions[index]);
  });
}

REL_FUNCTION rel_status rel_api_batch_observe(void* batch, int64_t index, int32_t seat, float* out) {
  Batch& all = *static_cast<Batch*>(batch);
  if (!has_seat(all.host.schema, seat)) return all.host.misuse("the game has no such seat");
  World* world = all.look(index, seat);
  if (world == nullptr) return REL_FAULT;
  all.steppers[0]->encoding.observe(world, seat, out);
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_batch_move_text(void* batch, int64_t index, int64_t column, const char** text) {
  Batch& all = *static_cast<Batch*>(batch);
  Encoding& encoding = all.steppers[0]->encoding;
  if (all.look(index, greatest_of(all.episodes[static_cast<size_t>(index)].player, 0)) == nullptr) return REL_FAULT;
  const Move move = column == encoding.pass() ? Move{find_tick(all.host.schema), nullptr} : encoding.move_at(column);
  all.host.text.clear();
  write_call(all.host.text, all.host.schema, move.function, move.arguments);
  *text = all.host.text.terminated("?");
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_batch_copy(void* batch, int64_t index, void* world) {
  Host& host = host_of(world);
  const bool is_copied = copy_world(host.world, static_cast<Batch*>(batch)->episodes[static_cast<size_t>(index)].world);
  return is_copied ? REL_OK : host.fault(Cause::OutOfMemory);
}

}  // namespace rel
