#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/fault.h"
#include "connect/connector.h"
#include "connect/ldap/address.h"
#include "connect/ldap/library.h"

namespace tenon::connect::ldap {

struct FreeMessage {
  void operator()(LDAPMessage* message) const { api().ldap_msgfree(message); }
};
using Message = std::unique_ptr<LDAPMessage, FreeMessage>;

/// How a request ended.
struct Outcome {
  int code = LDAP_SUCCESS;
  /// The server's own words, or where it refers to.
  std::string detail;
  /// Of a paged search, if more pages follow.
  std::string cookie;

  std::string to_string() const;
  /// "`what`: why"
  Failure to_failure(Code failure_code, std::string_view what) const;
};

/// One connection to a server, logged in. One thread at a time uses it.
class Link {
 public:
  Link(std::shared_ptr<const plan::Connection> connection, const Context& context);

  LDAP* handle() const { return handle_.get(); }
  const plan::Connection& connection() const { return *connection_; }

  /// Connects anew if the server has hung up, as they do on idle clients. No answer may be outstanding.
  void revive();
  bool is_interrupted() const { return context_.interrupted && *context_.interrupted; }
  void throw_if_interrupted() const;
  /// Takes what a call that sends a request returned, and throws unless it was sent.
  void expect_sent(int code) const;
  /// The next message for a request, or for `LDAP_RES_ANY`. Throws if none comes in time.
  Message await(int request) const;
  Outcome outcome_of(const Message& result) const;

 private:
  struct Unbind {
    void operator()(LDAP* handle) const { api().ldap_unbind_ext(handle, nullptr, nullptr); }
  };

  void connect();
  void set_options() const;
  void require_certificate() const;
  void ask_for_tls() const;
  void shake_hands() const;
  int descriptor() const;
  [[noreturn]] void give_up() const;
  void log_in() const;

  Failure untrusted() const;

  std::shared_ptr<const plan::Connection> connection_;
  const Context& context_;
  Address address_;
  std::chrono::microseconds timeout_;
  std::unique_ptr<LDAP, Unbind> handle_;
};

}  // namespace tenon::connect::ldap
