#pragma once

#include <cstdint>
#include <optional>

#include "ide/callee.h"
#include "project/workspace.h"

namespace tenon::ide {

struct SignatureHelp {
  Callee callee;
  /// The parameter that the cursor's argument is for, if there is one.
  std::optional<size_t> active;
};

/// For the innermost call, endpoint or type whose brackets hold the cursor.
std::optional<SignatureHelp> find_signature(project::Workspace& workspace, const project::Scope& scope,
                                            uint32_t offset);

}  // namespace tenon::ide
