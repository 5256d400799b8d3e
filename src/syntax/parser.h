#pragma once

#include <memory>

#include "base/source_file.h"
#include "syntax/tree.h"

namespace tenon::syntax {

/// Gives a tree for any bytes. The mistakes are in its `diagnostics()`.
std::unique_ptr<Tree> parse(SourceFile file);

}  // namespace tenon::syntax
