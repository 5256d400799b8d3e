#include "project/scope.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/suggest.h"
#include "project/codes.h"
#include "project/surroundings.h"
#include "project/workspace.h"

namespace tenon::project {
namespace {

using syntax::Kind;
using syntax::Node;

std::pair<std::string_view, Kind> sort_key(const Node* node) { return {node->name, node->kind}; }

std::string_view noun(Kind kind) {
  return kind == Kind::Function ? "function" : kind == Kind::TypeAlias ? "type" : "connection";
}

std::string place_of(const Definition& definition) {
  return definition.scope->tree().name_location(*definition.node).to_string();
}

std::vector<Definition> namesakes(const Project& project, Kind kind, std::string_view name) {
  std::vector<Definition> found;
  if (const auto entry = project.by_name.find(name); entry != project.by_name.end()) {
    std::ranges::copy_if(entry->second, std::back_inserter(found),
                         [&](const Definition& each) { return each.node->kind == kind; });
  }
  return found;
}

Diagnostic defined_twice(const Definition& first, const Definition& second, Location at) {
  return {codes::defined_twice, at,
          fmt::format("the {} `{}` is defined twice: at {} and at {}", noun(first.node->kind), first.node->name,
                      place_of(first), place_of(second)),
          first.scope == second.scope ? "rename one of them"
                                      : "the scripts of a project share their functions, types and connections"};
}

Diagnostic prefix_taken(const Scope& first, const Scope& second, Location at) {
  return {codes::prefix_taken, at,
          fmt::format("two libraries have the prefix `{}`: {} and {}", first.prefix(), first.file().path(),
                      second.file().path()),
          "give one of them another prefix"};
}

/// A syntax error in a file's own definition is among that file's diagnostics already.
Resolution of_another_file(const Definition& definition, Location at) {
  if (!definition.node->damaged) return {definition};
  return {definition,
          Diagnostic{codes::damaged_definition, at,
                     fmt::format("`{}` has a syntax error, at {}", definition.full_name(), place_of(definition)),
                     fmt::format("`tenon check {}` shows it", definition.scope->file().path())}};
}

}  // namespace

std::string Definition::full_name() const {
  return scope->library() ? fmt::format("{}::{}", scope->prefix(), node->name) : std::string(node->name);
}

Scope::Scope(Workspace& workspace, std::filesystem::path path, std::unique_ptr<syntax::Tree> tree)
    : workspace_(workspace),
      path_(std::move(path)),
      tree_(std::move(tree)),
      library_(tree_->root().child(Kind::Library)),
      by_name_(tree_->root().children.begin(), tree_->root().children.end()) {
  std::ranges::stable_sort(by_name_, {}, sort_key);
}

const Surroundings& Scope::surroundings() const {
  if (generation_ != workspace_.generation()) {
    surroundings_ = &workspace_.surroundings(path_.parent_path());
    generation_ = workspace_.generation();
  }
  return *surroundings_;
}

const std::filesystem::path& Scope::project_folder() const { return surroundings().project->folder; }
std::span<const Scope* const> Scope::libraries() const { return surroundings().libraries; }
std::span<const Failure> Scope::unreadable() const { return surroundings().unreadable; }

bool Scope::is_same_file(const Scope& other) const {
  std::error_code ignored;
  return this == &other ||
         (file().text() == other.file().text() && std::filesystem::equivalent(path_, other.path_, ignored));
}

const Node* Scope::declared(Kind kind, std::string_view name) const {
  const auto found = std::ranges::lower_bound(by_name_, std::pair(name, kind), {}, sort_key);
  return found != by_name_.end() && sort_key(*found) == std::pair(name, kind) ? *found : nullptr;
}

const Scope* Scope::find_library(std::string_view prefix) const {
  if (library_ && prefix == this->prefix()) return this;
  const auto found = surroundings().by_prefix.find(prefix);
  return found == surroundings().by_prefix.end() ? nullptr : found->second.front();
}

bool Scope::may_use(std::string_view prefix) const {
  return !library_ || prefix == this->prefix() || std::ranges::count(library_->children, prefix, &Node::name) > 0;
}

Resolution Scope::resolve(const Node& use) const {
  const Kind kind = use.kind == Kind::NamedType ? Kind::TypeAlias
                    : use.kind == Kind::Name    ? Kind::Connection
                                                : Kind::Function;
  return resolve(kind, use.name, use.name_span);
}

Resolution Scope::resolve(Kind kind, std::string_view name, Span at) const {
  const size_t colons = name.find("::");
  if (colons == std::string_view::npos) return resolve_plain(kind, name, at);
  return resolve_prefixed(kind, name.substr(0, colons), name.substr(colons + 2), at);
}

Resolution Scope::resolve_plain(Kind kind, std::string_view name, Span at) const {
  if (const Node* own = declared(kind, name)) return {{this, own}};
  if (library_) return {};
  const std::vector<Definition> found = namesakes(*surroundings().project, kind, name);
  if (found.empty()) return {};
  if (found.size() > 1) return {found[0], defined_twice(found[0], found[1], {&file(), at})};
  return of_another_file(found[0], {&file(), at});
}

Resolution Scope::resolve_prefixed(Kind kind, std::string_view prefix, std::string_view name, Span at) const {
  const Location place{&file(), at};
  const Scope* library = find_library(prefix);
  if (!library) return {{}, missing_library(prefix, at)};
  const Node* node = library->declared(kind, name);
  const Definition definition = node ? Definition{library, node} : Definition{};
  if (library != this) {
    const std::vector<const Scope*>& rivals = surroundings().by_prefix.at(prefix);
    if (rivals.size() > 1) return {definition, prefix_taken(*rivals[0], *rivals[1], place)};
  }
  if (!node) {
    std::vector<std::string> names;
    for (const Node* each : library->tree().root().all(kind)) names.emplace_back(each->name);
    std::string hint = did_you_mean(name, names);
    if (hint.empty() && library->tree().root().damaged) {
      hint = fmt::format("it has syntax errors, which `tenon check {}` shows", library->file().path());
    }
    return {{},
            Diagnostic{codes::not_in_library, place,
                       fmt::format("the library `{}` has no {} `{}`", prefix, noun(kind), name), std::move(hint)}};
  }
  if (!may_use(prefix)) {
    return {definition,
            Diagnostic{codes::library_not_required, place,
                       fmt::format("the library `{}` does not require `{}`", this->prefix(), prefix),
                       fmt::format("name it after `requires`: `library {} requires {}`", this->prefix(), prefix)}};
  }
  if (library == this) return {definition};
  // The library's own diagnostics are not shown to one who only uses it.
  const auto same = std::ranges::equal_range(library->by_name_, std::pair(name, kind), {}, sort_key);
  if (same.size() > 1) return {definition, defined_twice(definition, {library, same[1]}, place)};
  if (prefix == "user") {
    return {definition, Diagnostic{codes::prefix_taken, place, "the prefix `user` is reserved",
                                   fmt::format("give {} another prefix", library->file().path())}};
  }
  return of_another_file(definition, place);
}

Diagnostic Scope::missing_library(std::string_view prefix, Span at) const {
  std::vector<std::string> prefixes;
  for (const Scope* each : libraries()) prefixes.emplace_back(each->prefix());
  std::string hint = unreadable().empty() ? did_you_mean(prefix, prefixes) : unreadable().front().message;
  if (hint.empty()) hint = "libraries are looked for in the project, in `libraries/` folders above, and in TENON_PATH";
  return {codes::library_not_found, {&file(), at}, fmt::format("there is no library `{}`", prefix), std::move(hint)};
}

std::vector<Definition> Scope::visible(Kind kind) const {
  std::vector<Definition> found;
  const auto take_all = [&](const Scope* scope) {
    for (const Node* node : scope->tree().root().children) {
      if (node->kind == kind && !node->name.empty()) found.push_back({scope, node});
    }
  };
  take_all(this);
  if (!library_) {
    for (const Definition& each : surroundings().project->definitions) {
      if (each.scope != this && each.node->kind == kind) found.push_back(each);
    }
  }
  for (const Scope* library : libraries()) {
    if (library->prefix() != prefix() && may_use(library->prefix())) take_all(library);
  }
  return found;
}

std::string Scope::spelling(const Definition& definition) const {
  return definition.scope == this ? std::string(definition.node->name) : definition.full_name();
}

void Scope::check_library(Diagnostics& found) const {
  const Location at = tree_->name_location(*library_);
  if (prefix() == "user") {
    found.push_back({codes::prefix_taken, at, "the prefix `user` is reserved", "give the library another prefix"});
  }
  if (const auto rivals = surroundings().by_prefix.find(prefix()); rivals != surroundings().by_prefix.end()) {
    const auto other = std::ranges::find_if(rivals->second, [&](const Scope* each) { return !is_same_file(*each); });
    if (other != rivals->second.end()) found.push_back(prefix_taken(*this, **other, at));
  }
  for (const Node* required : library_->children) {
    if (required->name.empty() || find_library(required->name)) continue;
    found.push_back(missing_library(required->name, required->span));
  }
  for (const Node* node : tree_->root().children) {
    const Kind kind = node->kind;
    if (kind == Kind::Library || kind == Kind::Function || kind == Kind::TypeAlias || kind == Kind::Test) continue;
    found.push_back({codes::misplaced_declaration, tree_->name_location(*node),
                     "a library holds only functions, types and their tests", "move this to a script"});
  }
}

Diagnostics Scope::diagnostics() const {
  Diagnostics found = tree_->diagnostics();
  if (library_) check_library(found);
  for (const Node* node : tree_->root().children) {
    if (!is_shared(node->kind) || node->name.empty()) continue;
    const Definition own{this, node};
    const Location at = tree_->name_location(*node);
    if (const Node* first = declared(node->kind, node->name); first != node) {
      found.push_back(defined_twice({this, first}, own, at));
    } else if (!library_) {
      const std::vector<Definition> all = namesakes(*surroundings().project, node->kind, node->name);
      const auto other = std::ranges::find_if(all, [&](const Definition& each) { return !is_same_file(*each.scope); });
      if (other != all.end()) found.push_back(defined_twice(own, *other, at));
    }
  }
  std::ranges::stable_sort(found, {}, [](const Diagnostic& each) { return each.at.span.begin; });
  return found;
}

}  // namespace tenon::project
