#pragma once

#include <string>
#include <vector>

#include "check/frame.h"

/// What a script declares at its top level.
namespace tenon::check {

/// Checks all of the file, in the order written, and fills the session's program.
void check_declarations(Session& session);
/// Checks only the environment's wanted flows and sources, and what they read.
void check_wanted(Session& session);

/// A source, flow or top-level `let`: they share one set of names.
bool is_value_declaration(const Node& node);
/// What a Name or ParamName means at the top level, or null.
const Node* find_value_declaration(const project::Scope& scope, const Node& use);
std::vector<std::string> declared_names(const project::Scope& scope, Syntax kind);

/// The value of a param, source, flow or `let`, which is checked first if it has not been.
Expr read_declaration(Frame& frame, const Node& declaration, const Node& use);

}  // namespace tenon::check
