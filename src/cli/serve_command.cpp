#include <cstdio>

#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "server/server.h"

namespace tenon::cli {
namespace {

constexpr int64_t highest_port = 65535;

ExitStatus serve_designer(const Arguments& arguments) {
  const server::Settings settings{
      .folder = arguments.find("DIR"),
      .port = static_cast<int>(arguments.number("--port", 0, highest_port).value_or(0)),
      .on_listening =
          [](const std::string& address) {
            print_data(address + '\n');
            std::fflush(stdout);
          },
      .say = [](const std::string& message) { print_message(message); },
  };
  server::serve(settings, catch_signals());
  return ExitStatus::Done;
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Open the designer, a visual mapper in the browser",
      .parameters =
          {
              {"DIR", Arity::Optional, "The folder of scripts and data (default: a sample workspace to explore)"},
              {"--port", Arity::Optional, "The port on 127.0.0.1 (default: any that is free)", "N"},
          },
      .examples = {"tenon serve", "tenon serve mappings --port 8080"},
      .run = serve_designer,
  };
}

}  // namespace tenon::cli
