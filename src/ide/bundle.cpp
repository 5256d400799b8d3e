#include "ide/bundle.h"

#include <fmt/format.h>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/codes.h"
#include "base/suggest.h"
#include "base/usage_error.h"
#include "ide/call_graph.h"
#include "project/script_files.h"
#include "syntax/parser.h"
#include "values/json_text.h"

namespace tenon::ide {
namespace {

namespace fs = std::filesystem;
using project::Scope;
using Library = std::unique_ptr<syntax::Tree>;

constexpr std::string_view format_name = "tenon-libraries";
constexpr int format_version = 1;

const Scope* with_prefix(const project::Listing& listing, std::string_view prefix) {
  const auto found = std::ranges::find(listing.scopes, prefix, &Scope::prefix);
  return prefix.empty() || found == listing.scopes.end() ? nullptr : *found;
}

const Scope& find_library(project::Workspace& workspace, const fs::path& folder, const std::string& prefix) {
  project::Listing listing = workspace.libraries_at(folder);
  if (const Scope* visible = with_prefix(listing, prefix)) return *visible;
  std::ranges::copy(workspace.open_all(folder).scopes, std::back_inserter(listing.scopes));
  if (std::ranges::count(listing.scopes, prefix, &Scope::prefix) > 1 && !prefix.empty()) {
    throw usage_error(fmt::format("several projects have a library `{}`", prefix), "run this in the project's folder");
  }
  if (const Scope* below = with_prefix(listing, prefix)) return *below;
  std::vector<std::string> known;
  for (const Scope* each : listing.scopes) known.emplace_back(each->prefix());
  throw usage_error(fmt::format("there is no library `{}`", prefix),
                    listing.unreadable.empty() ? did_you_mean(prefix, known) : listing.unreadable[0].message);
}

void require_whole(const Scope& library) {
  const Diagnostics problems = name_problems(library);
  if (problems.empty()) return;
  throw usage_error(fmt::format("{}: {}", problems[0].at.to_string(), problems[0].message),
                    "a library with a mistake is not exported");
}

const syntax::Node& head_of(const Library& library) { return *library->root().child(syntax::Kind::Library); }

std::vector<Library> read_bundle(std::string_view bundle, const std::string& shown) {
  const auto malformed = [&](std::string_view why) { return Failure(codes::malformed_file, std::string(why), shown); };
  const nlohmann::json root = nlohmann::json::parse(bundle, nullptr, false);
  const auto member = [](const nlohmann::json& object, const char* name) -> const nlohmann::json& {
    static const nlohmann::json absent;
    return object.is_object() && object.contains(name) ? object[name] : absent;
  };
  if (root.is_discarded()) throw malformed("this is not a whole bundle from `tenon library export`");
  if (member(root, "format") != format_name || !member(root, "version").is_number_integer()) {
    throw malformed("this is not a bundle from `tenon library export`");
  }
  if (root["version"] != format_version) {
    throw malformed(fmt::format("this bundle has format version {}, and this Tenon reads version {}",
                                root["version"].get<int64_t>(), format_version));
  }
  if (!member(root, "libraries").is_array()) throw malformed("this bundle has no list of libraries");
  std::vector<Library> libraries;
  std::set<std::string> seen;
  for (const nlohmann::json& entry : root["libraries"]) {
    if (!member(entry, "prefix").is_string() || !member(entry, "text").is_string()) {
      throw malformed("a library in this bundle lacks its prefix or its text");
    }
    const auto prefix = entry["prefix"].get<std::string>();
    Library library = syntax::parse(SourceFile(prefix, entry["text"].get<std::string>()));
    const syntax::Node* head = library->root().child(syntax::Kind::Library);
    if (library->root().damaged || !head || head->name != prefix || prefix == "user") {
      throw malformed(fmt::format("{} in this bundle is not a sound library of that prefix", quote_value(prefix)));
    }
    if (!seen.insert(prefix).second) throw malformed(fmt::format("this bundle has the library `{}` twice", prefix));
    libraries.push_back(std::move(library));
  }
  for (const Library& library : libraries) {
    for (const syntax::Node* required : head_of(library).children) {
      if (seen.contains(std::string(required->name))) continue;
      throw malformed(
          fmt::format("this bundle lacks `{}`, which `{}` requires", required->name, head_of(library).name));
    }
  }
  return libraries;
}

/// A checkout may have changed the line ends.
bool is_same_text(std::string first, std::string second) {
  std::erase(first, '\r');
  std::erase(second, '\r');
  return first == second;
}

fs::path free_path(const fs::path& folder, std::string_view prefix, const Changes& planned) {
  fs::path path = folder / fmt::format("{}.tenon", prefix);
  std::error_code ignored;
  for (int number = 1;
       fs::exists(fs::symlink_status(path, ignored)) || std::ranges::count(planned, path, &FileChange::path);
       ++number) {
    path = folder / fmt::format("{}_{}.tenon", prefix, number);
  }
  return path;
}

}  // namespace

Exported export_libraries(project::Workspace& workspace, const fs::path& folder,
                          std::span<const std::string> prefixes) {
  std::vector<const Scope*> libraries;
  const auto take = [&](const Scope& library) {
    const auto known = std::ranges::find(libraries, library.prefix(), &Scope::prefix);
    if (known == libraries.end()) return libraries.push_back(&library);
    if (library.is_same_file(**known)) return;
    throw usage_error(fmt::format("two libraries have the prefix `{}`: {} and {}", library.prefix(),
                                  (*known)->file().path(), library.file().path()));
  };
  for (const std::string& prefix : prefixes) take(find_library(workspace, folder, prefix));
  Exported exported;
  std::vector<std::string> entries;
  for (size_t index = 0; index < libraries.size(); ++index) {
    const Scope& library = *libraries[index];
    require_whole(library);
    for (const syntax::Node* required : library.library()->children) take(*library.find_library(required->name));
    exported.prefixes.emplace_back(library.prefix());
    entries.push_back(fmt::format(R"({{"prefix": {}, "text": {}}})", quote_json(library.prefix()),
                                  quote_json(library.file().text())));
  }
  exported.bundle = fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"libraries\": [\n    {}\n  ]\n}}\n",
                                format_name, format_version, fmt::join(entries, ",\n    "));
  return exported;
}

Imported import_libraries(project::Workspace& workspace, const fs::path& folder, std::string_view bundle,
                          const std::string& shown, bool force) {
  const std::vector<Library> libraries = read_bundle(bundle, shown);
  const fs::path home = project::settled_path(folder / "libraries");
  const project::Listing present = workspace.libraries_at(folder);
  if (!present.unreadable.empty()) throw present.unreadable.front();
  Imported imported;
  std::string differing;
  for (const Library& library : libraries) {
    const std::string_view prefix = head_of(library).name;
    const std::string& text = library->file().text();
    const Scope* known = with_prefix(present, prefix);
    if (!known) {
      const fs::path path = free_path(home, prefix, imported.changes);
      imported.changes.push_back({path, workspace.display(path), std::nullopt, {{{}, text}}});
    } else if (const SourceFile& file = known->file(); is_same_text(file.text(), text)) {
      imported.unchanged.push_back(file.path());
    } else if (std::error_code ignored; project::is_within(fs::canonical(known->path(), ignored), home)) {
      differing += "\n  " + file.path();
      imported.changes.push_back(
          {known->path(), file.path(), file.text(), {{{0, static_cast<uint32_t>(file.text().size())}, text}}});
    } else {
      throw refusal(
          fmt::format("the library `{}` differs from {}, which lies outside `libraries/`", prefix, file.path()),
          "import the bundle where that library lives");
    }
  }
  if (!differing.empty() && !force) {
    throw refusal("the bundle differs from:" + differing, "`--dry-run --force` shows how, and `--force` overwrites");
  }
  return imported;
}

}  // namespace tenon::ide
