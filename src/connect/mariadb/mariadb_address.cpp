#include "connect/mariadb/mariadb_address.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>

#include "base/fault.h"
#include "connect/database/codes.h"

namespace tenon::connect::mariadb {
namespace {

constexpr size_t npos = std::string_view::npos;

/// What is wrong with the URL.
struct Mistake {
  const char* message;
};

/// Takes what comes before the mark, or all, off the text, and the mark too.
std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

unsigned read_number(std::string_view text, int base, unsigned most, const char* mistake) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc() || end != text.end() || number > most) throw Mistake{mistake};
  return number;
}

std::string decode(std::string_view text) {
  constexpr const char* mistake = "has a `%` that is not followed by two hex digits";
  std::string decoded;
  for (size_t at = 0; at < text.size(); at += text[at] == '%' ? 3 : 1) {
    if (text[at] == '%' && at + 3 > text.size()) throw Mistake{mistake};
    decoded += text[at] == '%' ? static_cast<char>(read_number(text.substr(at + 1, 2), 16, 255, mistake)) : text[at];
  }
  return decoded;
}

void read_options(std::string_view options, Address& address) {
  static constexpr std::array<std::string_view, 4> modes{"disable", "prefer", "require", "verify-full"};
  bool has_mode = false;
  while (!options.empty()) {
    std::string_view written = take_until(options, '&');
    const std::string_view name = take_until(written, '=');
    const std::string value = decode(written);
    if (name == "sslmode") {
      const auto* mode = std::ranges::find(modes, value);
      if (mode == modes.end()) throw Mistake{"has an `sslmode` other than disable, prefer, require and verify-full"};
      address.tls = static_cast<Address::Tls>(mode - modes.begin());
      has_mode = true;
    } else if (name == "connect_timeout") {
      address.connect_seconds =
          read_number(value, 10, 86'400, "has a `connect_timeout` that is not a number of seconds");
    } else {
      std::string* setting = name == "sslrootcert" ? &address.authority_file
                             : name == "sslcert"   ? &address.certificate_file
                             : name == "sslkey"    ? &address.key_file
                             : name == "socket"    ? &address.socket
                                                   : nullptr;
      if (!setting)
        throw Mistake{"has an option other than sslmode, sslrootcert, sslcert, sslkey, socket and connect_timeout"};
      *setting = value;
    }
  }
  if (!address.authority_file.empty() && (!has_mode || address.tls == Address::Tls::Require))
    address.tls = Address::Tls::VerifyFull;
}

void read_url(std::string_view url, Address& address) {
  if (!url.starts_with("mariadb://") && !url.starts_with("mysql://")) throw Mistake{"does not start with `mariadb://`"};
  url.remove_prefix(url.find("//") + 2);
  if (const size_t at = url.rfind('@'); at != npos) {
    std::string_view login = url.substr(0, at);
    if (login.contains('/')) throw Mistake{"has a `/` before an `@`"};
    address.user = decode(take_until(login, ':'));
    address.password = decode(login);
    url.remove_prefix(at + 1);
  }
  std::string_view path = take_until(url, '?');
  std::string_view server = take_until(path, '/');
  if (server.starts_with('[')) {
    address.host = take_until(server, ']').substr(1);
    take_until(server, ':');
  } else {
    address.host = take_until(server, ':');
  }
  if (!server.empty()) address.port = read_number(server, 10, 65'535, "has a port that is not a number up to 65535");
  address.database = decode(path);
  read_options(url, address);
}

}  // namespace

Address::Address(const plan::Connection& connection) {
  try {
    read_url(connection.address, *this);
  } catch (const Mistake& mistake) {
    Failure failure(codes::cannot_connect, fmt::format("the URL of `{}` {}", connection.name, mistake.message));
    failure.hint =
        "write `mariadb://user:password@host:3306/database?sslmode=…`, with %2F for `/` and %25 for `%` in a password";
    throw failure;
  }
}

}  // namespace tenon::connect::mariadb
