#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/scope.h"

namespace tenon::ide {

/// What an editor shows of something that takes arguments: a function, an endpoint or a type with options.
struct Callee {
  struct Parameter {
    std::string name;
    std::string label;  ///< `fill: text = " "`, a part of the signature.
    std::string documentation;
    bool by_position = true;
    bool repeats = false;
    std::vector<std::string> choices;
  };

  std::string signature;
  std::string documentation;
  std::vector<Parameter> parameters;
};

Callee describe_function(const project::Definition& function);
/// For a Call, SqlCall, Endpoint, NamedType or RecordType; nothing if its name means nothing.
std::optional<Callee> find_callee(const project::Scope& scope, const syntax::Node& call);

}  // namespace tenon::ide
