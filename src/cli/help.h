#pragma once

#include <string>
#include <string_view>

#include "cli/command.h"

namespace tenon::cli {

/// The text of `--help`. `words` leads to the command: "tenon library export".
std::string help_text(const Command& command, std::string_view words);

}  // namespace tenon::cli
