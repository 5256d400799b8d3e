#include "check/frame.h"

#include <fmt/format.h>
#include <ranges>

#include "check/notes.h"
#include "check/type_parts.h"

namespace tenon::check {

plan::Slot Frame::bind(const Node& declared, Type type, bool is_item) {
  note(declared, type);
  names.push_back({declared.name, std::move(type), new_slot(), &declared, is_item});
  return names.back().slot;
}

const Name* Frame::find(std::string_view name) const {
  for (const Name& candidate : names | std::views::reverse) {
    if (candidate.text == name) return &candidate;
  }
  return nullptr;
}

void Frame::note(const Node& node, const Type& type) const {
  if (session.notes) session.notes->types[&node] = session.schemas.reveal(type);
}

void Frame::note_declaration(const Node& use, const Node& declared) const {
  if (session.notes) session.notes->declarations[&use] = &declared;
}

Expr Frame::error(Code code, Location place, std::string message, std::string hint) const {
  session.report({code, place, std::move(message), std::move(hint)});
  return {.at = place};
}

// What the parser could not read has its diagnostic already.
Expr Frame::error(Code code, const Node& node, std::string message, std::string hint) const {
  return node.damaged ? Expr{.at = at(node)} : error(code, at(node), std::move(message), std::move(hint));
}

Expr Frame::name_error(Code code, const Node& node, std::string message, std::string hint) const {
  return node.name.empty() ? Expr{.at = at(node)} : error(code, name_at(node), std::move(message), std::move(hint));
}

bool Frame::may_hold(const Type& type, const Node& node) const {
  constexpr int most_parts = 100'000;
  constexpr int deepest = 100;
  int budget = most_parts;
  if (is_within(type, deepest, budget)) return true;
  error(codes::too_large, at(node), "this type has more than 100,000 fields, or nests more than 100 deep");
  return false;
}

}  // namespace tenon::check
