#include "base/usage_error.h"
#include "ide/canvas/labels.h"
#include "ide/canvas/live.h"

#include "run/tests.h"
#include "server/designer.h"

namespace tenon::server {
namespace {

std::unique_ptr<run::Session> session_for(Designer& designer, const Json& ask) {
  std::unique_ptr<run::Session> session = designer.start_session(check::Purpose::Run);
  for (auto& [name, value] : texts_at(ask, "params")) session->environment.params[name] = value;
  return session;
}

bool is_text_file(const plan::Endpoint& endpoint) { return !endpoint.path.empty() && endpoint.format != "xlsx"; }

Json spell_cell(const Designer& designer, const std::optional<std::string>& cell) {
  return cell ? Json(designer.secrets().hide(*cell)) : Json();
}

Json sample(Designer& designer, const Json& ask) {
  const Path path = designer.path_of(ask.at("path"));
  const Sample found = read_sample(designer.workspace(), designer.file(path), *session_for(designer, ask),
                                   designer.diagnostics(path), ask.at("source"));
  return {{"format", found.format}, {"text", designer.secrets().hide(found.text)}, {"editable", found.is_file}};
}

Json preview(Designer& designer, const Json& ask) {
  const View view = designer.view_of(ask.at("view"));
  const Sheet& sheet = designer.sheet(view);
  const std::unique_ptr<run::Session> session = session_for(designer, ask);
  designer.use_samples(*session, texts_at(ask, "samples"));
  const Live live = ide::canvas::preview(sheet, *session, designer.diagnostics(view.path),
                                         ask.value("record", size_t{0}), texts_at(ask, "inputs"));
  Json json{{"records", live.records}, {"rejected", live.rejected}, {"values", Json::object()}};
  Json& table = json["table"];
  json["fields"] = json["problems"] = table["columns"] = table["rows"] = Json::array();
  table["more"] = live.table.has_more;
  if (live.is_partial) {
    json["problems"].push_back({{"severity", "warning"},
                                {"code", ""},
                                {"message", "this shows only the start of a long source"},
                                {"hint", "a run reads all of it, so its groups, joins and order may differ"}});
  }
  for (const Field& column : live.table.columns) {
    table["columns"].push_back({{"name", column.name}, {"type", type_label(column.type)}});
    json["fields"].push_back(sheet.target().children.empty() ? sheet.target().id
                                                             : child_id(sheet.target().id, column.name));
  }
  for (const run::Preview::Row& row : live.table.rows) {
    Json& cells = table["rows"].emplace_back(Json::array());
    for (const std::optional<std::string>& cell : row) cells.push_back(spell_cell(designer, cell));
  }
  if (live.output) json["output"] = {{"format", live.format}, {"text", designer.secrets().hide(*live.output)}};
  for (const auto& [id, value] : live.values) json["values"][id] = spell_cell(designer, value);
  for (const Failure& failure : live.failures) json["problems"].push_back(designer.spell(failure));
  return json;
}

Json tables(Designer& designer, const Json& ask) {
  const Path path = designer.path_of(ask.at("path"));
  return {{"tables", list_tables(designer.workspace(), designer.file(path), *session_for(designer, ask),
                                 designer.diagnostics(path), ask.at("connection"))}};
}

Json sql(Designer& designer, const Json& ask) {
  const View view = designer.view_of(ask.at("view"));
  const project::Scope& file = designer.file(view.path);
  Json json{{"problems", Json::array()}};
  try {
    json["sql"] = designer.secrets().hide(
        spell_as_sql(file, *designer.start_session(check::Purpose::Check), view.name, ask.at("product")));
  } catch (const Failure& failure) {
    json["problems"].push_back(designer.spell(failure));
  }
  return json;
}

Json test(Designer& designer, const Json& ask) {
  constexpr const char* verdicts[] = {"passed", "failed", "skipped"};
  const Path path = designer.path_of(ask.at("path"));
  const project::Scope& file = designer.file(path);
  Json json{{"results", Json::array()}, {"problems", Json::array()}};
  for (const Diagnostic& found : designer.diagnostics(path)) {
    if (found.severity == Severity::Error) json["problems"].push_back(designer.spell(found, &file));
  }
  if (!json["problems"].empty()) return json;
  for (const run::TestOutcome& outcome : run::run_tests(file, *designer.start_session(check::Purpose::Check))) {
    Json& result = json["results"].emplace_back(Json{{"path", ask.at("path")},
                                                     {"title", outcome.title},
                                                     {"line", outcome.at.line()},
                                                     {"verdict", verdicts[static_cast<int>(outcome.verdict)]},
                                                     {"problems", Json::array()}});
    for (const run::TestOutcome::Problem& problem : outcome.problems) {
      Json& details = result["problems"].emplace_back(designer.spell(problem.diagnostic, &file))["details"] =
          Json::array();
      for (const std::string& detail : problem.details) details.push_back(designer.secrets().hide(detail));
    }
  }
  return json;
}

std::string written_text(const Designer& designer, const std::optional<plan::Target>& target, bool is_growing) {
  std::error_code ignored;
  if (!target || !is_text_file(target->endpoint) || !std::filesystem::is_regular_file(target->endpoint.path, ignored))
    return "";
  try {
    return designer.secrets().hide(excerpt(target->endpoint.path, target->endpoint.options, is_growing));
  } catch (const Failure& failure) {
    return failure.message;
  }
}

Json spell_flow(const Designer& designer, const Job::Progress& progress, const engine::FlowOutcome& outcome) {
  const plan::Flow& flow = designer.job->program().flows[outcome.flow];
  Json json{{"name", flow.name},
            {"read", outcome.read},
            {"written", outcome.written},
            {"rejected", outcome.rejected},
            {"steps", Json::array()}};
  for (const engine::StepOutcome& step : outcome.steps) {
    json["steps"].push_back(
        {{"name", step.name.empty() ? step.kind : step.name}, {"line", step.line}, {"rows", step.rows_out}});
  }
  if (flow.into) {
    const plan::Endpoint& target = flow.into->endpoint;
    json["target"] = target.path.empty()                    ? target.subject
                     : designer.folder().holds(target.path) ? designer.folder().relative(target.path)
                                                            : "standard output";
  }
  if (progress.result.failure) return json;
  const bool is_growing = progress.is_running || progress.is_cancelled;
  if (outcome.written > 0) put(json, "output", written_text(designer, flow.into, is_growing));
  if (outcome.rejected > 0) put(json, "rejects", written_text(designer, flow.rejects, is_growing));
  return json;
}

Json run_status(Designer& designer, const Json&) {
  if (!designer.job) throw usage_error("nothing has been run yet");
  const Job::Progress progress = designer.job->progress();
  const std::optional<Failure>& failure = progress.result.failure;
  Json json{{"state", progress.is_running     ? "running"
                      : !failure              ? "done"
                      : progress.is_cancelled ? "cancelled"
                                              : "failed"},
            {"seconds", progress.seconds},
            {"bytesRead", progress.bytes_read}};
  json["flows"] = json["problems"] = Json::array();
  if (progress.bytes_total) json["bytesTotal"] = *progress.bytes_total;
  for (const engine::FlowOutcome& flow : progress.result.flows)
    json["flows"].push_back(spell_flow(designer, progress, flow));
  if (failure && !progress.is_cancelled) json["problems"].push_back(designer.spell(*failure));
  for (const std::string& warning : progress.warnings) {
    json["problems"].push_back({{"severity", "warning"}, {"code", ""}, {"message", designer.secrets().hide(warning)}});
  }
  return json;
}

Json start_run(Designer& designer, const Json& ask) {
  if (designer.job && designer.job->progress().is_running)
    throw ide::refusal("another run is going on", "cancel it first");
  const Path path = designer.path_of(ask.at("path"));
  designer.documents().save();
  designer.file(path);
  std::vector<std::string> flows;
  if (const std::optional<std::string> flow = optional_text(ask, "flow")) flows.push_back(*flow);
  designer.job = std::make_unique<Job>(path, std::move(flows), session_for(designer, ask), designer.scratch());
  return run_status(designer, ask);
}

Json cancel(Designer& designer, const Json& ask) {
  if (designer.job) designer.job->cancel();
  return run_status(designer, ask);
}

}  // namespace

Handlers run_requests() {
  return {{"sample", sample}, {"preview", preview},      {"test", test},    {"tables", tables}, {"sql", sql},
          {"run", start_run}, {"runStatus", run_status}, {"cancel", cancel}};
}

}  // namespace tenon::server
