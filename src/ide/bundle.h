#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ide/changes.h"
#include "project/workspace.h"

/// Libraries on their way to another machine. A bundle holds texts and no paths, so it cannot choose where they go.
namespace tenon::ide {

struct Exported {
  std::string bundle;
  std::vector<std::string> prefixes;  ///< Those asked for, then those that they require.
};

/// Looks for the libraries as a script in the folder would, and then below the folder. Throws a usage error for one
/// that is missing or has a mistake.
Exported export_libraries(project::Workspace& workspace, const std::filesystem::path& folder,
                          std::span<const std::string> prefixes);

struct Imported {
  Changes changes;                     ///< All within the folder's `libraries/`.
  std::vector<std::string> unchanged;  ///< The files that have a library's text already.
};

/// Writes nothing. Without `force`, refuses if a library differs from one that is there. `shown` names the bundle.
Imported import_libraries(project::Workspace& workspace, const std::filesystem::path& folder, std::string_view bundle,
                          const std::string& shown, bool force);

}  // namespace tenon::ide
