#pragma once

#include "functions/builtin.h"

namespace tenon::functions {

class Site;

/// `x in list`
Kernel bind_membership(Site& site);

/// `in` in two halves, for a list that is the same all through a run. The first makes bytes of the list, once. The
/// second takes `x` and those bytes.
Binding list_indexing(const Type& list);
Binding index_search(const Type& item);

}  // namespace tenon::functions
