#pragma once

#include <vector>

#include "formats/format.h"
#include "formats/xml/schema.h"

namespace tenon::formats::xml {

/// The row type that `xsd:` and `each:` give a source. Its records are lazy.
Type schema_row_type(const Spec& spec);

/// The steps of `each:` and the fields of a source's declared shape that the schema does not have.
std::vector<OptionProblem> shape_problems(const Spec& spec);

/// The name of the root element, for an endpoint with no `each:`. Throws a `Failure` unless the schema offers just one.
std::string only_root_name(const Spec& spec);

/// For a name that `holder` does not allow. `field` is empty for a step of `each:`.
OptionProblem not_in_schema(const Content& holder, const NameTest& name, bool is_attribute, const std::string& field);

}  // namespace tenon::formats::xml
