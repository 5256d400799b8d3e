#include "syntax/tree.h"

#include <algorithm>

namespace tenon::syntax {
namespace {

template <class Member>
const Node* first_with(const Node& node, Member Node::*member, Member wanted) {
  for (const Node* child : node.children) {
    if (child->*member == wanted) return child;
  }
  return nullptr;
}

template <class Member>
std::vector<const Node*> all_with(const Node& node, Member Node::*member, Member wanted) {
  std::vector<const Node*> found;
  for (const Node* child : node.children) {
    if (child->*member == wanted) found.push_back(child);
  }
  return found;
}

}  // namespace

const Node* Node::child(Role wanted) const { return first_with(*this, &Node::role, wanted); }
const Node* Node::child(Kind wanted) const { return first_with(*this, &Node::kind, wanted); }
std::vector<const Node*> Node::all(Role wanted) const { return all_with(*this, &Node::role, wanted); }
std::vector<const Node*> Node::all(Kind wanted) const { return all_with(*this, &Node::kind, wanted); }

const Node* Node::enclosing(Kind wanted) const {
  const Node* above = parent;
  while (above && above->kind != wanted) above = above->parent;
  return above;
}

std::string_view Node::label() const {
  return !children.empty() && children[0]->kind == Kind::Label ? children[0]->name : std::string_view();
}

bool Node::is_step() const {
  if (kind == Kind::Binding || kind == Kind::SortKey || kind == Kind::Part) return false;
  return kind == Kind::Let || (kind >= Kind::From && kind <= Kind::Map);
}

std::string_view Node::prefix() const {
  const size_t colons = name.find("::");
  return colons == std::string_view::npos ? std::string_view() : name.substr(0, colons);
}

std::string_view Node::short_name() const { return prefix().empty() ? name : name.substr(prefix().size() + 2); }

size_t Tree::token_at(uint32_t offset) const {
  const auto found = std::ranges::partition_point(tokens_, [&](const Token& each) { return each.span.end <= offset; });
  return std::min<size_t>(found - tokens_.begin(), tokens_.size() - 1);
}

std::span<const Span> Tree::comments_before(const Node& node) const {
  const size_t token = token_at(node.span.begin);
  const auto from = [&](uint32_t offset) { return std::ranges::lower_bound(comments_, offset, {}, &Span::begin); };
  if (tokens_[token].span.begin < node.span.begin) return {};  // The node is inside an SQL body.
  return {from(token ? tokens_[token - 1].span.end : 0), from(node.span.begin)};
}

std::string Tree::doc(const Node& node) const {
  std::string joined;
  for (const Span comment : comments_before(node)) {
    std::string_view line = file_.text(comment);
    if (!line.starts_with("///") || line.starts_with("////")) continue;
    line.remove_prefix(line.starts_with("/// ") ? 4 : 3);
    if (!joined.empty()) joined += '\n';
    joined += line.substr(0, line.find_last_not_of(" \t") + 1);
  }
  return joined;
}

const Node& Tree::node_at(uint32_t offset) const {
  const Node* node = root_;
  for (;;) {
    // The last child that starts in time, so that an SQL body wins over the string that spells it.
    const auto after =
        std::ranges::partition_point(node->children, [&](const Node* child) { return child->span.begin <= offset; });
    if (after == node->children.begin() || after[-1]->span.end < offset) return *node;
    node = after[-1];
  }
}

}  // namespace tenon::syntax
