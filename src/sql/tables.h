#pragma once

#include "sql/composer.h"
#include "sql/result.h"

namespace tenon::sql {

/// A `table` or `query` source.
Term open_table(Composer& composer, const plan::Source& source, std::string_view name);
/// The INSERT that writes the row, which already has the target's type.
std::string write_table(Composer& composer, const plan::Endpoint& target, const Term& row);

}  // namespace tenon::sql
