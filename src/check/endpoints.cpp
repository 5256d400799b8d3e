#include "check/endpoints.h"

#include <fmt/ranges.h>

#include "base/suggest.h"
#include "check/coercions.h"
#include "check/declarations.h"
#include "check/declared_types.h"
#include "check/file_endpoints.h"
#include "check/server_endpoints.h"

namespace tenon::check {
namespace {

using EndpointChecker = plan::Endpoint (*)(Frame&, const EndpointUse&);

const std::map<std::string_view, EndpointChecker>& endpoint_checkers() {
  static const auto checkers = [] {
    std::map<std::string_view, EndpointChecker> all;
    for (const ServerEndpoint& endpoint : server_endpoints()) all[endpoint.name] = check_server_endpoint;
    for (const formats::Format* format : formats::all_formats()) all[format->name] = check_file_endpoint;
    return all;
  }();
  return checkers;
}

/// Every row would be a bad record.
void report_missing_fields(const Frame& frame, const Type& rows, const Type& shape, Location rows_at) {
  if (!rows.is(Kind::Record) || !shape.is(Kind::Record) || frame.session.schemas.has_stand_in(rows)) return;
  for (const Field& field : shape.fields()) {
    if (!field.type.required() || rows.find_field(field.name)) continue;
    frame.error(codes::wrong_type, rows_at, fmt::format("the target requires `{}`, which these rows lack", field.name),
                "add the field, or take the `!` off its type");
  }
}

Type fields_among(const Type& all, const Type& wanted) {
  std::vector<Field> fields = all.fields();
  std::erase_if(fields, [&](const Field& field) { return !wanted.find_field(field.name); });
  return Type::record(std::move(fields));
}

functions::Kernel choosing(const Type& all, const Type& chosen, functions::Kernel then) {
  return [all, chosen, then = std::move(then)](functions::Call& call) -> const Column& {
    Column& record = make_record(call.arena, call.rows, chosen.fields().size());
    for (size_t i = 0; i < record.field_count; ++i) {
      record.fields[i] = &call.arguments[0]->field(*all.find_field(chosen.fields()[i].name));
    }
    const Column* const arguments[] = {&record};
    functions::Call inner{call.rows, arguments, call.arena, call.faults, call.now};
    return then ? then(inner) : record;
  };
}

}  // namespace

plan::Endpoint check_endpoint(Frame& frame, const EndpointUse& use) {
  const auto checker = endpoint_checkers().find(use.call.name);
  if (checker != endpoint_checkers().end()) return checker->second(frame, use);
  std::vector<std::string> names;
  for (const auto& [name, known] : endpoint_checkers()) names.emplace_back(name);
  const std::string hint = did_you_mean(use.call.name, names);
  frame.name_error(codes::unknown_endpoint, use.call, fmt::format("there is no endpoint `{}`", use.call.name),
                   hint.empty() ? fmt::format("the endpoints are {}", fmt::join(names, ", ")) : hint);
  return {.row = use.shape ? check_type(frame, *use.shape) : Type()};
}

plan::Target check_target(Frame& frame, const Node& value, const Type& rows, Location rows_at,
                          std::optional<std::string> path) {
  const Node* declared = value.kind == Syntax::Name ? frame.scope.declared(Syntax::Target, value.name) : nullptr;
  if (value.kind == Syntax::Name && !declared) {
    const std::string hint = did_you_mean(value.name, declared_names(frame.scope, Syntax::Target));
    frame.name_error(codes::unknown_name, value, fmt::format("there is no target `{}`", value.name),
                     hint.empty() ? "declare it with `target`, or write an endpoint such as `csv(\"out.csv\")`" : hint);
    return {};
  }
  if (declared) frame.note_declaration(value, *declared);
  const EndpointUse use{declared ? *declared->value() : value,
                        formats::Direction::Write,
                        declared ? declared->type() : nullptr,
                        rows,
                        rows_at,
                        std::move(path)};
  plan::Target target{check_endpoint(frame, use)};
  // Rejects pass no `map`, so it is their target's shape that chooses among their fields.
  const bool chooses = value.parent->kind == Syntax::Rejects && target.endpoint.row.is(Kind::Record);
  const Type given = chooses ? fields_among(rows, target.endpoint.row) : rows;
  if (const auto fit = find_coercion(frame, given, target.endpoint.row, rows_at, "the target")) {
    report_missing_fields(frame, given, target.endpoint.row, rows_at);
    target.fit = chooses ? choosing(rows, given, fit->kernel) : fit->kernel;
  }
  return target;
}

}  // namespace tenon::check
