// Where each slot of a program's world is, and by which keys its facts are searched.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/sema/program.h"

namespace relc::interp {

/// Some of a relation's keys, by position, ascending.
using KeySet = std::vector<int32_t>;

KeySet keys_given(const source::Pattern& pattern);

/// The globals, or the keys and fields of an object.
struct RowShape {
  std::vector<int64_t> offsets;
  std::vector<Word> initial;
};

/// A key that can hold a reference to an object of some type.
struct KeyUse {
  int32_t relation = 0;
  int32_t key = 0;
};

struct ObjectShape : RowShape {
  std::vector<KeyMark> marks;  ///< One for each key.
  /// Each set of keys that gets an index: no key at all, each key alone, all of them, and those of every pattern.
  std::vector<KeySet> indexes;
  KeySet all_keys;
  std::vector<KeyUse> uses;
};

struct WorldShape {
  RowShape globals;
  std::vector<ObjectShape> types;
};

WorldShape shape_of(const Program& program);

}  // namespace relc::interp
