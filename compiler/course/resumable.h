// Makes a function save its frame when it has to wait, and go on from there when it is resumed.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/course/queue.h"
#include "compiler/course/secrets.h"
#include "compiler/course/waiting.h"

namespace relc::course {

/// One arm of one `ask`.
struct Question {
  int32_t answer = -1;
  int32_t frame = -1;
  int32_t point = 0;
  int32_t guard = -1;  ///< The function that tests the answer's arguments against its `where`, if it has one.
  int32_t refusal = -1;
  Span span;
};

struct ResumableSetting {
  Program& program;
  Waiting& waiting;
  const Resumers& resumers;
  Secrets& secrets;
  Diagnostics& diagnostics;
};

/// Gives the global that is its frame, and adds to `questions`.
int32_t make_resumable(int32_t function, const ResumableSetting& setting, std::vector<Question>& questions);

}  // namespace relc::course
