#include "connect/ldap/address.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <memory>

#include "base/fault.h"
#include "connect/ldap/codes.h"
#include "connect/ldap/library.h"
#include "values/utf8.h"

namespace tenon::connect::ldap {
namespace {

bool is_loopback(const char* host) {
  in_addr four{};
  in6_addr six{};
  if (::inet_pton(AF_INET, host, &four) == 1) return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  if (::inet_pton(AF_INET6, host, &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return equals_ignoring_ascii_case(host, "localhost");
}

/// The URL is not quoted, since it may hold a password.
[[noreturn]] void refuse(const plan::Connection& connection, std::string_view problem, std::string hint) {
  Failure failure(codes::directory_unreachable, fmt::format("the URL of `{}` {}", connection.name, problem));
  failure.hint = std::move(hint);
  failure.status = ExitStatus::Usage;
  throw failure;
}

}  // namespace

Address address_of(const plan::Connection& connection) {
  const std::string& url = connection.address;
  const std::string form = "write ldaps://HOST or ldap://HOST, with :PORT if need be";
  if (url.contains('@')) refuse(connection, "holds a login", "pass it as `user:` and `password:`");
  LDAPURLDesc* parsed = nullptr;
  if (api().ldap_url_parse(url.c_str(), &parsed) != LDAP_URL_SUCCESS) refuse(connection, "is not an LDAP URL", form);
  const std::unique_ptr<LDAPURLDesc, void (*)(LDAPURLDesc*)> parts(parsed, api().ldap_free_urldesc);
  const std::string_view scheme = parts->lud_scheme;
  const std::string_view host = parts->lud_host ? parts->lud_host : "";
  if ((parts->lud_dn && *parts->lud_dn) || url.contains('?')) {
    refuse(connection, "names more than a server", "the base and the filter go in `entries(…)`");
  }
  if (scheme == "ldapi") return {url, Security::None};
  if ((scheme != "ldap" && scheme != "ldaps") || host.empty() || host.find_first_of(" ,/") != std::string_view::npos ||
      parts->lud_port < 1 || parts->lud_port > UINT16_MAX) {
    refuse(connection, "does not name one server", form);
  }
  const bool starts_tls =
      connection.options.flag("starttls").value_or(connection.options.has("ca") || !is_loopback(parts->lud_host));
  const Security security = starts_tls ? Security::StartTls : Security::None;
  return {fmt::format(fmt::runtime(host.contains(':') ? "{}://[{}]:{}" : "{}://{}:{}"), scheme, host, parts->lud_port),
          scheme == "ldaps" ? Security::Tls : security};
}

}  // namespace tenon::connect::ldap
