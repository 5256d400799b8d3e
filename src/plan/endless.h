#pragma once

#include "plan/program.h"

namespace tenon::plan {

/// A followed file, or a topic.
bool is_endless(const Endpoint& source);
/// Whether the list's rows come, block by block, from such a source.
bool is_endless(const Program& program, const Expr& list);

}  // namespace tenon::plan
