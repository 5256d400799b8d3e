#include "server/api.h"

#include <fmt/format.h>

#include "base/usage_error.h"
#include "ide/canvas/codes.h"
#include "server/designer.h"

namespace tenon::server {
namespace {

constexpr int deepest_request = 100;
constexpr std::pair<Syntax, std::string_view> view_kinds[] = {
    {Syntax::Flow, "flow"}, {Syntax::Sync, "sync"}, {Syntax::Function, "function"}};

const Handlers& all_handlers() {
  static const Handlers all = [] {
    Handlers merged;
    for (const auto group : {document_requests, canvas_requests, gesture_requests, typing_requests, function_requests,
                             run_requests, sync_requests}) {
      merged.merge(group());
    }
    return merged;
  }();
  return all;
}

std::string print(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json parse(const std::string& body) {
  return Json::parse(body, [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest_request) throw usage_error("this request is nested too deep");
    return true;
  });
}

int status_of(const Failure& failure) {
  if (failure.code == codes::stale_revision || failure.code == codes::changed_on_disk) return 409;
  return failure.status == ExitStatus::Refused ? 403 : failure.status == ExitStatus::Usage ? 400 : 422;
}

}  // namespace

std::string text_at(const Json& object, const char* key) { return optional_text(object, key).value_or(""); }

std::optional<std::string> optional_text(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? std::nullopt : std::optional(found->get<std::string>());
}

std::map<std::string, std::string> texts_at(const Json& object, const char* key) {
  return object.value(key, std::map<std::string, std::string>());
}

void put(Json& object, const char* key, Json value) {
  const bool is_blank =
      value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty() || value == false;
  if (!is_blank) object[key] = std::move(value);
}

View Designer::view_of(const Json& view) const {
  const auto kind = std::ranges::find(view_kinds, text_at(view, "kind"), [](const auto& each) { return each.second; });
  if (kind == std::end(view_kinds)) throw usage_error("a view is of a flow, a sync or a function");
  return {path_of(view.at("path")), kind->first, view.at("name"), text_at(view, "step")};
}

void Designer::require_revision(const Path& path, const Json& revision) {
  if (documents().open(path).revision == revision.get<uint64_t>()) return;
  throw Failure(codes::stale_revision, folder().relative(path) + " has changed meanwhile");
}

Json Designer::spell(const View& view) const {
  const auto kind = std::ranges::find(view_kinds, view.kind, [](const auto& each) { return each.first; });
  Json json{{"path", folder().relative(view.path)}, {"kind", kind->second}, {"name", view.name}};
  put(json, "step", view.step);
  return json;
}

Json Designer::spell(const project::Definition& function) const {
  if (!function || !folder().holds(function.scope->path())) return nullptr;
  return spell(View{function.scope->path(), Syntax::Function, std::string(function.node->name)});
}

Json Designer::spell_range(const ShownText& text, Span span) {
  return {{"from", text.to_page(span.begin)}, {"to", text.to_page(span.end)}};
}

Json Designer::spell(const Diagnostic& diagnostic, const project::Scope* within) {
  Json json{{"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
            {"code", diagnostic.code.id},
            {"message", secrets().hide(diagnostic.message)}};
  put(json, "hint", secrets().hide(diagnostic.hint));
  if (!diagnostic.at.file) return json;
  json["path"] = folder().relative(diagnostic.at.file->path());
  json["line"] = diagnostic.at.line();
  if (within && diagnostic.at.file == &within->file()) json["range"] = spell_range(within->path(), diagnostic.at.span);
  return json;
}

Json Designer::spell(const Failure& failure) const {
  Json json{{"severity", "error"}, {"code", failure.code.id}, {"message", secrets().hide(failure.message)}};
  put(json, "hint", secrets().hide(failure.hint));
  put(json, "field", failure.field);
  put(json, "trace", secrets().hide(failure.trace));
  if (folder().holds(failure.file)) json["path"] = folder().relative(failure.file);
  if (failure.line > 0) json["line"] = failure.line;
  return json;
}

std::string spell_refusal(const Failure& failure) {
  Json error{{"code", failure.code.id}, {"message", failure.message}};
  put(error, "hint", failure.hint);
  put(error, "reason",
      failure.code == codes::stale_revision    ? "stale"
      : failure.code == codes::changed_on_disk ? "conflict"
                                               : "");
  return print({{"error", error}});
}

Api::Api(const Path& folder, bool is_sample) : designer_(std::make_unique<Designer>(folder)) {
  designer_->is_sample = is_sample;
}

Api::~Api() = default;

Reply Api::answer(const std::string& name, const std::string& body) {
  const auto handler = all_handlers().find(name);
  if (handler == all_handlers().end()) return {404, spell_refusal(usage_error("there is no request " + name))};
  try {
    return {200, print(handler->second(*designer_, parse(body)))};
  } catch (Failure& failure) {
    const Secrets& secrets = designer_->secrets();
    if (failure.line > 0) {
      failure.message = fmt::format("{}:{}: {}", Path(failure.file).filename().string(), failure.line, failure.message);
    }
    failure.message = secrets.hide(failure.message);
    failure.hint = secrets.hide(failure.hint);
    return {status_of(failure), spell_refusal(failure)};
  } catch (const Json::exception& error) {
    return {400, spell_refusal(usage_error(fmt::format("this is no `{}` request: {}", name, error.what())))};
  } catch (const std::exception& error) {
    return {500, spell_refusal({codes::refused, error.what()})};
  }
}

std::vector<Path> Api::close() {
  designer_->job.reset();
  return designer_->documents().set_aside();
}

}  // namespace tenon::server
