#include "base/codes.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "functions/reference.h"

namespace tenon::cli {
namespace {

const functions::Builtin& builtin_named(const std::string& name) {
  if (const functions::Builtin* builtin = functions::find_builtin(name)) return *builtin;
  std::vector<std::string> names;
  for (const functions::Builtin& builtin : functions::all_builtins()) names.emplace_back(builtin.name);
  Failure failure(codes::wrong_usage, "there is no built-in function " + quote_value(name));
  failure.hint = did_you_mean(name, names);
  failure.status = ExitStatus::Usage;
  throw failure;
}

ExitStatus describe(const Arguments& arguments) {
  const auto name = arguments.find("NAME");
  print_data(name ? functions::reference_entry(builtin_named(*name)) : functions::reference());
  return ExitStatus::Done;
}

}  // namespace

Command functions_command() {
  return {
      .name = "functions",
      .summary = "Describe the built-in functions",
      .parameters = {{"NAME", Arity::Optional, "One function or operator"}},
      .examples = {"tenon functions pad_left", "tenon functions | less"},
      .run = describe,
  };
}

}  // namespace tenon::cli
