#include "cli/dispatch.h"

#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/suggest.h"
#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/current_failure.h"
#include "cli/help.h"
#include "cli/script_errors.h"
#include "cli/terminal.h"

namespace tenon::cli {
namespace {

using Words = std::span<const std::string>;

std::string name_of(const Parameter& parameter) { return parameter.name.substr(parameter.name.rfind(',') + 1); }

CLI::Option* declare(CLI::App& parser, const Parameter& parameter) {
  if (parameter.arity == Arity::Flag) return parser.add_flag(parameter.name);
  CLI::Option* option = parser.add_option(parameter.name);
  option->required(parameter.arity == Arity::One || parameter.arity == Arity::OneOrMore);
  if (parameter.arity == Arity::Any || parameter.arity == Arity::OneOrMore) {
    option->take_all();
    if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  }
  return option;
}

Failure unknown(std::string_view what, const std::string& word, const std::vector<std::string>& known,
                const std::string& prefix) {
  const std::string guess = did_you_mean(word, known);
  return usage_error(fmt::format("`{}` has no {} `{}`", prefix, what, word),
                     guess.empty() ? fmt::format("see `{} --help`", prefix) : guess);
}

void refuse_extras(const CLI::App& parser, const Command& command, const std::string& prefix) {
  std::vector<std::string> names;
  for (const Parameter& parameter : command.parameters) names.push_back(name_of(parameter));
  for (const std::string& word : parser.remaining()) {
    if (word == "--") continue;
    if (word.starts_with('-')) throw unknown("option", word.substr(0, word.find('=')), names, prefix);
    throw usage_error(fmt::format("`{}` is one argument too many", word), fmt::format("see `{} --help`", prefix));
  }
}

Arguments parse(const Command& command, Words words, const std::string& prefix) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<CLI::Option*> options;
  for (const Parameter& parameter : command.parameters) options.push_back(declare(parser, parameter));
  try {
    parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what(), fmt::format("see `{} --help`", prefix));
  }
  refuse_extras(parser, command, prefix);
  Arguments arguments;
  for (size_t index = 0; index < options.size(); ++index) {
    if (options[index]->count()) arguments.set(name_of(command.parameters[index]), options[index]->results());
  }
  return arguments;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

ExitStatus enter(const Command& command, Words words, const std::string& prefix) {
  const bool is_group = !command.subcommands.empty();
  if (is_group && words.empty()) {
    print_message(help_text(command, prefix));
    return ExitStatus::Usage;
  }
  const auto options_end = is_group ? words.begin() + 1 : std::ranges::find(words, "--");
  if (std::any_of(words.begin(), options_end, asks_for_help)) {
    print_data(help_text(command, prefix));
    return ExitStatus::Done;
  }
  if (!is_group) return command.run(parse(command, words, prefix));
  std::vector<std::string> names;
  for (const Command& inner : command.subcommands) {
    if (inner.name == words[0]) return enter(inner, words.subspan(1), prefix + ' ' + inner.name);
    names.push_back(inner.name);
  }
  Failure failure = unknown("command", words[0], names, prefix);
  if (words[0].ends_with(".tenon")) failure.hint = fmt::format("did you mean `tenon run {}`?", words[0]);
  throw failure;
}

ExitStatus enter_tenon(std::vector<std::string> words) {
  if (!words.empty() && words[0] == "--version") {
    print_data("tenon " TENON_VERSION "\n");
    return ExitStatus::Done;
  }
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Command tenon{
      .name = "tenon",
      .summary = "Tenon maps data from one shape and format to another.",
      .parameters = {{"--version", Arity::Flag, "Print the version"}},
      .examples = {"tenon infer orders.csv", "tenon preview orders.tenon", "tenon run orders.tenon"},
      .subcommands = all_commands(),
  };
  return enter(tenon, words, tenon.name);
}

}  // namespace

ExitStatus dispatch(Words words) {
  try {
    return enter_tenon({words.begin(), words.end()});
  } catch (const ScriptErrors& errors) {
    return errors.status;
  } catch (...) {
    const Failure failure = current_failure();
    print_failure(failure);
    return failure.status;
  }
}

}  // namespace tenon::cli
