// What can keep a loop from being optimised. tools/explain/remarks.cpp has the words for each.
#pragma once

#include <cstdint>

namespace relc::optimise {

enum class Obstacle : uint8_t {
  None,

  // Side effects, which rule out both a bulk loop and a fast-forward.
  MakesObjects,
  ErasesObjects,
  WritesOutput,
  DrawsRandom,
  UsesScratch,

  // Against a bulk loop.
  Call,
  Savepoint,
  EarlyExit,
  InnerLoop,
  Lookup,
  AlwaysFails,
  SharedCell,
  OtherRowsField,
  VaryingIndex,
  LargeArrayField,
  ScanResult,
  VaryingArray,
  ArrayArgument,
  RunningValue,
  RunningCheck,
  SlowCheck,
  SharedElement,
  ScatteredIndex,

  // Against a search.
  WorksOnFarRows,
  NoFieldBounded,
  MovesRows,
  // Against a fast-forward.
  SumsFloats,
  ChangesVar,
  StepsAlongArray,
  InnerFastForwards,
  TooShort,
};

}  // namespace relc::optimise
