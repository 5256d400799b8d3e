#include "check/signature.h"

#include <fmt/ranges.h>

#include "base/single_line.h"

namespace tenon::check {

std::vector<std::string> written_parameters(const project::Definition& function) {
  std::vector<std::string> parameters;
  for (const syntax::Node* parameter : function.node->all(syntax::Kind::Parameter)) {
    parameters.push_back(single_line(function.scope->tree().text(*parameter)));
  }
  return parameters;
}

std::string written_signature(const project::Definition& function) {
  const syntax::Node* result = function.node->type();
  return fmt::format("{}({}){}", function.full_name(), fmt::join(written_parameters(function), ", "),
                     result ? " -> " + single_line(function.scope->tree().text(*result)) : "");
}

}  // namespace tenon::check
