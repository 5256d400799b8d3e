#include "check/session.h"

#include <fmt/format.h>
#include <algorithm>

#include "check/codes.h"

namespace tenon::check {

void Session::report(Diagnostic diagnostic) {
  const bool known = std::ranges::any_of(diagnostics, [&](const Diagnostic& other) {
    return other.at.span == diagnostic.at.span && other.at.file == diagnostic.at.file &&
           other.code == diagnostic.code && (other.code == codes::unknown_field || other.message == diagnostic.message);
  });
  if (!known) diagnostics.push_back(std::move(diagnostic));
}

bool Session::is_circular(const project::Definition& declaration, Location use) {
  const auto first = std::ranges::find(in_progress, declaration);
  if (first == in_progress.end()) return false;
  std::string chain;
  for (auto link = first; link != in_progress.end(); ++link) chain += link->full_name() + " → ";
  const std::string name = declaration.full_name();
  report(
      {codes::circular_definition, use, fmt::format("`{}` depends on itself, in the cycle {}{}", name, chain, name)});
  return true;
}

}  // namespace tenon::check
