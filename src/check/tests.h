#pragma once

#include "check/frame.h"

/// `test` blocks and `example` lines.
namespace tenon::check {

/// Each finds the mistakes, and adds nothing to the program.
void check_test(Session& session, const Node& test);
void check_examples(Session& session, const Node& function);

/// Adds a flow with one row for an Expect or Example: see `TestProgram`. False if it needs a database.
bool add_claim(Session& session, const Node& claim);

/// The `given` of the session's test for a source or param, or null.
const Node* find_given(const Session& session, const Node& declaration);
/// The rows of a `given`, as rows of the source. `row` is invalid if only the source's file could tell it.
Expr check_given_rows(Session& session, const Node& given, const Node& source, const Type& row);
/// Reports that the session's test needs a source that it does not give.
Expr refuse_real_source(const Frame& frame, const Node& source);

}  // namespace tenon::check
