#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "project/workspace.h"
#include "run/session.h"

namespace tenon::lsp {

using Json = nlohmann::json;

/// What the editor has told the server.
struct Editor {
  project::Workspace workspace;
  run::Session session{check::Purpose::Check};
  /// Where references are looked for.
  std::vector<std::filesystem::path> folders;
  /// The open files, each with the editor's own spelling of its URI.
  std::map<std::filesystem::path, std::string> open_files;
};

/// Gives the result for a request's `params`. A `Failure` is shown to the user.
using Handler = Json (*)(Editor& editor, const Json& params);
/// Null for a method that is not served.
Handler find_handler(const std::string& method);

Json capabilities();
/// The `diagnostics` of one open file.
Json diagnose(Editor& editor, const std::filesystem::path& file);

}  // namespace tenon::lsp
