#pragma once

#include <string>
#include <string_view>

#include "ide/call_graph.h"
#include "ide/changes.h"

/// Each action works out the edits to a function and to all its callers in the graph's folder, and writes nothing.
/// It throws a usage error for a name that cannot work, and a refusal if the change would break or alter a caller.
namespace tenon::ide {

/// Throws a usage error unless exactly one function has this full name.
project::Definition find_function(const CallGraph& graph, std::string_view full_name);

Changes rename_function(const CallGraph& graph, const project::Definition& function, std::string_view new_name);
/// Refuses while anything but the function's own examples calls it.
Changes delete_function(const CallGraph& graph, const project::Definition& function);
/// "" takes the function out of its group.
Changes regroup_function(const CallGraph& graph, const project::Definition& function, std::string_view palette);

/// `destination` is a prefix, or "local". A library that does not exist is made in the folder's `libraries/`.
Changes move_function(const CallGraph& graph, const project::Definition& function, std::string_view destination);

struct Copied {
  Changes changes;
  std::string full_name;
};
/// With no destination, the copy stands after the original.
Copied copy_function(const CallGraph& graph, const project::Definition& function, std::string_view destination);

/// `input` is a parameter as it is written: "name", "name: int" or "name = 1". Callers pass `null`, unless it has a
/// default.
Changes add_input(const CallGraph& graph, const project::Definition& function, std::string_view input);
/// Refuses while the function uses the input.
Changes remove_input(const CallGraph& graph, const project::Definition& function, std::string_view input);
Changes rename_input(const CallGraph& graph, const project::Definition& function, std::string_view input,
                     std::string_view new_name);

}  // namespace tenon::ide
