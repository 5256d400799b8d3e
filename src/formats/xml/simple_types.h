#pragma once

#include <string_view>

#include "formats/xml/schema_files.h"
#include "types/type.h"

namespace tenon::formats::xml {

/// The type for one of XML Schema's own, such as "nonNegativeInteger". It is text where no other holds every value.
Type built_in_type(std::string_view name);
Type restricted_type(const Type& base, const SchemaNode& restriction);

}  // namespace tenon::formats::xml
