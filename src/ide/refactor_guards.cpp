#include "ide/refactor_guards.h"

#include <fmt/format.h>

#include "base/usage_error.h"
#include "ide/changes.h"
#include "ide/referrers.h"
#include "project/script_files.h"

namespace tenon::ide {
namespace {

namespace fs = std::filesystem;
using project::Scope;
using syntax::Kind;
using syntax::Node;

/// The file or folder that holds all that can see the file's functions without `TENON_PATH`.
fs::path reach_of(const Scope& file) {
  fs::path reach = file.project_folder().empty() ? file.path() : file.project_folder();
  if (!file.library()) return reach;
  for (fs::path above = file.path().parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (above.filename() != "libraries") continue;
    return project::is_within(above, reach) ? reach : above.parent_path();
  }
  return reach;
}

}  // namespace

void require_name(std::string_view text) {
  if (syntax::is_name(text)) return;
  throw usage_error(
      fmt::format("{} cannot be a name", quote_value(text)),
      syntax::is_reserved(text) ? "it is a reserved word" : "a name is a letter or `_`, then letters, digits or `_`");
}

void require_sound(const Scope& file) {
  if (file.tree().root().damaged) throw refusal(syntax_failure(file).message, "mend it first; nothing was changed");
}

std::vector<const CallSite*> require_all_calls(const CallGraph& graph, const project::Definition& function) {
  const fs::path reach = reach_of(*function.scope);
  if (!project::is_within(reach, graph.folder())) {
    const fs::path folder = reach == function.scope->path() ? reach.parent_path() : reach;
    throw refusal(fmt::format("`{}` may have callers outside this folder", function.full_name()),
                  fmt::format("run this in {}", folder.string()));
  }
  if (!graph.unreadable().empty()) {
    throw refusal(graph.unreadable().front().message, "it may hold a caller, so nothing was changed");
  }
  for (const Scope* file : graph.files()) {
    if (file->tree().root().damaged && file->file().text().contains(function.node->name)) require_sound(*file);
  }
  return graph.calls_of(function);
}

std::string obstacle_to_name(project::Workspace& workspace, const Scope& file, std::string_view name) {
  if (const project::Definition other = file.resolve(Kind::Function, name).definition) {
    return fmt::format("`{}` is defined already, at {}", other.full_name(),
                       other.scope->tree().name_location(*other.node).to_string());
  }
  std::vector<const Scope*> seers{&file};
  if (!file.library() && !file.project_folder().empty()) {
    seers = workspace.open_all(file.project_folder()).scopes;
    std::erase_if(
        seers, [&](const Scope* each) { return each->library() || each->project_folder() != file.project_folder(); });
  }
  std::string found;
  for (const Scope* seer : seers) {
    syntax::walk(seer->tree().root(), [&](const Node& node) {
      if (node.kind != Kind::Call || node.name != name || !found.empty()) return;
      found = fmt::format("a function `{}` would take over the call of that name at {}", name,
                          seer->tree().location(node).to_string());
    });
  }
  return found;
}

std::string list_calls(std::span<const CallSite* const> sites) {
  constexpr size_t most_shown = 20;
  std::string list;
  for (const CallSite* site : sites.first(std::min(sites.size(), most_shown))) {
    const Referrer referrer = describe_call(*site);
    const std::string& owner = referrer.flow.empty() ? referrer.function : referrer.flow;
    list += fmt::format("\n  {}, in {}", referrer.at.to_string(), owner.empty() ? referrer.step : owner);
  }
  if (sites.size() > most_shown) list += fmt::format("\n  and {} more", sites.size() - most_shown);
  return list;
}

}  // namespace tenon::ide
