#include <fmt/format.h>

#include "base/usage_error.h"
#include "cli/data_options.h"
#include "cli/perform.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "formats/xlsx/xlsx.h"
#include "run/conversion.h"

namespace tenon::cli {
namespace {

/// The user wrote no script, so its mistakes are told without it.
plan::Program compile_conversion(const std::string& script, const run::DataFile& target, project::Workspace& workspace,
                                 const run::Session& session) {
  check::Checked checked = run::compile(workspace.set_text("convert.tenon", script), session.environment);
  if (checked.failure) throw Failure(*checked.failure);
  if (checked.program) return std::move(*checked.program);
  Failure failure = usage_error(
      fmt::format("the rows cannot be written as {}: {}", target.format->name, checked.diagnostics.at(0).message));
  failure.hint = "--script prints the mapping, to be changed and run";
  throw failure;
}

void tell_what_is_left_out(const run::DataFile& source, const Arguments& arguments, const run::Session& session) {
  if (const std::string each = source.options.text("each").value_or(""); !each.empty() && !arguments.has("--each")) {
    print_message(fmt::format("taking a row from each {}; --each picks other rows", quote_value(each)));
  }
  if (const std::optional<std::string> sheet = source.options.text("sheet"); sheet && !arguments.has("--sheet")) {
    const auto open = [&] { return session.environment.open(source.path); };
    print_message(fmt::format("taking only the sheet {}; --sheet picks one of {}", quote_value(*sheet),
                              formats::xlsx::list_sheets({source.path}, open)));
  }
}

ExitStatus convert(const Arguments& arguments) {
  run::Session session(check::Purpose::Run);
  apply_options(arguments, session);
  const std::string out = arguments.get("OUT");
  const run::DataFile target{&run::choose_format(out, arguments.find("--to"), "--to"), out};
  const run::DataFile source = infer_input(arguments.get("IN"), arguments, session);
  const std::string script = run::write_conversion(source, target);
  if (arguments.has("--script")) {
    print_data(script);
    return ExitStatus::Done;
  }
  tell_what_is_left_out(source, arguments, session);
  session.environment.inputs["data"] = source.path;
  session.environment.outputs["convert"] = target.path;
  project::Workspace workspace;
  const plan::Program program = compile_conversion(script, target, workspace, session);
  run::Result result = perform(program, {0}, session);
  if (result.failure) result.failure->trace.clear();
  return conclude(program, result);
}

}  // namespace

Command convert_command() {
  std::vector<Parameter> parameters = with_data_parameters({
      {"IN", Arity::One, "The data file; - is standard input"},
      {"OUT", Arity::One, "The file to write; - is standard output"},
      {"--to", Arity::Optional, "The output's format (default: by its extension)", "FORMAT"},
      {"--script", Arity::Flag, "Print the script that does this, and write nothing"},
  });
  return {
      .name = "convert",
      .summary = "Copy a data file into another format",
      .parameters = with_engine_parameters(std::move(parameters)),
      .examples = {"tenon convert orders.xlsx orders.csv", "tenon convert feed.xml - --to jsonl"},
      .run = convert,
  };
}

}  // namespace tenon::cli
