#pragma once

#include "sql/composer.h"

namespace tenon::sql {

/// A user's function: by its `sql` body for the dialect, else by the one that names no product, else by its `return`.
Term call_function(Composer& composer, const plan::Function& function, std::vector<Term> arguments, const Type& result);

}  // namespace tenon::sql
