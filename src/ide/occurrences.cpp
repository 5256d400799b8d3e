#include "ide/occurrences.h"

#include <fmt/format.h>
#include <utility>

#include "ide/binders.h"
#include "ide/refactor.h"
#include "ide/refactor_guards.h"
#include "ide/symbol.h"
#include "project/script_files.h"
#include "types/type.h"

namespace tenon::ide {
namespace {

using syntax::Node;
using Syntax = syntax::Kind;

std::filesystem::path folder_to_search(const Search& search, const project::Scope& scope) {
  for (const std::filesystem::path& folder : search.folders) {
    if (project::is_within(scope.path(), project::settled_path(folder))) return folder;
  }
  return scope.project_folder().empty() ? scope.path().parent_path() : scope.project_folder();
}

bool is_shared(const Node& declared) {
  return declared.kind == Syntax::Function || declared.kind == Syntax::TypeAlias || declared.kind == Syntax::Parameter;
}

std::vector<Occurrence> occurrences_of(const Search& search, const project::Scope& scope,
                                       const project::Definition& declared) {
  std::vector<const project::Scope*> files{declared.scope};
  if (is_shared(*declared.node)) {
    if (&scope != declared.scope) files.push_back(&scope);
    for (const project::Scope* file : search.workspace.open_all(folder_to_search(search, scope)).scopes) {
      if (file != &scope && file != declared.scope && file->file().text().contains(declared.node->name))
        files.push_back(file);
    }
  }
  std::vector<Occurrence> found;
  for (const project::Scope* file : files) {
    const check::Notes notes = file == declared.scope ? check::take_notes(*file, search.environment) : check::Notes{};
    syntax::walk(file->tree().root(), [&](const Node& node) {
      if (node.short_name() != declared.node->name || find_declaration(*file, notes, node) != declared) return;
      found.push_back({file, &node, &node == declared.node});
    });
  }
  return found;
}

std::vector<Replacement> rename_through_refactoring(const Search& search, const project::Scope& scope,
                                                    const project::Definition& declared, const std::string& new_name) {
  const CallGraph graph(search.workspace, folder_to_search(search, scope));
  const Changes changes =
      declared.node->kind == Syntax::Function
          ? rename_function(graph, declared, new_name)
          : rename_input(graph, {declared.scope, declared.node->parent}, declared.node->name, new_name);
  std::vector<Replacement> replacements;
  for (const FileChange& change : changes) {
    for (const TextEdit& edit : change.edits)
      replacements.push_back({&search.workspace.open(change.path), edit.span, edit.text});
  }
  return replacements;
}

bool names_a_value(const Node& node) {
  return is_binder(node) || node.kind == Syntax::Name || node.kind == Syntax::Source || node.kind == Syntax::Flow ||
         node.kind == Syntax::Target;
}

/// Refuses wherever the name is in use nearby, which is simpler than proving that neither would hide the other.
void require_free(const project::Scope& file, const Node& declared, const std::string& new_name) {
  require_sound(file);
  bool is_taken = false;
  if (declared.kind == Syntax::TypeAlias) {
    is_taken = static_cast<bool>(file.resolve(Syntax::TypeAlias, new_name).definition);
    for (int kind = 0; kind <= static_cast<int>(Kind::Record); ++kind) is_taken |= kind_name(Kind(kind)) == new_name;
  } else if (declared.kind == Syntax::Param) {
    is_taken = file.declared(Syntax::Param, new_name) != nullptr;
  } else {
    const Node* region = declared.parent;
    while (region->parent && region->parent->parent) region = region->parent;
    syntax::walk(*region, [&](const Node& node) { is_taken |= names_a_value(node) && node.name == new_name; });
  }
  if (is_taken) throw refusal(fmt::format("`{}` is already in use in {}", new_name, file.file().path()));
}

}  // namespace

std::vector<Occurrence> find_occurrences(const Search& search, const project::Scope& scope, uint32_t offset) {
  const project::Definition declared = declaration_at(scope, offset, search.environment);
  return declared ? occurrences_of(search, scope, declared) : std::vector<Occurrence>{};
}

std::vector<Replacement> rename_at(const Search& search, const project::Scope& scope, uint32_t offset,
                                   const std::string& typed_name) {
  const project::Definition declared = declaration_at(scope, offset, search.environment);
  const Syntax kind = declared ? declared.node->kind : Syntax::Error;
  if (kind == Syntax::Error || kind == Syntax::FieldType || kind == Syntax::Member || kind == Syntax::Library) {
    throw refusal("this cannot be renamed",
                  "the names of fields, libraries and built-ins are fixed by what lies outside the script");
  }
  // Editors offer the whole word to edit, with its `$` or prefix.
  const std::string new_name = typed_name.substr(typed_name.find_last_of("$:") + 1);
  require_name(new_name);
  if (new_name == declared.node->name) return {};
  if (kind == Syntax::Function || kind == Syntax::Parameter)
    return rename_through_refactoring(search, scope, declared, new_name);

  std::vector<Replacement> replacements;
  const project::Scope* checked = nullptr;
  for (const auto& [file, node, declares] : occurrences_of(search, scope, declared)) {
    if (std::exchange(checked, file) != file) require_free(*file, *declared.node, new_name);
    const std::string_view old_name = declared.node->name;
    // `{ total }` also names a field, which keeps its name.
    const bool is_short = node->parent->kind == Syntax::Member && node->parent->variant == syntax::Variant::Short;
    replacements.push_back({file,
                            {node->name_span.end - static_cast<uint32_t>(old_name.size()), node->name_span.end},
                            is_short ? fmt::format("{}: {}", old_name, new_name) : new_name});
  }
  return replacements;
}

}  // namespace tenon::ide
