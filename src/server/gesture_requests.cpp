#include "base/usage_error.h"
#include "ide/canvas/endpoints.h"
#include "ide/canvas/functions.h"
#include "ide/canvas/linking.h"
#include "ide/canvas/live.h"
#include "ide/canvas/rules.h"
#include "ide/canvas/selection.h"
#include "ide/canvas/shapes.h"
#include "ide/canvas/steps.h"
#include "ide/refactor.h"
#include "server/designer.h"

namespace tenon::server {
namespace {

using Texts = std::vector<std::string>;

/// One gesture, with ways to read its parts.
struct Gesture {
  Designer& designer;
  const Json& json;
  Path path;
  std::optional<View> view;

  std::string operator[](const char* key) const { return json.at(key); }
  std::string text(const char* key) const { return text_at(json, key); }
  std::optional<std::string> change(const char* key) const { return optional_text(json, key); }
  Texts texts(const char* key) const { return json.at(key); }
  std::optional<Texts> changed_texts(const char* key) const {
    return json.contains(key) ? std::optional(texts(key)) : std::nullopt;
  }
  std::optional<size_t> index() const {
    return json.contains("index") ? std::optional(json.at("index").get<size_t>()) : std::nullopt;
  }
  std::string expression() const {
    return json.value("quote", false) ? syntax::spell_string((*this)["text"]) : (*this)["text"];
  }
  Endpoint endpoint(const char* key) const {
    const Json& given = json.at(key);
    const auto path_at = [&](const char* name) {
      return given.contains(name) ? designer.path_of(given.at(name)) : Path();
    };
    return {path_at("file"),         path_at("like"),       text_at(given, "each"), text_at(given, "connection"),
            text_at(given, "table"), text_at(given, "name")};
  }

  project::Workspace& workspace() const { return designer.workspace(); }
  run::Session& session() const { return designer.checking(); }
  const project::Scope& file() const { return designer.file(path); }
  Sheet& sheet() const {
    if (!view) throw usage_error("this gesture needs a view");
    return designer.sheet(*view);
  }
};

Link link_of(const Json& json) { return {json.at("from"), json.at("to"), text_at(json, "convert")}; }

Condition condition_of(const Json& json) {
  if (json.is_null() || json.contains("text")) return {.text = json.is_null() ? "" : text_at(json, "text")};
  Condition group{json.contains("all") ? Condition::Form::All : Condition::Form::Any};
  for (const Json& part : json.at(json.contains("all") ? "all" : "any")) group.parts.push_back(condition_of(part));
  return group;
}

Action action_of(const Json& json) {
  const auto value_at = [&](const char* key) -> ActionValue {
    const Json value = json.value(key, Json());
    if (value.is_object()) return {value.at("kind"), value.at("text")};
    return {value.is_null() ? "" : "clear"};
  };
  return {json.at("kind"),
          text_at(json, json.contains("name") ? "name" : "attribute"),
          json.contains("value") ? value_at("value") : ActionValue{"expression", text_at(json, "text")},
          text_at(json, "guard"),
          text_at(json, "when"),
          value_at("alternate")};
}

RuleChange rule_of(const Gesture& g) {
  RuleChange change{g.change("title"), g.changed_texts("events")};
  if (g.json.contains("condition")) change.condition = condition_of(g.json.at("condition"));
  return change;
}

Outcome new_flow(const Gesture& g) {
  NewFlow flow{g["name"], g.endpoint("source"), {}, g.text("key"), g.text("value")};
  if (g.json.contains("target")) flow.target = g.endpoint("target");
  if (g["do"] == "addSync" && (flow.key.empty() || !flow.target)) throw usage_error("a sync needs a target and a key");
  return add_flow(g.workspace(), g.session(), g.file(), flow);
}

Outcome new_connection(const Gesture& g) {
  const std::string address = g["product"] == "sqlite" ? g.designer.path_of(g.json.at("file")).string() : g["variable"];
  return add_connection(g.workspace(), g.file(), g["name"], g["product"], address);
}

Outcome library_head(const Gesture& g) {
  if (const std::optional<std::string> prefix = g.change("prefix")) {
    g.designer.documents().apply(rename_library(g.workspace(), g.designer.folder().root(), g.file(), *prefix));
  }
  return set_library_head(g.workspace(), g.file(), g.changed_texts("requires"), g.change("comment"));
}

Outcome link_all(const Gesture& g) {
  std::vector<Link> links;
  for (const Json& each : g.json.at("links")) links.push_back(link_of(each));
  return link(g.sheet(), links);
}

Outcome extract(const Gesture& g) {
  Outcome outcome = extract_function(g.sheet(), g.texts("ids"), g["name"], g.text("group"));
  const std::string library = g.text("library");
  if (library.empty() || library == "local" || library == g.file().prefix()) return outcome;
  g.designer.documents().apply(outcome.changes);
  const ide::CallGraph graph(g.workspace(), g.designer.folder().root());
  outcome.changes = ide::move_function(graph, {&g.file(), g.file().declared(Syntax::Function, g["name"])}, library);
  return outcome;
}

Outcome move(const Gesture& g) {
  const int by = g.json.at("by");
  Outcome outcome{.select = {g["id"]}};
  for (int moved = 0; moved < std::min(std::abs(by), 1000); ++moved) {
    g.designer.documents().apply(outcome.changes);
    outcome = move_part(g.sheet(), Id(outcome.select.front()), by < 0);
  }
  return outcome;
}

Outcome new_test(const Gesture& g) {
  const std::unique_ptr<run::Session> session = g.designer.start_session(check::Purpose::Run);
  for (auto& [name, value] : texts_at(g.json, "params")) session->environment.params[name] = value;
  g.designer.use_samples(*session, texts_at(g.json, "samples"));
  return save_test(g.sheet(), *session, g.designer.diagnostics(g.path), g["title"]);
}

struct Meaning {
  std::string_view title;
  Outcome (*work_out)(const Gesture&);
};

const std::map<std::string, Meaning>& meanings() {
  using G = const Gesture&;
  static const std::map<std::string, Meaning> all = {
      {"addFlow", {"Add flow", new_flow}},
      {"addSync", {"Add sync", new_flow}},
      {"addSource",
       {"Add source",
        [](G g) { return add_source(g.workspace(), g.session(), g.file(), g.endpoint("source"), g.text("name")); }}},
      {"addConnection", {"Add connection", new_connection}},
      {"addFunction",
       {"Add function", [](G g) { return add_function(g.workspace(), g.file(), g["signature"], g.text("group")); }}},
      {"setLibrary", {"Change library", library_head}},
      {"link", {"Link", [](G g) { return link(g.sheet(), std::array{link_of(g.json)}); }}},
      {"linkAll", {"Link fields", link_all}},
      {"addBox", {"Add box", [](G g) { return add_box(g.sheet(), g["function"], g.text("from"), g.text("to")); }}},
      {"addExpression", {"Add box", [](G g) { return add_expression(g.sheet(), g.expression(), g.text("to")); }}},
      {"paste", {"Paste", [](G g) { return add_expression(g.sheet(), g["text"], g.text("to")); }}},
      {"setExpression", {"Edit expression", [](G g) { return set_expression(g.sheet(), g["id"], g.expression()); }}},
      {"delete", {"Delete", [](G g) { return delete_parts(g.sheet(), g.texts("ids")); }}},
      {"setComment", {"Edit comment", [](G g) { return set_comment(g.sheet(), g.text("id"), g["comment"]); }}},
      {"extractFunction", {"Make function", extract}},
      {"addField", {"Add field", [](G g) { return add_field(g.sheet(), g["parent"], g["name"], g.text("type")); }}},
      {"renameField", {"Rename field", [](G g) { return rename_field(g.sheet(), g["id"], g["name"]); }}},
      {"setFieldType", {"Change type", [](G g) { return set_field_type(g.sheet(), g["id"], g["type"]); }}},
      {"removeField", {"Remove field", [](G g) { return remove_field(g.sheet(), g["id"]); }}},
      {"addStep",
       {"Add step",
        [](G g) { return add_step(g.sheet(), g["kind"], g.text("text"), g.text("after"), g.text("loop")); }}},
      {"setStep", {"Edit step", [](G g) { return set_step(g.sheet(), g["id"], g["text"]); }}},
      {"labelStep", {"Name step", [](G g) { return label_step(g.sheet(), g["id"], g["label"]); }}},
      {"move", {"Move", move}},
      {"addInput",
       {"Add input", [](G g) { return add_input(g.sheet(), g.session(), g.endpoint("source"), g["how"]); }}},
      {"moveUnionInput",
       {"Move input",
        [](G g) { return move_union_input(g.sheet(), g["id"], g.json.at("index"), g.json.at("by") < 0 ? -1 : 1); }}},
      {"removeUnionInput",
       {"Remove input", [](G g) { return move_union_input(g.sheet(), g["id"], g.json.at("index"), 0); }}},
      {"setJoin", {"Change join", [](G g) { return set_join(g.sheet(), g["id"], g["join"]); }}},
      {"setDescending",
       {"Change order", [](G g) { return set_descending(g.sheet(), g["id"], g.json.at("descending")); }}},
      {"setTarget", {"Choose target", [](G g) { return set_target(g.sheet(), g.session(), g.endpoint("target")); }}},
      {"renameView", {"Rename", [](G g) { return rename_view(g.sheet(), g["name"]); }}},
      {"deleteView", {"Delete", [](G g) { return delete_view(g.sheet()); }}},
      {"saveTest", {"Save test", new_test}},
      {"setInput",
       {"Edit input",
        [](G g) {
          return set_input(g.sheet(), g["name"], g.change("type"), g.change("default"), g.change("comment"));
        }}},
      {"setResultType", {"Change type", [](G g) { return set_result_type(g.sheet(), g["type"]); }}},
      {"setSql",
       {"Edit SQL",
        [](G g) { return set_sql(g.sheet(), g.index(), g.texts("products"), g["text"], g.change("title")); }}},
      {"removeSql", {"Remove SQL", [](G g) { return remove_sql(g.sheet(), g.json.at("index")); }}},
      {"setLua", {"Edit Lua", [](G g) { return set_lua(g.sheet(), g["text"]); }}},
      {"setExample", {"Edit example", [](G g) { return set_example(g.sheet(), g.index(), g["text"]); }}},
      {"addRule", {"Add rule", [](G g) { return add_rule(g.sheet(), rule_of(g)); }}},
      {"setRule", {"Edit rule", [](G g) { return set_rule(g.sheet(), g["id"], rule_of(g)); }}},
      {"addAction",
       {"Add action", [](G g) { return add_action(g.sheet(), g["rule"], action_of(g.json.at("action"))); }}},
      {"setAction",
       {"Edit action", [](G g) { return set_action(g.sheet(), g["id"], action_of(g.json.at("action"))); }}},
  };
  return all;
}

Json gesture(Designer& designer, const Json& ask) {
  Gesture g{designer, ask.at("gesture"), designer.path_of(ask.at("path"))};
  if (ask.contains("view")) g.view = designer.view_of(ask.at("view"));
  if (g.view && g.view->path != g.path) throw usage_error("the view is of another file");
  const auto meaning = meanings().find(g["do"]);
  if (meaning == meanings().end()) throw usage_error("there is no gesture " + quote_value(g["do"]));
  designer.require_revision(g.path, ask.at("revision"));
  Outcome outcome;
  const std::vector<Path> changed = designer.documents().change(std::string(meaning->second.title), [&] {
    outcome = meaning->second.work_out(g);
    designer.documents().apply(outcome.changes);
  });
  Json json = spell_changed(designer, changed, g.path);
  if (g.view && g.file().declared(g.view->kind, g.view->name)) json["canvas"] = spell_canvas(designer, *g.view);
  if (outcome.open) json["open"] = designer.spell(*outcome.open);
  put(json, "select", outcome.select);
  for (const Outcome::Offer& offer : outcome.offers)
    json["offers"].push_back({{"convert", offer.convert}, {"label", offer.label}});
  return json;
}

}  // namespace

Handlers gesture_requests() { return {{"gesture", gesture}}; }

}  // namespace tenon::server
