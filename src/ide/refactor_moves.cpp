#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "base/usage_error.h"
#include "ide/editor.h"
#include "ide/refactor.h"
#include "ide/refactor_guards.h"
#include "project/script_files.h"

namespace tenon::ide {
namespace {

namespace fs = std::filesystem;
using project::Definition;
using project::Scope;
using syntax::Kind;
using syntax::Node;

/// The file that is to take a function. One that does not exist yet lives in a workspace of its own.
struct Home {
  const Scope* file;
  project::Workspace* workspace;
  std::unique_ptr<project::Workspace> trial = nullptr;

  std::string full_name(std::string_view name) const {
    return file->library() ? fmt::format("{}::{}", file->prefix(), name) : std::string(name);
  }
};

Home new_home(const CallGraph& graph, const fs::path& path, std::string text) {
  if (std::error_code ignored; fs::exists(path, ignored)) {
    throw refusal(fmt::format("{} is in the way", graph.workspace().display(path)), "give that file another name");
  }
  Home home{nullptr, nullptr, graph.workspace().fork()};
  home.workspace = home.trial.get();
  home.file = &home.trial->set_text(path, std::move(text));
  return home;
}

Home library_home(const CallGraph& graph, const Definition& function, std::string_view prefix) {
  require_name(prefix);
  if (prefix == "user") throw usage_error("the prefix `user` is reserved");
  const Scope* library = function.scope->find_library(prefix);
  if (const auto below = std::ranges::find(graph.files(), prefix, &Scope::prefix);
      !library && below != graph.files().end()) {
    library = *below;
  }
  if (library) return {library, &graph.workspace()};
  return new_home(graph, graph.folder() / "libraries" / fmt::format("{}.tenon", prefix),
                  fmt::format("library {}\n", prefix));
}

/// The one project, or script outside any, that the files belong to.
Home local_home(const CallGraph& graph, const Definition& function, std::span<const Scope* const> files) {
  std::set<std::string> owners;
  const Scope* member = nullptr;
  for (const Scope* file : files) {
    if (file->library()) continue;
    member = file;
    owners.insert(graph.workspace().display(file->project_folder().empty() ? file->path() : file->project_folder()));
  }
  if (owners.size() != 1) {
    throw refusal(owners.empty() ? fmt::format("there is no project here to take `{}`", function.full_name())
                                 : fmt::format("`{}` can be local to only one of: {}", function.full_name(),
                                               fmt::join(owners, ", ")),
                  fmt::format("run `tenon refactor copy {} local` in a project's folder to give it a copy",
                              function.full_name()));
  }
  if (member->project_folder().empty()) return {member, &graph.workspace()};
  const fs::path path = member->project_folder() / "functions.tenon";
  for (const Scope* file : graph.workspace().open_all(path).scopes) {
    if (!file->library()) return {file, &graph.workspace()};
  }
  return new_home(graph, path, "");
}

/// A function's text for another place, and the libraries that it uses.
struct Transplant {
  std::string text;
  std::set<std::string> libraries;
};

Transplant transplant(const Definition& function, const Home& home, std::string_view name) {
  const Scope& from = *function.scope;
  const Scope& to = *home.file;
  Transplant result;
  std::vector<TextEdit> edits{{function.node->name_span, std::string(name)}};
  syntax::walk(*function.node, [&](const Node& node) {
    if (node.kind != Kind::Call && node.kind != Kind::SqlCall && node.kind != Kind::NamedType) return;
    const Definition used = from.resolve(node).definition;
    if (used == function) return edits.push_back({node.name_span, std::string(name)});
    if (&from == &to) return;
    if (!used) {
      const Definition rival = node.prefix().empty() ? to.resolve(node).definition : Definition{};
      if (!rival && (node.name != name || node.kind == Kind::NamedType)) return;
      throw refusal(fmt::format("`{}` uses the built-in `{}`, which would be hidden in {}", function.full_name(),
                                node.name, to.file().path()));
    }
    if (!used.scope->library()) {
      throw refusal(fmt::format("`{}` uses `{}`, which is local to {}", function.full_name(), node.name,
                                used.scope->file().path()),
                    "a library can use only itself and other libraries, so move that first");
    }
    const bool is_neighbour = used.scope->prefix() == to.prefix();
    if (!is_neighbour) result.libraries.emplace(used.scope->prefix());
    edits.push_back(
        {node.name_span, is_neighbour && node.kind != Kind::SqlCall ? std::string(used.node->name) : used.full_name()});
  });
  settle_edits(edits);
  result.text = apply_edits(from.file().text(), span_with_doc(from.tree(), *function.node), edits);
  return result;
}

void settle_in(Editor& editor, const Home& home, const Transplant& function) {
  const Scope& file = *home.file;
  if (!home.trial) {
    require_sound(file);
    for (const std::string& prefix : function.libraries) editor.require(file, prefix);
    return editor.append_declaration(file, function.text);
  }
  const std::string required =
      function.libraries.empty() ? "" : fmt::format(" requires {}", fmt::join(function.libraries, ", "));
  const std::string head = file.library() ? fmt::format("library {}{}\n\n", file.prefix(), required) : "";
  editor.create(file.path(), head + function.text + '\n');
}

}  // namespace

Changes move_function(const CallGraph& graph, const Definition& function, std::string_view destination) {
  const bool to_local = destination == "local";
  if (to_local ? !function.scope->library() : function.scope->library() && destination == function.scope->prefix())
    return {};
  std::vector<const CallSite*> calls = require_all_calls(graph, function);
  std::erase_if(calls, [&](const CallSite* site) { return is_same(site->caller(), function); });
  std::vector<const Scope*> callers;
  std::vector<const CallSite*> needing_prefix;
  for (const CallSite* site : calls) {
    callers.push_back(site->scope);
    if (site->scope->library() || site->node->kind == Kind::SqlCall) needing_prefix.push_back(site);
  }
  if (to_local && !needing_prefix.empty()) {
    throw refusal(
        fmt::format("`{}` is used where no local function can be:{}", function.full_name(), list_calls(needing_prefix)),
        "libraries and `sql` bodies can call only libraries");
  }
  const Home home = to_local ? local_home(graph, function, callers.empty() ? graph.files() : callers)
                             : library_home(graph, function, destination);
  const std::string_view name = function.node->name;
  if (std::string obstacle = obstacle_to_name(*home.workspace, *home.file, name); !obstacle.empty()) {
    throw refusal(std::move(obstacle), fmt::format("rename `{}` first", function.full_name()));
  }
  Editor editor(graph.workspace(), graph.files());
  settle_in(editor, home, transplant(function, home, name));
  editor.remove(*function.scope, *function.node);
  for (const CallSite* site : calls) {
    const bool is_neighbour = site->scope == home.file && site->node->kind == Kind::Call;
    editor.replace(*site->scope, site->node->name_span, is_neighbour ? std::string(name) : home.full_name(name));
    if (to_local) continue;
    editor.require(*site->scope, destination);
    if (const Scope* seen = site->scope->find_library(destination); seen && !seen->is_same_file(*home.file)) {
      throw refusal(fmt::format("for {}, `{}` is another library: {}", site->scope->file().path(), destination,
                                seen->file().path()));
    }
  }
  return editor.finish();
}

Copied copy_function(const CallGraph& graph, const Definition& function, std::string_view destination) {
  const Scope& file = *function.scope;
  require_sound(file);
  const bool stays = destination.empty() || destination == (file.library() ? file.prefix() : "local");
  const Home home = stays                    ? Home{&file, &graph.workspace()}
                    : destination == "local" ? local_home(graph, function, graph.files())
                                             : library_home(graph, function, destination);
  std::string name(function.node->name);
  for (int number = 1; !obstacle_to_name(*home.workspace, *home.file, name).empty(); ++number) {
    name = fmt::format("{}_{}", function.node->name, number);
  }
  const Transplant copy = transplant(function, home, name);
  Editor editor(graph.workspace(), graph.files());
  if (stays) {
    // A comment at the end of the original's line stays with it.
    const Span end = function.node->span;
    const bool ends_line = file.tree().tokens()[file.tree().token_at(end.end)].starts_line;
    editor.insert(file, ends_line ? file.file().line_span(file.file().line_of(end.end)).end : end.end,
                  (copy.text.contains('\n') ? "\n\n" : "\n") + copy.text);
  } else {
    settle_in(editor, home, copy);
  }
  return {editor.finish(), home.full_name(name)};
}

}  // namespace tenon::ide
