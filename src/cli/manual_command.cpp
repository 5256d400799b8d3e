#include <fmt/format.h>

#include "cli/command.h"
#include "cli/terminal.h"

namespace tenon::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char byte : text) escaped += byte == '\\' ? "\\e" : byte == '-' ? "\\-" : std::string(1, byte);
  constexpr std::string_view ellipsis = "…";  // troff reads no UTF-8.
  for (size_t at = 0; (at = escaped.find(ellipsis)) != std::string::npos;) escaped.replace(at, ellipsis.size(), "...");
  return escaped + '\n';
}

std::string describe(const Command& command, const std::string& words) {
  std::string text = ".SS " + roff(words) + roff(command.summary);
  for (const Parameter& parameter : command.parameters) {
    text += ".TP\n.B " + roff(parameter.name + (parameter.value.empty() ? "" : " " + parameter.value));
    text += roff(parameter.description);
  }
  for (const std::string& example : command.examples) text += ".PP\n.EX\n" + roff("$ " + example) + ".EE\n";
  for (const Command& inner : command.subcommands) text += describe(inner, words + " " + inner.name);
  return text;
}

ExitStatus print_manual(const Arguments&) {
  std::string page = R"(.TH TENON 1 "" Tenon "User Commands"
.SH NAME
tenon \- map data from one shape and format to another
.SH SYNOPSIS
.B tenon
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
Tenon runs mappings that are written as small typed text files.
Data goes to standard output, and all else to standard error.
.SH COMMANDS
)";
  for (const Command& command : all_commands()) page += describe(command, "tenon " + command.name);
  print_data(page + R"(.SH ENVIRONMENT
.TP
.B TENON_PATH
Further folders in which to look for libraries.
.TP
.B TMPDIR
Where joins, groups and sorts spill.
.SH EXIT STATUS
0 if done, 1 if the run failed, 2 for wrong usage or a script that does not check, and 3 if a safety limit refused it.
.SH SEE ALSO
The manual, in /usr/share/doc/tenon.
)");
  return ExitStatus::Done;
}

}  // namespace

Command manual_command() {
  return {
      .name = "manual",
      .summary = "Print the man page",
      .examples = {"tenon manual | man -l -"},
      .run = print_manual,
  };
}

}  // namespace tenon::cli
