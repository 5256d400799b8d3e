#pragma once

#include <map>
#include <string_view>

namespace tenon::server {

/// The bytes of files that are built into the program, by their relative paths.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

EmbeddedFiles page_files();
EmbeddedFiles sample_files();

}  // namespace tenon::server
