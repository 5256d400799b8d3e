#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/terminal.h"

namespace tenon::cli {
namespace {

/// What may follow some words: commands, or else options.
struct Choices {
  std::string words;
  std::vector<std::string> next;
  bool are_options;
};

/// The longest words come first, so that the first which fit are the right ones.
void add_choices(const Command& command, const std::string& words, std::vector<Choices>& all) {
  Choices own{words, {"--help"}, command.subcommands.empty()};
  for (const Command& inner : command.subcommands) {
    add_choices(inner, words + inner.name + ' ', all);
    own.next.push_back(inner.name);
  }
  for (const Parameter& parameter : command.parameters) {
    if (parameter.name.starts_with('-')) own.next.push_back(parameter.name.substr(parameter.name.rfind(',') + 1));
  }
  all.push_back(std::move(own));
}

/// Each function gives no choice where a path may stand, and leaves that to the shell.
struct Shell {
  std::string_view start;
  std::string_view choice;
  std::string_view end;
};

const std::map<std::string, Shell> shells = {
    {"bash",
     {"_tenon() {\n  local word=${COMP_WORDS[COMP_CWORD]} choices paths\n  case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" "
      "in\n",
      "    '{}'*) choices='{}' paths={} ;;\n",
      "  esac\n  [[ $paths == true && $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- "
      "\"$word\")\n}\n"
      "complete -o default -F _tenon tenon\n"}},
    {"zsh",
     {"#compdef tenon\nlocal choices paths\ncase \"${words[2,CURRENT-1]} \" in\n",
      "  '{}'*) choices='{}' paths={} ;;\n",
      "esac\nif [[ $paths == true && $PREFIX != -* ]]; then _files; else compadd -- ${=choices}; fi\n"}},
    {"fish",
     {"function __tenon_choices\n  set -l choices\n  set -l paths\n  set -l words (commandline -opc)\n  switch "
      "\"$words[2..-1] \"\n",
      "    case '{}*'\n      set choices {}\n      set paths {}\n",
      "  end\n  if $paths; and not string match -q -- '-*' (commandline -ct)\n    __fish_complete_path (commandline "
      "-ct)\n"
      "  else\n    printf '%s\\n' $choices\n  end\nend\ncomplete -c tenon -f -a '(__tenon_choices)'\n"}},
};

ExitStatus print_completions(const Arguments& arguments) {
  const auto shell = shells.find(arguments.get("SHELL"));
  if (shell == shells.end()) throw usage_error("the shell must be bash, zsh or fish");
  std::vector<Choices> all;
  add_choices({.subcommands = all_commands()}, "", all);
  std::string script(shell->second.start);
  for (const Choices& choices : all) {
    script += fmt::format(fmt::runtime(shell->second.choice), choices.words, fmt::join(choices.next, " "),
                          choices.are_options);
  }
  print_data(script.append(shell->second.end));
  return ExitStatus::Done;
}

}  // namespace

Command completions_command() {
  return {
      .name = "completions",
      .summary = "Print the script that completes commands and options in a shell",
      .parameters = {{"SHELL", Arity::One, "bash, zsh or fish"}},
      .examples = {"source <(tenon completions bash)"},
      .run = print_completions,
  };
}

}  // namespace tenon::cli
