// Prints the REPL's own answers.
#pragma once

#include <string_view>

#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"
#include "runtime/console/console.h"

namespace relc::repl {

inline rel::Answer say_ok(std::string_view text = "ok") {
  write_to(stdout, concat(text, '\n'));
  return rel::Answer::Ok;
}

inline rel::Answer say_error(std::string_view message) {
  write_to(stdout, concat("error: ", message, '\n'));
  return rel::Answer::Error;
}

}  // namespace relc::repl
