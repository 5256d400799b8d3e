#include "cli/data_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/usage_error.h"

namespace tenon::cli {
namespace {

/// Each stands for the source's option of the same name.
std::vector<Parameter> source_options() {
  return {
      {"--encoding", Arity::Optional, "The input's encoding, if it is not UTF-8", "NAME"},
      {"--each", Arity::Optional, "The path to the rows in JSON or XML (default: the repeated element)", "PATH"},
      {"--sheet", Arity::Optional, "The sheet of a workbook", "NAME"},
      {"--separator", Arity::Optional, "The separator in CSV", "CHARACTER"},
      {"--max-record", Arity::Optional, "The size of the largest record (default: 64MB)", "SIZE"},
  };
}

std::string option_name(const std::string& parameter) {
  std::string name = parameter.substr(2);
  std::ranges::replace(name, '-', '_');
  return name;
}

void set_option(run::DataFile& file, const std::string& parameter, const std::string& value) {
  const std::string name = option_name(parameter);
  if (std::ranges::count(file.format->options, name, &OptionSpec::name) == 0 &&
      std::ranges::count(formats::file_options(), name, &OptionSpec::name) == 0) {
    throw usage_error(fmt::format("{} does not apply to {}", parameter, file.format->name));
  }
  if (name != "max_record") return file.options.set(name, value);
  const std::optional<int64_t> size = parse_size(value);
  if (!size) throw usage_error(fmt::format("{} takes a size such as 256MB, not {}", parameter, quote_value(value)));
  file.options.set(name, *size);
}

run::DataFile describe_input(const std::string& path, const Arguments& arguments) {
  run::DataFile file{&run::choose_format(path, arguments.find("--from"), "--from"), path};
  for (const Parameter& option : source_options()) {
    if (const std::optional<std::string> value = arguments.find(option.name)) set_option(file, option.name, *value);
  }
  if (arguments.has("--no-header")) {
    if (std::ranges::count(file.format->options, "header", &OptionSpec::name) == 0) {
      throw usage_error(fmt::format("--no-header does not apply to {}", file.format->name));
    }
    file.options.set("header", false);
  }
  if (!file.format->validate) return file;
  for (const OptionProblem& problem : file.format->validate({path, file.options}, formats::Direction::Read)) {
    if (file.options.has(problem.option)) throw usage_error(problem.message);
  }
  return file;
}

/// A hint names options as a script writes them: `encoding: "CP932"` becomes `--encoding "CP932"`.
void spell_as_parameters(std::string& hint) {
  for (const Parameter& parameter : source_options()) {
    const std::string option = "`" + option_name(parameter.name) + ":";
    for (size_t at = 0; (at = hint.find(option)) != std::string::npos;)
      hint.replace(at, option.size(), "`" + parameter.name);
  }
}

}  // namespace

std::vector<Parameter> with_data_parameters(std::vector<Parameter> parameters) {
  parameters.push_back({"--from", Arity::Optional, "The input's format (default: by its extension)", "FORMAT"});
  std::ranges::move(source_options(), std::back_inserter(parameters));
  parameters.push_back({"--no-header", Arity::Flag, "The first row of CSV or a workbook is data"});
  return parameters;
}

run::DataFile infer_input(const std::string& path, const Arguments& arguments, run::Session& session) {
  run::DataFile file = describe_input(path, arguments);
  try {
    run::infer_shape(file, session);
  } catch (Failure& failure) {
    spell_as_parameters(failure.hint);
    throw;
  }
  return file;
}

}  // namespace tenon::cli
