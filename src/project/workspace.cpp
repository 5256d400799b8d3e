#include "project/workspace.h"

#include <fmt/format.h>
#include <algorithm>
#include <cstdlib>
#include <set>
#include <unordered_map>

#include "base/codes.h"
#include "project/script_files.h"
#include "project/surroundings.h"
#include "syntax/parser.h"

namespace tenon::project {
namespace fs = std::filesystem;

struct Workspace::State {
  template <class Value>
  using ByPath = std::unordered_map<std::string, Value>;

  Workspace& owner;
  fs::path current_folder;
  std::vector<fs::path> search_path;
  ByPath<std::unique_ptr<Scope>> scopes;
  std::set<std::string> edited;  ///< The files whose text was set.

  // What the disk held at the last refresh.
  ByPath<ScriptFiles> files_below;
  ByPath<fs::path> project_folders;
  ByPath<fs::path> library_folders;

  // What holds for this generation.
  ByPath<Listing> listings;
  ByPath<Project> projects;
  ByPath<Surroundings> surroundings;

  void next_generation() {
    listings.clear();
    projects.clear();
    surroundings.clear();
    ++owner.generation_;
  }

  const Scope& keep(const fs::path& file, std::string text) {
    auto tree = syntax::parse(SourceFile(owner.display(file), std::move(text)));
    return *(scopes[file.native()] = std::make_unique<Scope>(owner, file, std::move(tree)));
  }

  const Scope& open(const fs::path& file) {
    const auto found = scopes.find(file.native());
    return found != scopes.end() ? *found->second : keep(file, read_script(file, owner.display(file)));
  }

  /// With `one_project`, leaves out the files of projects that lie within the folder.
  Listing list(const fs::path& folder, bool one_project) {
    const auto [known, is_new] = files_below.try_emplace(folder.native());
    if (is_new) known->second = find_scripts(folder);
    std::vector<fs::path> paths = known->second.paths;
    for (const std::string& file : edited) {
      const auto place = std::ranges::lower_bound(paths, file, {}, &fs::path::native);
      if (is_within(file, folder) && (place == paths.end() || place->native() != file)) paths.insert(place, file);
    }
    Listing listing;
    for (const auto& [path, error] : known->second.unreadable_folders) {
      listing.unreadable.emplace_back(codes::cannot_read,
                                      fmt::format("cannot read {}: {}", owner.display(path), error.message()));
    }
    for (const fs::path& path : paths) {
      if (one_project && project_folder(path.parent_path()) != folder) continue;
      try {
        listing.scopes.push_back(&open(path));
      } catch (const Failure& failure) {
        listing.unreadable.push_back(failure);
      }
    }
    return listing;
  }

  const fs::path& project_folder(const fs::path& folder) {
    if (const auto known = project_folders.find(folder.native()); known != project_folders.end()) return known->second;
    std::error_code ignored;
    fs::path found;
    if (fs::exists(folder / "tenon.toml", ignored)) {
      found = folder;
    } else if (folder.has_relative_path()) {
      found = project_folder(folder.parent_path());
    }
    return project_folders[folder.native()] = std::move(found);
  }

  const Project& project(const fs::path& folder) {
    const auto [known, is_new] = projects.try_emplace(folder.native());
    Project& project = known->second;
    if (!is_new || folder.empty()) return project;
    project.folder = folder;
    Listing listing = list(folder, true);
    project.unreadable = std::move(listing.unreadable);
    for (const Scope* scope : listing.scopes) {
      if (scope->library()) {
        project.libraries.push_back(scope);
        continue;
      }
      for (const syntax::Node* node : scope->tree().root().children) {
        if (!is_shared(node->kind) || node->name.empty()) continue;
        project.definitions.push_back({scope, node});
        project.by_name[node->name].push_back({scope, node});
      }
    }
    return project;
  }

  const Listing& library_listing(const fs::path& folder) {
    const auto [settled, is_new_folder] = library_folders.try_emplace(folder.native());
    if (is_new_folder) settled->second = settled_path(folder);
    const auto [known, is_new] = listings.try_emplace(settled->second.native());
    if (is_new) known->second = list(settled->second, false);
    return known->second;
  }
};

Workspace::Workspace() : state_(new State{*this}) {
  state_->current_folder = settled_path(".");
  const char* variable = std::getenv("TENON_PATH");
  for (std::string_view rest = variable ? variable : ""; !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    if (!folder.empty()) state_->search_path.emplace_back(folder);
    rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
  }
}

Workspace::~Workspace() = default;

const Scope& Workspace::open(const fs::path& file) { return state_->open(settled_path(file)); }

Listing Workspace::open_all(const fs::path& file_or_folder) {
  const fs::path path = settled_path(file_or_folder);
  if (std::error_code ignored; fs::is_directory(path, ignored)) return state_->list(path, false);
  try {
    return {{&state_->open(path)}, {}};
  } catch (const Failure& failure) {
    return {{}, {failure}};
  }
}

Listing Workspace::libraries_at(const fs::path& folder) {
  const Surroundings& found = surroundings(settled_path(folder));
  return {found.libraries, found.unreadable};
}

std::unique_ptr<Workspace> Workspace::fork() const {
  auto other = std::make_unique<Workspace>();
  for (const std::string& file : state_->edited) other->set_text(file, state_->scopes.at(file)->file().text());
  return other;
}

const Scope& Workspace::set_text(const fs::path& file, std::string text) {
  const fs::path path = settled_path(file);
  state_->next_generation();
  state_->edited.insert(path.native());
  return state_->keep(path, std::move(text));
}

void Workspace::forget_text(const fs::path& file) {
  const fs::path path = settled_path(file);
  state_->next_generation();
  state_->edited.erase(path.native());
  state_->scopes.erase(path.native());
  state_->files_below.clear();  // The file may have been saved for the first time.
}

void Workspace::refresh() {
  state_->next_generation();
  state_->files_below.clear();
  state_->project_folders.clear();
  state_->library_folders.clear();
  std::erase_if(state_->scopes, [&](const auto& entry) {
    const SourceFile& file = entry.second->file();
    try {
      return !state_->edited.contains(entry.first) && read_script(entry.first, file.path()) != file.text();
    } catch (const Failure&) {
      return true;
    }
  });
}

std::string Workspace::display(const fs::path& absolute) const {
  const fs::path relative = absolute.lexically_relative(state_->current_folder);
  return relative.empty() || relative.native().size() > absolute.native().size() ? absolute : relative;
}

const Surroundings& Workspace::surroundings(const fs::path& folder) {
  const auto [known, is_new] = state_->surroundings.try_emplace(folder.native());
  Surroundings& found = known->second;
  if (!is_new) return found;
  const auto take = [&](std::span<const Scope* const> scopes, std::span<const Failure> unreadable) {
    for (const Scope* scope : scopes) {
      if (scope->prefix().empty()) continue;
      std::vector<const Scope*>& namesakes = found.by_prefix[scope->prefix()];
      if (std::ranges::any_of(namesakes, [&](const Scope* other) { return other->is_same_file(*scope); })) continue;
      namesakes.push_back(scope);
      found.libraries.push_back(scope);
    }
    for (const Failure& failure : unreadable) {
      if (!std::ranges::count(found.unreadable, failure.message, &Failure::message))
        found.unreadable.push_back(failure);
    }
  };
  const auto search = [&](const fs::path& libraries) {
    const Listing& listing = state_->library_listing(libraries);
    take(listing.scopes, listing.unreadable);
  };
  found.project = &state_->project(state_->project_folder(folder));
  take(found.project->libraries, found.project->unreadable);
  for (fs::path above = folder;; above = above.parent_path()) {
    search(above / "libraries");
    if (!above.has_relative_path()) break;
  }
  for (const fs::path& libraries : state_->search_path) search(libraries);
  return found;
}

}  // namespace tenon::project
