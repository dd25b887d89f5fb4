// A concrete world and a call in it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <vector>

#include "compiler/prove/session.h"

namespace relc::prove {

/// The words of each global, field or argument.
using Values = std::vector<std::vector<Word>>;

std::vector<Word> flattened(const Values& values);

struct Scenario {
  struct Object {
    int32_t type = 0;
    Values fields;
  };

  int32_t function = 0;
  Values arguments;
  Values globals;
  std::map<Word, Object> objects;  ///< By ID.
  uint64_t seed = 0;
};

/// Zero values, and no objects.
Scenario blank_scenario(const Program& program, int32_t function);
Scenario::Object blank_object(const Program& program, int32_t object_type);
/// The part of `model` that is about the initial world and the arguments of `run`.
Scenario scenario_of(const Session& session, int32_t function, const Run& run, const Model& model);

/// Visits each word with its scalar type, arguments first.
void for_each_word(const Program& program, Scenario& scenario, llvm::function_ref<void(Word&, const Type&)> visit);
/// Makes it a world that the rules could have: numbers in range, references alive, and keys that do not clash.
void repair(const Program& program, Scenario& scenario);
/// Numbers the objects from 1.
void renumber(const Program& program, Scenario& scenario);

}  // namespace relc::prove
