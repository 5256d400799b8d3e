#include "syntax/layout.h"

#include <algorithm>

#include "syntax/lexer.h"

namespace tenon::syntax {
namespace {

constexpr size_t line_width = 120;

bool has_fields(const Node& node) { return node.kind == Kind::Record || node.kind == Kind::RecordType; }

/// A body that always has a line for each of its parts.
bool is_block(Kind kind) {
  return kind == Kind::Flow || kind == Kind::Sync || kind == Kind::Test || kind == Kind::Function ||
         kind == Kind::Extract;
}

}  // namespace

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

Layout::Layout(const Tree& tree) : tree_(tree), places_(tree.tokens().size()), partners_(places_.size()) {
  space_tokens();
  place_declarations();
  std::ranges::stable_sort(flat_groups_, {}, &Group::open);
}

void Layout::space_tokens() {
  std::vector<uint32_t> open;
  for (uint32_t token = 1; token < places_.size(); ++token) {
    const std::string_view here = text(token);
    const std::string_view before = text(token - 1);
    Placement& place = places_[token];
    place.spaced = !is_any(before, {"(", "[", ".", "...", "\\,"}) &&
                   !is_any(here, {"(", ")", "]", ",", ":", ".", "!", "\\,"}) && !(before == "{" && here == "}");
    if (is_any(here, {"(", ",", ":", "!"}) || is_any(before, {".", "..."})) place.gap = Gap::SameLine;
    if (is_any(here, {"(", "[", "{"})) open.push_back(token);
    if (is_any(here, {")", "]", "}"})) {
      partners_[open.back()] = token;
      open.pop_back();
    }
  }
}

void Layout::place_declarations() {
  bool after_block = false;
  for (const Node* node : tree_.root().children) {
    const Node* result = node->child(Kind::Return);
    const bool stands_apart = is_block(node->kind) && !(result && result->variant == Variant::Short);
    const uint32_t start = first(*node);
    place(*node, start);
    places_[start] = {.gap = stands_apart || after_block ? Gap::BlankLine : Gap::NewLine};
    after_block = stands_apart || node->kind == Kind::Library;
  }
  places_.back() = {.gap = Gap::NewLine};
}

/// `anchor` is the first token of the declaration, step or item that the node continues.
void Layout::place(const Node& node, uint32_t anchor) {
  const uint32_t start = first(node);
  const Kind kind = node.kind;
  const bool is_item = node.is_step() || (node.role == Role::None && kind != Kind::Word && kind != Kind::Guard &&
                                          kind != Kind::Binding && kind != Kind::SortKey);
  if (kind == Kind::Return && node.variant == Variant::Short) {
    places_[start].gap = Gap::SameLine;
  } else if (is_item || node.parent->kind == Kind::List) {
    anchor = start;
  }
  std::vector<uint32_t> brackets;
  auto child = node.children.begin();
  for (uint32_t token = start, end = last(node); token <= end; ++token) {
    if (child != node.children.end() && token == first(**child)) {
      place(**child, anchor);
      token = last(**child);
      child += kind == Kind::Sql && (*child)->role == Role::Value ? 2 : 1;
    } else {
      if (is_any(text(token), {"(", "[", "{"})) brackets.push_back(token);
      if (token == start) continue;
      places_[token].anchor = anchor;
      places_[token].deeper = true;
    }
  }
  for (const Node* each : node.children) {
    if (each->role == Role::Body || first(*each) == start) continue;
    places_[first(*each)].anchor = anchor;
    places_[first(*each)].deeper = true;
  }
  if (kind == Kind::Brackets) {
    places_[start].gap = Gap::AsWritten;
    places_[start].spaced = !is_any(text(start - 1), {"(", "[", "...", "\\,"});
  }
  if (kind == Kind::Unary && node.variant == Variant::Negate) places_[start + 1].spaced = false;
  if (!node.label().empty()) places_[start + 2].gap = Gap::SameLine;
  for (const uint32_t open : brackets) open_group(node, open);
  if (kind != Kind::Query) return;
  const Group group{&node, start, last(node), {node.children.begin() + 1, node.children.end()}};
  if (std::ranges::any_of(group.items, [&](const Node* step) { return starts_line(first(*step)); })) {
    expand(group, true);
  } else if (on_one_line(group)) {
    flat_groups_.push_back(group);
  }
}

bool Layout::on_one_line(const Group& group) const {
  const SourceFile& file = tree_.file();
  return file.line_of(tree_.tokens()[group.open].span.begin) == file.line_of(tree_.tokens()[group.close].span.end - 1);
}

void Layout::open_group(const Node& node, uint32_t open) {
  Group group{&node, open, partners_[open], {}};
  for (const Node* child : node.children) {
    if (first(*child) > group.open && first(*child) < group.close) group.items.push_back(child);
  }
  const bool is_braced = text(open) == "{";
  if (is_braced && node.kind != Kind::Record) places_[open].gap = Gap::SameLine;
  places_[group.close].closes = true;
  if (is_braced && node.kind != Kind::MapType) {
    if (!on_one_line(group) || (is_block(node.kind) && !group.items.empty())) return expand(group, true);
  } else if (starts_line(open + 1)) {
    return expand(group, false);
  }
  flatten(group);
  const bool holds_records = node.kind == Kind::List && group.items.size() > 1 && has_fields(*group.items[0]);
  const bool may_break = holds_records || (is_braced && node.kind != Kind::MapType && !group.items.empty());
  if (may_break && on_one_line(group)) flat_groups_.push_back(std::move(group));
}

void Layout::set_comma(const Node& item, bool wanted) {
  const uint32_t end = last(item);
  if (text(end + 1) == ",") {
    places_[end + 1].dropped = !wanted;
  } else {
    places_[end].comma_after = wanted;
  }
}

void Layout::flatten(const Group& group) {
  Placement& close = places_[group.close];
  close.gap = Gap::SameLine;
  close.anchor = group.open;
  close.deeper = false;
  if (group.node->kind == Kind::Rule) return;
  for (const Node* item : group.items) {
    set_comma(*item, item != group.items.back());
    places_[first(*item)].anchor = group.open;
  }
}

/// Gives the items lines of their own. Without `every_item`, those that share a line keep sharing it.
void Layout::expand(const Group& group, bool every_item) {
  const Kind kind = group.node->kind;
  const bool is_query = kind == Kind::Query;
  const uint32_t anchor = is_block(kind) || kind == Kind::Rule ? first(*group.node) : group.open;
  const bool takes_commas = !is_query && text(group.open) != "{" && kind != Kind::Brackets && kind != Kind::ListType;
  for (const Node* item : group.items) {
    Placement& place = places_[first(*item)];
    if (every_item) place.gap = Gap::NewLine;
    place.anchor = anchor;
    place.deeper = !is_query || !starts_line(group.open);
    if (!is_query) set_comma(*item, takes_commas);
  }
  if (!is_query)
    places_[group.close] = {Gap::NewLine, false, false, places_[group.close].comma_after, true, false, anchor};
}

void Layout::fit(size_t token, size_t column) {
  for (; next_group_ < flat_groups_.size() && flat_groups_[next_group_].open == token; ++next_group_) {
    const Group& group = flat_groups_[next_group_];
    size_t end = column;
    for (size_t each = token; each <= group.close && end <= line_width; ++each) {
      const Placement& place = places_[each];
      if (place.dropped) continue;
      end += width_of(text(each)) + (place.spaced && each > token) + (place.comma_after && each < group.close);
    }
    if (end > line_width) expand(group, true);
  }
}

}  // namespace tenon::syntax
