#include <iostream>

#include "cli/command.h"
#include "lsp/server.h"

namespace tenon::cli {

Command lsp_command() {
  return {
      .name = "lsp",
      .summary = "Serve an editor over standard input and output, by the Language Server Protocol",
      .parameters = {{"--stdio", Arity::Flag, "Accepted, since some editors pass it; there is no other transport"}},
      .examples = {"tenon lsp"},
      .run = [](const Arguments&) { return lsp::serve(std::cin, std::cout); },
  };
}

}  // namespace tenon::cli
