#include "cli/help.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>
#include <vector>

namespace tenon::cli {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

bool is_option(const Parameter& parameter) { return parameter.name.starts_with('-'); }

std::string spelling(const Parameter& parameter) {
  std::string text = parameter.name;
  if (const size_t comma = text.find(','); comma != std::string::npos) text.insert(comma + 1, " ");
  if (is_option(parameter) && parameter.arity != Arity::Flag) {
    text += ' ' + (parameter.value.empty() ? "VALUE" : parameter.value);
  }
  return text;
}

std::string synopsis(const Command& command) {
  if (!command.subcommands.empty()) return " COMMAND ...";
  std::string text;
  for (const Parameter& parameter : command.parameters) {
    const bool required = parameter.arity == Arity::One || parameter.arity == Arity::OneOrMore;
    const bool repeats = parameter.arity == Arity::Any || parameter.arity == Arity::OneOrMore;
    if (is_option(parameter) && !required) continue;
    const std::string word = spelling(parameter) + (repeats ? "..." : "");
    text += required ? " " + word : " [" + word + "]";
  }
  return std::ranges::any_of(command.parameters, is_option) ? text + " [OPTIONS]" : text;
}

std::string section(std::string_view title, const Rows& rows) {
  if (rows.empty()) return {};
  size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  std::string text = fmt::format("\n{}:\n", title);
  for (const auto& [name, description] : rows) text += fmt::format("  {:{}}  {}\n", name, width, description);
  return text;
}

}  // namespace

std::string help_text(const Command& command, std::string_view words) {
  Rows commands, positions, options;
  for (const Command& inner : command.subcommands) commands.emplace_back(inner.name, inner.summary);
  for (const Parameter& parameter : command.parameters) {
    (is_option(parameter) ? options : positions).emplace_back(spelling(parameter), parameter.description);
  }
  std::string text = fmt::format("{}\n\nUsage: {}{}\n", command.summary, words, synopsis(command));
  text += section("Commands", commands) + section("Arguments", positions) + section("Options", options);
  if (!command.examples.empty()) text += fmt::format("\nExamples:\n  {}\n", fmt::join(command.examples, "\n  "));
  if (!commands.empty()) text += fmt::format("\n`{} COMMAND --help` describes one command.\n", words);
  return text;
}

}  // namespace tenon::cli
