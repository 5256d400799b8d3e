#include "cli/command.h"

namespace tenon::cli {

#define COMMAND(name) Command name##_command();
#include "cli/commands.def"
#undef COMMAND

std::vector<Command> all_commands() {
  return {
#define COMMAND(name) name##_command(),
#include "cli/commands.def"
#undef COMMAND
  };
}

}  // namespace tenon::cli
