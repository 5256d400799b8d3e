#include <fmt/format.h>

#include "base/usage_error.h"
#include "ide/bundle.h"
#include "ide/canvas/functions.h"
#include "ide/refactor.h"
#include "ide/referrers.h"
#include "server/designer.h"

namespace tenon::server {
namespace {

project::Definition definition_of(Designer& designer, const Json& json) {
  const View view = designer.view_of(json);
  const project::Scope& file = designer.file(view.path);
  const Node* node = file.declared(Syntax::Function, view.name);
  if (!node) throw usage_error("there is no function " + quote_value(view.name));
  return {&file, node};
}

Json palette(Designer& designer, const Json& ask) {
  Json entries = Json::array();
  for (const PaletteEntry& entry : list_palette(designer.file(designer.path_of(ask.at("path"))))) {
    Json& json = entries.emplace_back(Json{{"name", entry.name},
                                           {"origin", entry.origin},
                                           {"group", entry.group},
                                           {"signature", entry.signature},
                                           {"comment", entry.comment}});
    if (entry.definition) put(json, "library", entry.definition.scope->prefix());
    put(json, "definition", designer.spell(entry.definition));
  }
  return {{"entries", entries}};
}

/// Gives the name of a function that it made or renamed, or "".
std::string apply_refactoring(Designer& designer, const Json& ask) {
  const std::string action = ask.at("do");
  if (action == "all") {
    for (const Json& each : ask.at("refactorings")) apply_refactoring(designer, each);
    return "";
  }
  const project::Definition function = definition_of(designer, ask.at("function"));
  const ide::CallGraph graph(designer.workspace(), designer.folder().root());
  const auto given = [&](const char* key) { return ask.at(key).get<std::string>(); };
  ide::Changes changes;
  std::string made;
  if (action == "rename") {
    changes = ide::rename_function(graph, function, made = given("name"));
  } else if (action == "delete") {
    changes = ide::delete_function(graph, function);
  } else if (action == "regroup") {
    changes = ide::regroup_function(graph, function, given("group"));
  } else if (action == "move") {
    changes = ide::move_function(graph, function, given("library"));
    made = function.node->name;
  } else if (action == "copy") {
    ide::Copied copied = ide::copy_function(graph, function, text_at(ask, "library"));
    changes = std::move(copied.changes);
    made = copied.full_name.substr(copied.full_name.rfind(':') + 1);
  } else if (action == "addInput") {
    changes = ide::add_input(graph, function, given("input"));
  } else if (action == "removeInput") {
    changes = ide::remove_input(graph, function, given("input"));
  } else if (action == "renameInput") {
    changes = ide::rename_input(graph, function, given("input"), given("name"));
  } else {
    throw usage_error("there is no refactoring " + quote_value(action));
  }
  designer.documents().apply(changes);
  return made;
}

Json refactor(Designer& designer, const Json& ask) {
  designer.documents().look_at_disk();
  std::string made;
  const std::vector<Path> changed =
      designer.documents().change("Change function", [&] { made = apply_refactoring(designer, ask); });
  Json json = spell_changed(designer, changed);
  for (const Path& path : changed) {
    const project::Scope& file = designer.file(path);
    if (const Node* node = file.declared(Syntax::Function, made))
      json["open"] = designer.spell(project::Definition{&file, node});
  }
  return json;
}

/// Projects may each have a function of one name.
bool may_reach(Designer& designer, const ide::Referrer& referrer, const project::Definition& function) {
  const project::Scope& user = designer.workspace().open(referrer.at.file->path());
  if (!designer.folder().holds(user.path())) return false;
  return !function || function.scope->library() ||
         ide::is_same(user.resolve(Syntax::Function, function.node->name).definition, function);
}

Json spell_referrer(Designer& designer, const ide::Referrer& referrer) {
  const std::string path = designer.folder().relative(referrer.at.file->path());
  return {{"project", referrer.project},   {"path", path},
          {"line", referrer.at.line()},    {"flow", referrer.flow},
          {"function", referrer.function}, {"step", referrer.step},
          {"comment", referrer.comment},   {"range", designer.spell_range(designer.path_of(path), referrer.at.span)}};
}

template <bool follows_calls>
Json find_uses(Designer& designer, const Json& ask) {
  designer.documents().look_at_disk();
  const project::Definition function =
      ask.contains("definition") ? definition_of(designer, ask.at("definition")) : project::Definition();
  const std::string name = function ? function.full_name() : ask.at("name").get<std::string>();
  const ide::CallGraph graph(designer.workspace(), designer.folder().root());
  Json all = Json::array();
  if constexpr (follows_calls) {
    for (const ide::Impact& impact : ide::find_impact(graph, name)) {
      if (!may_reach(designer, impact.referrer, function)) continue;
      all.emplace_back(spell_referrer(designer, impact.referrer))
          .update({{"via", impact.via}, {"field", impact.field}, {"decidesRows", impact.decides_rows}});
    }
  } else {
    for (const ide::Referrer& referrer : ide::find_referrers(graph, name)) {
      if (may_reach(designer, referrer, function)) all.push_back(spell_referrer(designer, referrer));
    }
  }
  return {{"referrers", all}};
}

Json export_libraries(Designer& designer, const Json& ask) {
  const ide::Exported exported = ide::export_libraries(designer.workspace(), designer.folder().root(),
                                                       ask.at("prefixes").get<std::vector<std::string>>());
  for (const project::Scope* library : designer.workspace().libraries_at(designer.folder().root()).scopes) {
    if (designer.folder().holds(library->path()) || std::ranges::count(exported.prefixes, library->prefix()) == 0)
      continue;
    throw ide::refusal(fmt::format("the library `{}` is outside the folder that is served", library->prefix()),
                       "export it with `tenon library export`");
  }
  return {{"bundle", exported.bundle}, {"prefixes", exported.prefixes}};
}

Json import_libraries(Designer& designer, const Json& ask) {
  Documents& documents = designer.documents();
  documents.look_at_disk();
  const ide::Imported imported = ide::import_libraries(designer.workspace(), designer.folder().root(),
                                                       text_at(ask, "bundle"), "the bundle", ask.value("force", false));
  return spell_changed(designer, documents.change("Import libraries", [&] { documents.apply(imported.changes); }));
}

}  // namespace

Handlers function_requests() {
  return {{"palette", palette},
          {"refactor", refactor},
          {"referrers", find_uses<false>},
          {"impact", find_uses<true>},
          {"exportLibraries", export_libraries},
          {"importLibraries", import_libraries}};
}

}  // namespace tenon::server
