// A concrete world and a call in it, for the program as it was written, which is what the interpreter plays.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <vector>

#include "compiler/prove/session.h"

namespace relc::prove {

/// The words of each global, field or argument.
using Values = std::vector<std::vector<Word>>;

std::vector<Word> flattened(const Values& values);
/// The value in which each scalar is its own type's zero, whatever defaults a record has.
std::vector<Word> zero_value(const Type& type);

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

using WordVisitor = llvm::function_ref<void(Word&, const Type& scalar)>;

/// Visits the arguments, then the globals, then the objects.
void for_each_word(const Program& program, Scenario& scenario, WordVisitor visit);
void for_each_word(const Program& program, Scenario::Object& object, WordVisitor visit);
/// Makes it a world that the rules could have: numbers in range, references alive, and keys that do not clash.
void repair(const Program& program, Scenario& scenario);
/// Numbers the objects from 1.
void renumber(const Program& program, Scenario& scenario);

}  // namespace relc::prove
