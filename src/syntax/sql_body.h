#pragma once

#include "syntax/cursor.h"

namespace tenon::syntax {

/// Takes the String of an `sql` body apart, into an SqlFragment. `backslash_escapes` says that the body is only for
/// products in whose strings `\'` is a quote.
Node* read_sql_body(Cursor& cursor, const Node& string, bool backslash_escapes);

}  // namespace tenon::syntax
