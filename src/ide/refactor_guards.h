#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ide/call_graph.h"

/// What every refactoring makes sure of before it edits.
namespace tenon::ide {

/// Throws a usage error unless the text can name a function, input or library.
void require_name(std::string_view text);
/// Refuses if the file has a syntax error.
void require_sound(const project::Scope& file);
/// The calls of the function. Refuses if there may be others: outside the folder, or in a file that cannot be read.
std::vector<const CallSite*> require_all_calls(const CallGraph& graph, const project::Definition& function);

/// Why a new function of this name cannot stand in the file, or "": the name is defined there, or it would hide a
/// built-in that is in use.
std::string obstacle_to_name(project::Workspace& workspace, const project::Scope& file, std::string_view name);

/// A line for each call, for a message.
std::string list_calls(std::span<const CallSite* const> sites);

}  // namespace tenon::ide
