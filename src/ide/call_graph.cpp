#include "ide/call_graph.h"

#include <fmt/format.h>
#include <algorithm>
#include <unordered_set>

#include "base/suggest.h"
#include "base/usage_error.h"
#include "project/script_files.h"

namespace tenon::ide {

using project::Definition;
using project::Scope;
using syntax::Kind;
using syntax::Node;

bool is_same(const Definition& one, const Definition& other) {
  return one && other && one.node->span == other.node->span && one.scope->is_same_file(*other.scope);
}

Definition CallSite::caller() const {
  const Node* function = node->enclosing(Kind::Function);
  return function ? Definition{scope, function} : Definition{};
}

bool CallSite::calls(std::string_view full_name) const {
  if (!callee) return node->name == full_name;
  return full_name.ends_with(callee.node->name) && callee.full_name() == full_name;
}

CallGraph::CallGraph(project::Workspace& workspace, const std::filesystem::path& folder)
    : workspace_(workspace), folder_(project::settled_path(folder)), listing_(workspace.open_all(folder)) {
  if (std::error_code ignored; listing_.scopes.empty() && !std::filesystem::exists(folder_, ignored)) {
    throw usage_error(fmt::format("there is no folder {}", folder.string()));
  }
  for (const Scope* scope : files()) {
    add_calls(*scope, scope->tree().root());
    for (const Failure& failure : scope->unreadable()) {
      if (!std::ranges::count(listing_.unreadable, failure.message, &Failure::message)) {
        listing_.unreadable.push_back(failure);
      }
    }
  }
  std::unordered_set<const Node*> outside;
  for (size_t index = 0; index < calls_.size(); ++index) {
    const Definition callee = calls_[index].callee;
    if (!callee) continue;
    by_callee_[callee.full_name()].push_back(index);
    if (!holds(*callee.scope) && outside.insert(callee.node).second) add_calls(*callee.scope, *callee.node);
  }
}

void CallGraph::add_calls(const Scope& scope, const Node& below) {
  syntax::walk(below, [&](const Node& node) {
    if (node.kind == Kind::Call || node.kind == Kind::SqlCall) {
      calls_.push_back({&scope, &node, scope.resolve(node).definition});
    }
  });
}

bool CallGraph::holds(const Scope& scope) const { return project::is_within(scope.path(), folder_); }

std::vector<const CallSite*> CallGraph::calls_of(const Definition& function) const {
  std::vector<const CallSite*> sites;
  if (const auto found = by_callee_.find(function.full_name()); found != by_callee_.end()) {
    for (const size_t index : found->second) {
      if (is_same(calls_[index].callee, function)) sites.push_back(&calls_[index]);
    }
  }
  return sites;
}

std::vector<Definition> CallGraph::functions() const {
  std::vector<Definition> found;
  std::unordered_set<const Node*> seen;
  const auto take = [&](const Definition& each) {
    if (each && seen.insert(each.node).second) found.push_back(each);
  };
  for (const Scope* scope : files()) {
    for (const Node* node : scope->tree().root().all(Kind::Function)) take({scope, node});
  }
  // All files of a project see the same from outside the folder.
  if (!files().empty()) std::ranges::for_each(files().front()->visible(Kind::Function), take);
  for (const CallSite& site : calls_) take(site.callee);
  return found;
}

std::vector<Definition> CallGraph::find(std::string_view full_name) const {
  std::vector<Definition> found;
  for (const Definition& each : functions()) {
    const auto is_link = [&](const Definition& other) { return is_same(each, other); };
    if (each.full_name() == full_name && std::ranges::none_of(found, is_link)) found.push_back(each);
  }
  return found;
}

Failure CallGraph::unknown(std::string_view full_name) const {
  std::vector<std::string> names;
  std::string hint;
  for (const Definition& each : functions()) {
    names.push_back(each.full_name());
    if (hint.empty() && each.node->name == full_name) hint = fmt::format("did you mean `{}`?", names.back());
  }
  if (hint.empty()) hint = did_you_mean(full_name, names);
  if (const std::vector<Failure> missed = gaps(); hint.empty() && !missed.empty()) hint = missed.front().message;
  const std::string shown = workspace_.display(folder_);
  return usage_error(fmt::format("there is no function `{}` in {}", full_name, shown == "." ? "this folder" : shown),
                     hint);
}

std::vector<Failure> CallGraph::gaps() const {
  std::vector<Failure> found = listing_.unreadable;
  for (const Scope* scope : files()) {
    if (scope->tree().root().damaged) found.push_back(syntax_failure(*scope));
  }
  return found;
}

Diagnostics name_problems(const Scope& scope) {
  Diagnostics found = scope.diagnostics();
  syntax::walk(scope.tree().root(), [&](const Node& node) {
    if (node.kind != Kind::Call && node.kind != Kind::SqlCall && node.kind != Kind::NamedType) return;
    if (std::optional<Diagnostic> problem = scope.resolve(node).problem) found.push_back(std::move(*problem));
  });
  return found;
}

Failure syntax_failure(const Scope& scope) {
  const Diagnostic& first = scope.tree().diagnostics().front();
  return {first.code, fmt::format("{} has a syntax error: {}", first.at.to_string(), first.message)};
}

}  // namespace tenon::ide
