#include "lsp/requests.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ide/completion.h"
#include "ide/hover.h"
#include "ide/occurrences.h"
#include "ide/signature_help.h"
#include "ide/symbol.h"
#include "lsp/places.h"
#include "syntax/formatter.h"

namespace tenon::lsp {
namespace {

Json range_of(const SourceFile& file, Span span) {
  const auto point = [&](uint32_t offset) {
    const Position position = position_of(file, offset);
    return Json{{"line", position.line}, {"character", position.character}};
  };
  return {{"start", point(span.begin)}, {"end", point(span.end)}};
}

std::string uri_for(const Editor& editor, const project::Scope& scope) {
  const auto open = editor.open_files.find(scope.path());
  return open == editor.open_files.end() ? uri_of(scope.path()) : open->second;
}

Json location_of(const Editor& editor, const project::Scope& scope, Span span) {
  return {{"uri", uri_for(editor, scope)}, {"range", range_of(scope.file(), span)}};
}

Json markdown(const std::string& text) { return {{"kind", "markdown"}, {"value", text}}; }

const project::Scope& document(Editor& editor, const Json& params) {
  return editor.workspace.open(path_of(params.at("textDocument").at("uri").get<std::string>()));
}

struct Cursor {
  Cursor(Editor& editor, const Json& params)
      : scope(document(editor, params)),
        offset(offset_of(scope.file(), {params.at("position").at("line"), params.at("position").at("character")})) {}

  const project::Scope& scope;
  uint32_t offset;
};

Json complete(Editor& editor, const Json& params) {
  // The protocol's CompletionItemKind for each Suggestion::Kind.
  static constexpr int kinds[] = {5, 6, 3, 9, 10, 22, 4, 12, 14};
  const auto [scope, offset] = Cursor(editor, params);
  const ide::Completion completion = ide::complete(editor.workspace, scope, offset, editor.session.environment);
  const Json range = range_of(scope.file(), completion.typed);
  Json items = Json::array();
  for (const ide::Suggestion& suggestion : completion.suggestions) {
    Json item = Json::object();
    item["label"] = suggestion.text;
    item["kind"] = kinds[static_cast<size_t>(suggestion.kind)];
    item["sortText"] = fmt::format("{:05}", items.size());
    item["textEdit"]["range"] = range;
    item["textEdit"]["newText"] = suggestion.text;
    if (!suggestion.detail.empty()) item["detail"] = suggestion.detail;
    if (!suggestion.documentation.empty()) item["documentation"] = markdown(suggestion.documentation);
    // So that `Unit finds itself, and so does Unit.
    if (suggestion.text.starts_with('`') && !scope.file().text(completion.typed).starts_with('`')) {
      item["filterText"] = suggestion.text.substr(1);
    }
    items.push_back(std::move(item));
  }
  return items;
}

Json show_signature(Editor& editor, const Json& params) {
  const auto [scope, offset] = Cursor(editor, params);
  const std::optional<ide::SignatureHelp> help = ide::find_signature(editor.workspace, scope, offset);
  if (!help) return nullptr;
  const SourceFile label("", help->callee.signature);
  Json parameters = Json::array();
  size_t start = label.text().find('(');
  for (const ide::Callee::Parameter& parameter : help->callee.parameters) {
    start = label.text().find(parameter.label, start);
    const auto units = [&](size_t at) { return position_of(label, static_cast<uint32_t>(at)).character; };
    parameters.push_back({{"label", {units(start), units(start + parameter.label.size())}},
                          {"documentation", markdown(parameter.documentation)}});
    start += parameter.label.size();
  }
  const Json signature{
      {"label", label.text()}, {"documentation", markdown(help->callee.documentation)}, {"parameters", parameters}};
  return {{"signatures", Json::array({signature})},
          {"activeSignature", 0},
          {"activeParameter", help->active.value_or(parameters.size())}};
}

Json show_hover(Editor& editor, const Json& params) {
  const auto [scope, offset] = Cursor(editor, params);
  const std::optional<ide::Hover> hover = ide::hover(scope, offset, editor.session.environment);
  if (!hover) return nullptr;
  const std::string code = hover->code.empty() ? "" : fmt::format("```tenon\n{}\n```\n", hover->code);
  return {{"contents", markdown(code + hover->documentation)}, {"range", range_of(scope.file(), hover->span)}};
}

Json find_definition(Editor& editor, const Json& params) {
  const auto [scope, offset] = Cursor(editor, params);
  const project::Definition found = ide::declaration_at(scope, offset, editor.session.environment);
  return found ? location_of(editor, *found.scope, found.node->name_span) : Json();
}

/// Files may have changed on disk since the editor last said so, and a rename must miss none.
ide::Search search(Editor& editor) {
  editor.workspace.refresh();
  return {editor.workspace, editor.folders, editor.session.environment};
}

Json find_references(Editor& editor, const Json& params) {
  const ide::Search everywhere = search(editor);
  const auto [scope, offset] = Cursor(editor, params);
  const bool with_declaration = params.contains("context") && params["context"].value("includeDeclaration", false);
  Json locations = Json::array();
  for (const ide::Occurrence& each : ide::find_occurrences(everywhere, scope, offset)) {
    if (with_declaration || !each.declares) locations.push_back(location_of(editor, *each.scope, each.node->name_span));
  }
  return locations;
}

Json rename(Editor& editor, const Json& params) {
  const ide::Search everywhere = search(editor);
  const auto [scope, offset] = Cursor(editor, params);
  Json changes = Json::object();
  for (const ide::Replacement& each : ide::rename_at(everywhere, scope, offset, params.at("newName"))) {
    changes[uri_for(editor, *each.scope)].push_back(
        {{"range", range_of(each.scope->file(), each.span)}, {"newText", each.text}});
  }
  return {{"changes", changes}};
}

Json format_document(Editor& editor, const Json& params) {
  const project::Scope& scope = document(editor, params);
  const std::string& text = scope.file().text();
  const std::string formatted = syntax::format(scope.tree());
  Json edits = Json::array();
  const Span all{0, static_cast<uint32_t>(text.size())};
  if (formatted != text) edits.push_back({{"range", range_of(scope.file(), all)}, {"newText", formatted}});
  return edits;
}

}  // namespace

Handler find_handler(const std::string& method) {
  static const std::map<std::string, Handler> handlers = {
      {"textDocument/completion", complete},        {"textDocument/signatureHelp", show_signature},
      {"textDocument/hover", show_hover},           {"textDocument/definition", find_definition},
      {"textDocument/references", find_references}, {"textDocument/rename", rename},
      {"textDocument/formatting", format_document},
  };
  const auto found = handlers.find(method);
  return found == handlers.end() ? nullptr : found->second;
}

Json capabilities() {
  return Json::parse(R"json({
    "textDocumentSync": {"openClose": true, "change": 1, "save": true},
    "completionProvider": {"triggerCharacters": [".", ":", "$", "@"]},
    "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
    "hoverProvider": true,
    "definitionProvider": true,
    "referencesProvider": true,
    "renameProvider": true,
    "documentFormattingProvider": true
  })json");
}

Json diagnose(Editor& editor, const std::filesystem::path& file) {
  const project::Scope& scope = editor.workspace.open(file);
  Json all = Json::array();
  for (const Diagnostic& each : run::compile(scope, editor.session.environment).diagnostics) {
    // A mistake in another file's function stops this script too, so it is shown at the top.
    const bool is_here = each.at.file == &scope.file();
    const std::string place = is_here || !each.at.file ? "" : each.at.to_string() + ": ";
    all.push_back({{"range", range_of(scope.file(), is_here ? each.at.span : Span{})},
                   {"severity", each.severity == Severity::Error ? 1 : 2},
                   {"code", each.code.id},
                   {"source", "tenon"},
                   {"message", place + each.message + (each.hint.empty() ? "" : "\n" + each.hint)}});
  }
  return all;
}

}  // namespace tenon::lsp
