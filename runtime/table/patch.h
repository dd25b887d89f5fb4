// Changes a world in place from outside its rules, under a mark to which it can go back.
#pragma once

#include "runtime/table/world.h"

namespace rel {

/// Each function gives false without memory. The caller has checked ranges, and checks references afterwards.
class Patch {
 public:
  explicit Patch(World* world) : world_(world) {}

  /// The object is live, and of a type that the rules can erase.
  bool erase(Word id);
  /// `id` is not below the world's next ID. A fact's keys are live, and no other fact has them.
  bool spawn(int32_t type, Word id, const Word* fields);
  /// Writes `count` of a live object's words from `first` on. None of them is a key.
  bool write(int32_t type, Word id, int32_t first, int32_t count, const Word* words);
  bool write_global(int32_t global, int64_t first, int64_t count, const Word* words);

 private:
  World* world_;
};

/// Copies `count` of a global's words from `first` on, as they are stored. A dead reference comes as 0.
void read_global_words(World* world, int32_t global, int64_t first, int64_t count, Word* out);

}  // namespace rel
