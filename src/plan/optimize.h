#pragma once

#include "plan/program.h"

namespace tenon::plan {

/// Rewrites a checked program for the engine, with the same results and errors: finds the keys of joins, folds groups
/// that need no lists, keeps only the top rows of a sort, and moves queries over sources into globals.
void optimize(Program& program);

}  // namespace tenon::plan
