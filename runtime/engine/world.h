// Making, owning and listing a world on any engine.
#pragma once

#include <stdint.h>

#include "runtime/engine/buffer.h"
#include "runtime/engine/engine.h"

namespace rel {

/// Destroys its engine, which may be null.
class OwnedEngine {
 public:
  explicit OwnedEngine(Engine* engine = nullptr) : engine_(engine) {}
  OwnedEngine(const OwnedEngine&) = delete;
  OwnedEngine& operator=(const OwnedEngine&) = delete;
  ~OwnedEngine() { reset(); }

  void reset(Engine* engine = nullptr) {
    if (engine_ != nullptr) engine_->destroy();
    engine_ = engine;
  }
  explicit operator bool() const { return engine_ != nullptr; }
  Engine& operator*() const { return *engine_; }
  Engine* operator->() const { return engine_; }

 private:
  Engine* engine_;
};

/// Turns a blank world into a new one. Its `output()` is then what `init` printed, or its `failure()` says why not.
inline Status start_world(Engine& blank, uint64_t seed) {
  blank.set_counters(1, seed);
  return blank.call(blank.schema().setup, CallMode::Commit, nullptr, nullptr);
}

/// As `Engine::find_fact`, but a key may be anything: one that is `none` or outside its range gives 0.
Word look_up_fact(const Engine& engine, int32_t relation, const Word* keys);

/// Appends the IDs of a type's objects, or for -1 of all objects, ascending. False without memory.
bool list_objects(const Engine& engine, int32_t object_type, Buffer<Word>& out);

}  // namespace rel
