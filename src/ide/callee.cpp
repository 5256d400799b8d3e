#include "ide/callee.h"

#include <fmt/ranges.h>

#include "check/file_options.h"
#include "check/server_endpoints.h"
#include "check/signature.h"
#include "functions/builtin.h"

namespace tenon::ide {
namespace {

using Syntax = syntax::Kind;

Callee describe_builtin(const functions::Builtin& builtin) {
  Callee callee{functions::signature(builtin), std::string(builtin.description)};
  if (!builtin.examples.empty())
    callee.documentation += fmt::format("\n\n```tenon\n{}\n```", fmt::join(builtin.examples, "\n"));
  size_t start = builtin.name.size() + 1;
  for (const functions::Parameter& parameter : builtin.parameters) {
    const bool is_last = &parameter == &builtin.parameters.back();
    const size_t end = is_last ? callee.signature.rfind(") -> ") : callee.signature.find(", ", start);
    callee.parameters.push_back({.name = std::string(parameter.name),
                                 .label = callee.signature.substr(start, end - start),
                                 .repeats = parameter.repeats});
    start = end + 2;
  }
  return callee;
}

Callee with_options(std::string_view name, Callee callee, std::span<const OptionSpec> options) {
  for (const OptionSpec& option : options) {
    callee.parameters.push_back({.name = std::string(option.name),
                                 .label = fmt::format("{}:", option.name),
                                 .documentation = std::string(option.description),
                                 .by_position = false,
                                 .choices = {option.choices.begin(), option.choices.end()}});
  }
  std::vector<std::string_view> labels;
  for (const Callee::Parameter& parameter : callee.parameters) labels.push_back(parameter.label);
  callee.signature = fmt::format("{}({})", name, fmt::join(labels, ", "));
  return callee;
}

std::optional<Callee> describe_endpoint(const syntax::Node& call) {
  const formats::Format* format = formats::find_format(call.name);
  const auto direction = call.parent->kind == Syntax::Source ? formats::Direction::Read : formats::Direction::Write;
  for (const check::ServerEndpoint& endpoint : check::server_endpoints()) {
    if (endpoint.name != call.name) continue;
    const std::string subject(endpoint.subject);
    return with_options(call.name,
                        {.documentation = std::string(endpoint.description),
                         .parameters = {{"connection", "connection"}, {subject, subject}}},
                        endpoint.options_for(direction));
  }
  if (!format) return std::nullopt;
  const Callee::Parameter path{"path", "path", "Relative to this file; `-` is standard input or output."};
  return with_options(call.name, {.documentation = std::string(format->description), .parameters = {path}},
                      check::options_of(*format, direction));
}

Callee describe_type(const syntax::Node& type) {
  Callee callee;
  if (type.name == "decimal") {
    callee.parameters = {{"digits", "digits", "How many digits in all, up to 38."},
                         {"places", "places", "How many of them follow the decimal mark."}};
  }
  return with_options(type.name, std::move(callee), check::options_of_type(type.kind == Syntax::RecordType));
}

}  // namespace

Callee describe_function(const project::Definition& function) {
  const syntax::Tree& tree = function.scope->tree();
  Callee callee{check::written_signature(function), tree.doc(*function.node)};
  const std::vector<std::string> labels = check::written_parameters(function);
  for (const syntax::Node* parameter : function.node->all(Syntax::Parameter)) {
    callee.parameters.push_back({std::string(parameter->name), labels[callee.parameters.size()], tree.doc(*parameter)});
  }
  return callee;
}

std::optional<Callee> find_callee(const project::Scope& scope, const syntax::Node& call) {
  if (call.kind == Syntax::Endpoint) return describe_endpoint(call);
  if (call.kind == Syntax::NamedType || call.kind == Syntax::RecordType) return describe_type(call);
  if (call.kind != Syntax::Call && call.kind != Syntax::SqlCall) return std::nullopt;
  if (const project::Definition function = scope.resolve(call).definition) return describe_function(function);
  const functions::Builtin* builtin = functions::find_builtin(call.name);
  return builtin ? std::optional(describe_builtin(*builtin)) : std::nullopt;
}

}  // namespace tenon::ide
