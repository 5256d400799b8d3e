#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/frame.h"

namespace tenon::check {

/// What a caller needs to know of a checked function.
struct UserFunction {
  struct Parameter {
    /// As declared, with any `!`. None where it takes any type.
    std::optional<Type> type;
    std::optional<Expr> fallback;
  };

  std::vector<Parameter> parameters;
  Type result;
  std::shared_ptr<const plan::Function> plan;
  /// The name of a function with only `sql` bodies that this one is, or calls.
  std::string database_only;
};

/// Null if the function is part of a cycle or lies too deep, which is reported at `use`.
std::shared_ptr<const UserFunction> check_function(Session& session, const project::Definition& function, Location use);

Expr check_user_call(Frame& frame, const Node& call, const project::Definition& function);
/// `match_arguments` for a Call or SqlCall of this function.
std::optional<std::vector<size_t>> match_user_arguments(const Frame& frame, const Node& call,
                                                        const project::Definition& function);

}  // namespace tenon::check
