#pragma once

#include <cstdint>

#include "check/notes.h"
#include "project/scope.h"

/// What the name under the cursor means.
namespace tenon::ide {

/// The innermost node whose name holds the offset or ends at it, or null.
const syntax::Node* named_node_at(const syntax::Tree& tree, uint32_t offset);

/// The node that declares what this one names, which is itself for a declaration; empty for what is built in. A field
/// leads to the shape or record in this file that gives it.
project::Definition find_declaration(const project::Scope& scope, const check::Notes& notes, const syntax::Node& node);
project::Definition declaration_at(const project::Scope& scope, uint32_t offset, const check::Environment& environment);

}  // namespace tenon::ide
