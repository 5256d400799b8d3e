#include "run/report.h"

#include <fmt/format.h>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sync/describe.h"

namespace tenon::run {
namespace {

using Json = nlohmann::ordered_json;

constexpr int report_version = 1;

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

double to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

void add_error(Json& object, const std::optional<Failure>& error) {
  const Failure shown = error.value_or(Failure({}, ""));
  object["message_category"] = text_or_null(shown.code.category());
  object["message_code"] = text_or_null(shown.code.id);
  object["message_level"] = text_or_null(error ? "error" : "");
  object["error_type"] = text_or_null(shown.code.name);
  object["error_message"] = text_or_null(shown.message);
  object["error_trace"] = text_or_null(shown.trace);
  object["error_file"] = text_or_null(shown.file);
  object["error_line"] = shown.line ? Json(shown.line) : Json();
  object["error_field"] = text_or_null(shown.field);
}

Json describe(const engine::StepOutcome& step) {
  Json object;
  object["name"] = text_or_null(step.name);
  object["kind"] = step.kind;
  object["line"] = step.line;
  object["rows_in"] = step.rows_in;
  object["rows_out"] = step.rows_out;
  object["rejected"] = step.rejected;
  object["misses"] = step.misses ? Json(*step.misses) : Json();
  object["spilled_bytes"] = step.spilled_bytes;
  object["seconds"] = to_microseconds(step.seconds);
  return object;
}

Json describe(const plan::Flow& flow, const engine::FlowOutcome& outcome) {
  Json object;
  object["name"] = flow.name;
  object["read"] = outcome.read;
  object["written"] = outcome.written;
  object["rejected"] = outcome.rejected;
  object["skipped"] = outcome.skipped;
  object["seconds"] = to_microseconds(outcome.seconds);
  object["steps"] = Json::array();
  for (const engine::StepOutcome& step : outcome.steps) object["steps"].push_back(describe(step));
  std::optional<Failure> error = outcome.error;
  if (error && error->trace.empty()) error->trace = plan::trace_of(flow);
  add_error(object, error);
  return object;
}

/// As further members of the printed object, since a tree of a million changes would take gigabytes.
void add_changes(const std::vector<SyncOutcome>& syncs, std::string& object) {
  std::vector<const sync::Changes*> all;
  for (const SyncOutcome& outcome : syncs) {
    for (const auto& changes : outcome.changes) all.push_back(changes.get());
  }
  object.replace(object.rfind('\n'), std::string::npos, ",\n");
  sync::print_json_members(all, true, [&](std::string_view text) { object += text; });
  object += "\n}";
}

}  // namespace

std::string format_report(const plan::Program& program, const Result& result, double seconds) {
  Json report;
  report["version"] = report_version;
  report["succeeded"] = !result.failure;
  report["seconds"] = to_microseconds(seconds);
  add_error(report, result.failure);
  report["flows"] = Json::array();
  for (const engine::FlowOutcome& flow : result.flows)
    report["flows"].push_back(describe(program.flows[flow.flow], flow));
  std::string text = report.dump(2, ' ', false, Json::error_handler_t::replace);
  if (!result.syncs.empty()) add_changes(result.syncs, text);
  return text + '\n';
}

}  // namespace tenon::run
