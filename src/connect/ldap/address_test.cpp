#include "connect/ldap/address.h"

#include <gtest/gtest.h>

namespace tenon::connect::ldap {
namespace {

TEST(LdapAddress, NoPasswordLeavesTheMachineInTheClearUnasked) {
  struct Case {
    std::string url;
    std::optional<bool> starttls;
    Security security;
  };
  const Case cases[] = {
      {"ldap://directory.example.org", {}, Security::StartTls},
      {"ldap://127.0.0.1.example.org", {}, Security::StartTls},
      {"ldap://localhost.example.org", {}, Security::StartTls},
      {"ldap://192.0.2.1:389/", {}, Security::StartTls},
      {"ldap://[2001:db8::1]", {}, Security::StartTls},
      {"ldap://directory.example.org", false, Security::None},
      {"ldaps://directory.example.org", false, Security::Tls},
      {"ldap://127.0.0.1:3389", {}, Security::None},
      {"ldap://[::1]", {}, Security::None},
      {"LDAP://LocalHost", {}, Security::None},
      {"ldap://localhost", true, Security::StartTls},
  };
  for (const Case& each : cases) {
    plan::Connection connection{"directory", "ldap", each.url};
    if (each.starttls) connection.options.set("starttls", *each.starttls);
    EXPECT_EQ(address_of(connection).security, each.security) << each.url;
  }
}

}  // namespace
}  // namespace tenon::connect::ldap
