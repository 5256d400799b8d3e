#include <openssl/evp.h>
#include <set>

#include "base/usage_error.h"
#include "ide/canvas/colours.h"
#include "ide/canvas/labels.h"
#include "ide/refactor_guards.h"
#include "run/data_file.h"
#include "server/designer.h"
#include "syntax/parser.h"

namespace tenon::server {
namespace {

namespace fs = std::filesystem;

Json views_of(const Designer& designer, const project::Scope& file) {
  Json views = Json::array();
  for (const Node* node : file.tree().root().children) {
    const bool is_drawn = node->kind == Syntax::Flow || node->kind == Syntax::Sync || node->kind == Syntax::Function;
    if (is_drawn && !node->name.empty())
      views.push_back(designer.spell(View{file.path(), node->kind, std::string(node->name)}));
  }
  return views;
}

Json spell_status(Designer& designer) {
  Documents& documents = designer.documents();
  Json status{{"generation", documents.generation()}, {"dirty", Json::array()}, {"conflicts", Json::array()}};
  for (const auto& [path, document] : documents.all()) {
    if (document.is_dirty()) status["dirty"].push_back(designer.folder().relative(path));
    if (document.has_conflict()) status["conflicts"].push_back(designer.folder().relative(path));
  }
  put(status, "undo", documents.undo_title());
  put(status, "redo", documents.redo_title());
  return status;
}

Json spell_declared(const ShownText& text, const std::vector<const Node*>& nodes) {
  Json all = Json::array();
  for (const Node* node : nodes) {
    Json& json = all.emplace_back(Json{
        {"name", node->name}, {"endpoint", node->value()->name}, {"range", Designer::spell_range(text, node->span)}});
    if (node->kind != Syntax::Connection) put(json, "location", location_of(*node->value()));
  }
  return all;
}

Json spell_document(Designer& designer, const Path& path) {
  const project::Scope& file = designer.file(path);
  const Documents::Document& document = designer.documents().open(path);
  const ShownText& text = designer.shown(path);
  const Node& root = file.tree().root();
  Json json{{"path", designer.folder().relative(path)},
            {"text", text.text()},
            {"revision", document.revision},
            {"dirty", document.is_dirty()},
            {"tokens", spell_tokens(file.tree(), text, {0, UINT32_MAX}, 0)},
            {"views", views_of(designer, file)},
            {"sources", spell_declared(text, root.all(Syntax::Source))},
            {"targets", spell_declared(text, root.all(Syntax::Target))},
            {"connections", spell_declared(text, root.all(Syntax::Connection))}};
  json["problems"] = json["params"] = json["tests"] = Json::array();
  for (const project::Definition& shared : file.visible(Syntax::Connection)) {
    if (shared.scope == &file) continue;
    json["connections"].push_back({{"name", shared.node->name},
                                   {"endpoint", shared.node->value()->name},
                                   {"range", Designer::spell_range(text, {})}});
  }
  if (document.has_conflict()) {
    json["disk"] = document.disk ? Json(ShownText(*syntax::parse(SourceFile("", *document.disk))).text()) : Json();
  }
  for (const Diagnostic& found : designer.diagnostics(path)) json["problems"].push_back(designer.spell(found, &file));
  for (const Node* param : root.all(Syntax::Param)) {
    Json& entry = json["params"].emplace_back(Json{{"name", param->name}, {"type", text.text(param->type()->span)}});
    if (param->value()) entry["default"] = text.text(param->value()->span);
  }
  for (const Node* test : root.all(Syntax::Test)) json["tests"].push_back(test->name);
  if (const Node* library = file.library()) {
    json["library"] = {{"prefix", library->name}, {"requires", Json::array()}, {"comment", file.tree().doc(*library)}};
    for (const Node* required : library->children) json["library"]["requires"].push_back(required->name);
  }
  return json;
}

Json workspace(Designer& designer, const Json&) {
  designer.documents().look_at_disk();
  const Folder& folder = designer.folder();
  std::set<Path> paths;
  for (Path& path : folder.survey().files) paths.insert(std::move(path));
  for (const auto& [path, document] : designer.documents().all()) {
    if (document.is_dirty()) paths.insert(path);
  }
  Json json{{"name", folder.root().filename().string()}, {"sample", designer.is_sample}};
  json["projects"] = json["files"] = Json::array();
  for (const Path& path : paths) {
    if (path.filename() == "tenon.toml") json["projects"].push_back(folder.relative(path.parent_path()));
    Json entry{{"path", folder.relative(path)}, {"kind", path.extension() == ".xsd" ? "schema" : "data"}};
    if (path.extension() == ".tenon") {
      const project::Listing listing = designer.workspace().open_all(path);
      if (listing.scopes.empty()) continue;
      const project::Scope& file = *listing.scopes.front();
      const auto document = designer.documents().all().find(path);
      entry["kind"] = file.library() ? "library" : "script";
      entry["views"] = views_of(designer, file);
      put(entry, "prefix", file.prefix());
      put(entry, "dirty", document != designer.documents().all().end() && document->second.is_dirty());
      if (folder.holds(file.project_folder())) entry["project"] = folder.relative(file.project_folder());
    } else if (path.extension() != ".xsd" && !run::format_by_extension(path)) {
      continue;
    }
    json["files"].push_back(std::move(entry));
  }
  return json;
}

Json status(Designer& designer, const Json&) {
  designer.documents().look_at_disk();
  return spell_status(designer);
}

Json document(Designer& designer, const Json& ask) {
  designer.documents().look_at_disk();
  return spell_document(designer, designer.path_of(ask.at("path")));
}

Json set_text(Designer& designer, const Json& ask) {
  const Path path = designer.path_of(ask.at("path"));
  designer.require_revision(path, ask.at("revision"));
  std::string text = designer.shown(path).retyped(ask.at("text").get_ref<const std::string&>());
  return spell_changed(designer, designer.documents().type(path, std::move(text)), path);
}

Json create(Designer& designer, const Json& ask) {
  Path path = designer.path_of(ask.at("path"));
  const std::string kind = ask.at("kind");
  if (kind == "project") {
    if (!fs::exists(path / "tenon.toml")) designer.folder().store(designer.folder().relative(path / "tenon.toml"), "");
    designer.documents().look_at_disk();
    return spell_changed(designer, {});
  }
  if (path.extension() != ".tenon") path = designer.path_of(designer.folder().relative(path) + ".tenon");
  const std::string prefix = optional_text(ask, "prefix").value_or(path.stem());
  if (kind == "library") ide::require_name(prefix);
  designer.documents().look_at_disk();
  const ide::Changes changes{{path, path, std::nullopt, {{{}, kind == "library" ? "library " + prefix + '\n' : ""}}}};
  Documents& documents = designer.documents();
  return spell_changed(designer,
                       documents.change("Create " + path.filename().string(), [&] { documents.apply(changes); }), path);
}

Json upload(Designer& designer, const Json& ask) {
  const auto& encoded = ask.at("base64").get_ref<const std::string&>();
  std::string bytes(encoded.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size()));
  if (size < 0) throw usage_error("the file did not arrive as Base64");
  bytes.resize(std::max(0, size - encoded.ends_with('=') - encoded.ends_with("==")));
  const Path stored = designer.folder().store(ask.at("path"), bytes);
  designer.documents().look_at_disk();
  return {{"path", designer.folder().relative(stored)}};
}

Json save(Designer& designer, const Json&) { return spell_changed(designer, designer.documents().save()); }
Json undo(Designer& designer, const Json&) { return spell_changed(designer, designer.documents().undo()); }
Json redo(Designer& designer, const Json&) { return spell_changed(designer, designer.documents().redo()); }

Json resolve(Designer& designer, const Json& ask) {
  return spell_changed(designer,
                       designer.documents().resolve(designer.path_of(ask.at("path")), ask.at("keep") == "mine"));
}

}  // namespace

Json spell_tokens(const syntax::Tree& tree, const ShownText& text, Span part, uint32_t origin) {
  std::vector<uint32_t> triples;
  for (const auto& [span, colour] : find_colours(tree)) {
    if (span.begin < part.begin || span.end > part.end) continue;
    triples.insert(triples.end(),
                   {text.to_page(span.begin) - origin, text.to_page(span.end) - origin, uint32_t(colour)});
  }
  return triples;
}

Json spell_changed(Designer& designer, const std::vector<Path>& changed, const Path& named) {
  Json json{{"status", spell_status(designer)}, {"changed", Json::array()}};
  for (const Path& path : changed) json["changed"].push_back(designer.folder().relative(path));
  const Path& shown = named.empty() && !changed.empty() ? changed.front() : named;
  const auto document = designer.documents().all().find(shown);
  if (document != designer.documents().all().end() && document->second.text)
    json["document"] = spell_document(designer, shown);
  return json;
}

Handlers document_requests() {
  return {{"workspace", workspace}, {"status", status}, {"document", document}, {"setText", set_text},
          {"create", create},       {"upload", upload}, {"save", save},         {"resolve", resolve},
          {"undo", undo},           {"redo", redo}};
}

}  // namespace tenon::server
