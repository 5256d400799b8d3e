#include <fmt/format.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "ide/adaptor/import.h"

namespace tenon::cli {
namespace {

ExitStatus import_adaptor(const Arguments& arguments) {
  const SourceFile definition = ide::adaptor::read_definition(arguments.get("FILE"));
  const auto [script, diagnostics] = ide::adaptor::import_definition(definition);
  if (has_errors(diagnostics)) {
    print_diagnostics(diagnostics);
    return ExitStatus::Usage;
  }
  for (const Diagnostic& note : diagnostics) {
    print_message(fmt::format("{}: warning[{}]: {}", note.at.to_string(), note.code.id, note.message));
  }
  print_data(script);
  return ExitStatus::Done;
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Print the script for another tool's definition",
      .examples = {"tenon import adaptor AdaptorCompositionDefinition.xml >main.tenon"},
      .subcommands = {{.name = "adaptor",
                       .summary = "Print the script for an adaptor definition of uCosminexus Stream Data Platform",
                       .parameters = {{"FILE", Arity::One, "The definition in XML, or - for standard input"}},
                       .examples = {"tenon import adaptor AdaptorCompositionDefinition.xml >main.tenon"},
                       .run = import_adaptor}},
  };
}

}  // namespace tenon::cli
