#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "check/environment.h"
#include "project/scope.h"
#include "types/type.h"

namespace tenon::check {

/// What the checker learns about a file's nodes, for editors. Types may hold lazy records.
struct Notes {
  struct Visible {
    std::string_view name;
    Type type;
  };

  /// Of each expression, type and step or declaration that binds a name; for a Function, of its result.
  std::unordered_map<const syntax::Node*, Type> types;
  /// The step, parameter or declaration that a Name or ParamName means.
  std::unordered_map<const syntax::Node*, const syntax::Node*> declarations;
  /// The names of steps and parameters that the focus can see, outermost first.
  std::vector<Visible> visible;
};

/// Checks as much of the file as can be checked. `focus` is an expression in it, or null.
Notes take_notes(const project::Scope& scope, const Environment& environment, const syntax::Node* focus = nullptr);

}  // namespace tenon::check
