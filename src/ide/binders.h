#pragma once

#include "syntax/tree.h"

namespace tenon::ide {

/// Whether the node gives a name to a value: a Parameter, Let, From, Join, Binding or Part.
bool is_binder(const syntax::Node& node);

/// What a Name stands for within its declaration, or null if it is named outside it.
const syntax::Node* binder_of(const syntax::Node& name);

}  // namespace tenon::ide
