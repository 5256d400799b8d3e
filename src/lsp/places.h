#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/source_file.h"

/// How the protocol names files and places in them.
namespace tenon::lsp {

/// Both count from 0, and `character` in UTF-16 units.
struct Position {
  uint32_t line = 0;
  uint32_t character = 0;
};

Position position_of(const SourceFile& file, uint32_t offset);
/// A position past the end of its line, or of the file, means that end.
uint32_t offset_of(const SourceFile& file, Position position);

std::string uri_of(const std::filesystem::path& file);
/// A text that is no file yet, such as "untitled:1", gets a name in the current folder.
std::filesystem::path path_of(std::string_view uri);

}  // namespace tenon::lsp
