#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::connect::ldap {

/// One `attribute=value` of a DN, without its escapes.
struct NamingValue {
  std::string attribute;
  std::string value;
};

/// A DN's first part, and the rest.
struct SplitDn {
  std::string rdn;
  std::vector<NamingValue> values;
  /// It points into the DN, and is not checked.
  std::string_view parent;
};

/// Nothing for a DN that is empty or does not start with a valid part.
std::optional<SplitDn> split_dn(std::string_view dn);

}  // namespace tenon::connect::ldap
