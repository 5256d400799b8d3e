#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code directory_unreachable{"LDAP0001", "directory_unreachable"};
inline constexpr Code login_refused{"LDAP0002", "login_refused"};
inline constexpr Code search_incomplete{"LDAP0003", "search_incomplete"};
inline constexpr Code not_in_schema{"LDAP0004", "not_in_schema"};
inline constexpr Code change_refused{"LDAP0005", "change_refused"};

}  // namespace tenon::codes
