#include "ide/binders.h"

namespace tenon::ide {

using syntax::Kind;
using syntax::Node;

bool is_binder(const Node& node) {
  return node.kind == Kind::Parameter || node.kind == Kind::Let || node.kind == Kind::From || node.kind == Kind::Join ||
         node.kind == Kind::Binding || node.kind == Kind::Part;
}

const Node* binder_of(const Node& name) {
  for (const Node* inner = &name; inner->parent && inner->parent->parent; inner = inner->parent) {
    const Node& outer = *inner->parent;
    if (inner->kind == Kind::Example) break;
    const bool sees_own_name =
        (outer.kind == Kind::Join || outer.kind == Kind::Part) && inner->role != syntax::Role::Value;
    if (sees_own_name && outer.name == name.name) return &outer;
    if (outer.kind == Kind::Group) continue;
    const Node* latest = nullptr;
    for (const Node* earlier : outer.children) {
      // A function's result sees all its variables, wherever it stands.
      if (earlier == inner && inner->kind != Kind::Return) break;
      if (is_binder(*earlier) && earlier->name == name.name) latest = earlier;
      if (earlier->kind != Kind::Group && earlier->kind != Kind::Extract) continue;
      for (const Node* part : earlier->children) {
        if (is_binder(*part) && part->name == name.name) latest = part;
      }
    }
    if (latest) return latest;
  }
  return nullptr;
}

}  // namespace tenon::ide
