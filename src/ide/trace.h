#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/scope.h"

namespace tenon::ide {

/// Something that a field's value is made from. It feeds the nearest entry before it that has a lower level.
struct TraceEntry {
  int level = 0;
  std::string_view kind;  ///< "field", "variable", "function", "source" or "param"
  std::string name;
  Location at;
  std::string expression;  ///< As written, on one line. For a source's field, its type.
};

/// Follows a field such as "customer.name" of a flow or sync back to the sources. Each entry is given once. Throws a
/// usage error if there is no such flow or field.
std::vector<TraceEntry> trace_field(const project::Scope& script, std::string_view flow, std::string_view field);

}  // namespace tenon::ide
