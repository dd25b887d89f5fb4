// Matches a save's names with those of the rules, through their `renamed` declarations.
#pragma once

#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/schema.h"

namespace rel {

/// A rename applies only to a save from before it: one that lacks the new name, or uses it for something that is
/// renamed in its turn. So later rules may use an old name again.
class NameMatcher {
 public:
  /// The owners are the type's or enum's name in the save and in the rules, and empty for top-level names.
  NameMatcher(const Schema& rules, Names saved, Names current, Chars saved_owner = {}, Chars current_owner = {})
      : renames_(rules.renames),
        saved_(saved),
        current_(current),
        saved_owner_(saved_owner),
        current_owner_(current_owner) {}

  /// Where the rules keep a saved item, or -1. Of two that are renamed to one name, the first wins.
  int32_t operator()(int32_t index) const {
    const int32_t target = follow(index);
    if (target < 0 || current_[target] == saved_[index]) return target;
    for (const RenameInfo& rename : renames_) {
      const int32_t rival = find_named(saved_, rename.from);
      if (rival >= 0 && rival < index && follow(rival) == target) return -1;
    }
    return target;
  }

 private:
  Chars renamed(Chars name) const {
    for (const RenameInfo& rename : renames_) {
      if (name == rename.from && (saved_owner_ == rename.owner || current_owner_ == rename.owner)) return rename.to;
    }
    return {};
  }

  bool is_saved(Chars name) const { return find_named(saved_, name) >= 0; }

  /// Whether the save has nothing that stays under this name.
  bool is_free(Chars name) const {
    for (int32_t step = 0; step <= renames_.size && !name.empty(); ++step, name = renamed(name)) {
      if (!is_saved(name)) return true;
    }
    return false;
  }

  int32_t follow(int32_t index) const {
    Chars name = saved_[index];
    int32_t target = find_named(current_, name, index);
    for (int32_t step = 0; step < renames_.size; ++step) {
      name = renamed(name);
      if (!is_free(name)) break;
      if (const int32_t found = find_named(current_, name, index); found >= 0) target = found;
      if (is_saved(name)) break;  // The next rename was of another item.
    }
    return target;
  }

  const List<RenameInfo>& renames_;
  Names saved_;
  Names current_;
  Chars saved_owner_;
  Chars current_owner_;
};

}  // namespace rel
