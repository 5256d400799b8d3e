#pragma once

#include "sql/composer.h"

namespace tenon::sql {

/// Makes the composer's rows those of a source, flow, query, union or list that reads no outer name. Gives the item.
Term open_input(Composer& composer, const plan::Expr& list, std::string_view name);

/// With a column for each part, so that an outer join can make it null. `found` is false or null where it does.
Term make_optional(Composer& composer, Term value, const std::string& found, std::string_view name);

}  // namespace tenon::sql
