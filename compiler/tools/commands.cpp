// The list of commands, which CMake gathers from the tools' folders.
#include "compiler/tools/command.h"

namespace relc {

#define RELC_COMMAND(word) Command word##_command();
#include "commands.inc"
#undef RELC_COMMAND

std::vector<Command> all_commands() {
  return {
#define RELC_COMMAND(word) word##_command(),
#include "commands.inc"
#undef RELC_COMMAND
  };
}

}  // namespace relc
