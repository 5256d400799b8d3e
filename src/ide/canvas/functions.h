#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ide/canvas/edit.h"

/// The gestures on a function's own parts and on a library's first line. What is absent stays as it is.
namespace tenon::ide::canvas {

using Change = std::optional<std::string>;

Outcome add_function(project::Workspace& workspace, const project::Scope& file, std::string_view signature,
                     std::string_view group);
Outcome set_library_head(project::Workspace& workspace, const project::Scope& file,
                         const std::optional<std::vector<std::string>>& required, const Change& comment);
/// Every use in the folder follows.
Changes rename_library(project::Workspace& workspace, const std::filesystem::path& folder,
                       const project::Scope& library, const std::string& prefix);

Outcome set_input(Sheet& sheet, std::string_view name, const Change& type, const Change& fallback,
                  const Change& comment);
Outcome set_result_type(Sheet& sheet, std::string_view type);
/// With no index, each adds one.
Outcome set_sql(Sheet& sheet, std::optional<size_t> index, std::span<const std::string> products, std::string_view sql,
                const Change& title);
Outcome set_example(Sheet& sheet, std::optional<size_t> index, std::string_view text);
Outcome remove_sql(Sheet& sheet, size_t index);
Outcome set_lua(Sheet& sheet, std::string_view code);

struct PaletteEntry {
  std::string name;
  std::string_view origin;  ///< "builtin", "local" or "global"
  std::string group;
  std::string signature;
  std::string comment;
  project::Definition definition;
};

std::vector<PaletteEntry> list_palette(const project::Scope& file);
std::string group_of(const Node& function);

}  // namespace tenon::ide::canvas
