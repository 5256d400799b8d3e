#include "check/session.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "check/codes.h"

namespace tenon::check {

void Session::report(Diagnostic diagnostic) {
  const bool known = std::ranges::any_of(diagnostics, [&](const Diagnostic& other) {
    return other.at.span == diagnostic.at.span && other.at.file == diagnostic.at.file &&
           other.code == diagnostic.code && other.message == diagnostic.message;
  });
  if (!known) diagnostics.push_back(std::move(diagnostic));
}

bool Session::may_descend(int levels, Location at) {
  constexpr int limit = 1000;
  if (depth + levels > limit) {
    report({codes::too_large, at, "this nests more than 1,000 deep, with the functions, types and flows that it uses"});
    return false;
  }
  deepest = std::max(deepest, depth + levels);
  return true;
}

bool Session::may_use(const project::Definition& declaration, Location use) {
  if (const auto height = heights.find(declaration.node); height != heights.end())
    return may_descend(height->second, use);
  const auto first = std::ranges::find(in_progress, declaration);
  if (first == in_progress.end()) return true;
  std::string chain;
  for (auto link = first; link != in_progress.end(); ++link) chain += link->full_name() + " → ";
  const std::string name = declaration.full_name();
  report(
      {codes::circular_definition, use, fmt::format("`{}` depends on itself, in the cycle {}{}", name, chain, name)});
  return false;
}

InProgress::InProgress(Session& session, project::Definition declaration)
    : session_(session), outer_deepest_(std::exchange(session.deepest, session.depth)) {
  session.in_progress.push_back(declaration);
}

InProgress::~InProgress() {
  session_.heights[session_.in_progress.back().node] = session_.deepest - session_.depth;
  session_.deepest = std::max(session_.deepest, outer_deepest_);
  session_.in_progress.pop_back();
}

}  // namespace tenon::check
