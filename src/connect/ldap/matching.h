#pragma once

#include <string>
#include <string_view>

#include "connect/ldap/schema.h"

namespace tenon::connect::ldap {

/// Appends the form that is the same for all values that the rule takes as equal.
void append_form(const Schema& schema, Matching matching, std::string_view value, std::string& form);
std::string form_of(const Schema& schema, Matching matching, std::string_view value);

/// The form of a DN is itself a DN, whose only commas are those between its parts. False, with nothing appended, for a
/// text that is not a DN.
bool append_dn_form(const Schema& schema, std::string_view dn, std::string& form);

}  // namespace tenon::connect::ldap
