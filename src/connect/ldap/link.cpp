#include "connect/ldap/link.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <future>

#include "base/secrets.h"
#include "connect/ldap/codes.h"
#include "engine/codes.h"
#include "simd/scan.h"

namespace tenon::connect::ldap {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::microseconds default_timeout = 3min;
constexpr std::chrono::microseconds longest_connect = 15s;
constexpr std::chrono::microseconds interruption_check = 100ms;
constexpr const char* system_certificates = "/etc/ssl/certs/ca-certificates.crt";

timeval to_timeval(std::chrono::microseconds time) { return {time / 1s, (time % 1s).count()}; }

/// Frees a text of the library's.
std::string take(char* text) {
  std::string copy = text ? text : "";
  api().ber_memfree(text);
  return copy;
}

/// With no handle, it is what ldap.conf says.
std::string text_option(LDAP* handle, int option) {
  char* text = nullptr;
  api().ldap_get_option(handle, option, static_cast<void*>(&text));
  return take(text);
}

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](char byte) { return static_cast<uint8_t>(byte) < ' '; }, ' ');
  const size_t size = text.size();
  text.append(padding, ' ');
  text.resize(simd::valid_utf8_prefix({text.data(), size}));
  return hide_secrets(text.substr(0, text.find_last_not_of(' ') + 1));
}

Failure unreachable(std::string message, std::string hint = {}) {
  Failure failure(codes::directory_unreachable, std::move(message));
  failure.hint = std::move(hint);
  failure.may_pass = true;
  return failure;
}

}  // namespace

std::string Outcome::to_string() const {
  const std::string name = api().ldap_err2string(code);
  return detail.empty() ? name : fmt::format("{} ({})", name, printable(detail));
}

Failure Outcome::to_failure(Code failure_code, std::string_view what) const {
  Failure failure(failure_code, fmt::format("{}: {}", what, to_string()));
  failure.may_pass = code == LDAP_BUSY || code == LDAP_UNAVAILABLE;
  if (code == LDAP_REFERRAL) failure.hint = "no referral is followed: connect to the server that holds these entries";
  if (code == LDAP_CONFIDENTIALITY_REQUIRED || code == LDAP_STRONG_AUTH_REQUIRED) {
    failure.hint = "give `user:` and `password:`, and use ldaps:// or `starttls: true`";
  }
  return failure;
}

Link::Link(std::shared_ptr<const plan::Connection> connection, const Context& context)
    : connection_(std::move(connection)),
      context_(context),
      address_(address_of(*connection_)),
      timeout_(connection_->options.number("timeout").value_or(default_timeout.count())) {
  connect();
}

void Link::revive() {
  pollfd socket{.fd = descriptor(), .events = POLLIN};
  if (socket.fd < 0 || ::poll(&socket, 1, 0) != 0) connect();
}

void Link::connect() {
  LDAP* created = nullptr;
  // The library would put no time limit on the handshake of ldaps://.
  const std::string plain =
      address_.security == Security::Tls ? "ldap" + address_.url.substr(address_.url.find(':')) : address_.url;
  expect_sent(api().ldap_initialize(&created, plain.c_str()));
  handle_.reset(created);
  set_options();
  if (address_.security != Security::None) require_certificate();
  errno = 0;
  if (api().ldap_connect(handle()) != LDAP_SUCCESS) {
    const int cause = errno;
    throw unreachable(fmt::format("cannot connect to {}", address_.url),
                      cause == ENOTCONN || cause == ECONNREFUSED ? "no server listens there"
                                                                 : "check the host, the port and the scheme");
  }
  if (address_.security == Security::StartTls) ask_for_tls();
  if (address_.security != Security::None) shake_hands();

  // Otherwise each entry costs three system calls.
  Sockbuf* socket = nullptr;
  int read_size = 64 << 10;
  api().ldap_get_option(handle(), LDAP_OPT_SOCKBUF, static_cast<void*>(&socket));
  api().ber_sockbuf_add_io(socket, api().ber_sockbuf_io_readahead, LBER_SBIOD_LEVEL_APPLICATION, &read_size);
  log_in();
}

/// These replace whatever ldap.conf and the environment say.
void Link::set_options() const {
  const auto set = [&](int option, int value) { api().ldap_set_option(handle(), option, &value); };
  set(LDAP_OPT_PROTOCOL_VERSION, LDAP_VERSION3);
  set(LDAP_OPT_DEREF, LDAP_DEREF_NEVER);
  set(LDAP_OPT_SIZELIMIT, LDAP_NO_LIMIT);
  set(LDAP_OPT_TIMELIMIT, LDAP_NO_LIMIT);
  set(LDAP_OPT_TCP_USER_TIMEOUT, static_cast<int>(std::min<int64_t>(timeout_ / 1ms, INT32_MAX)));
  api().ldap_set_option(handle(), LDAP_OPT_REFERRALS, LDAP_OPT_OFF);
  api().ldap_set_option(handle(), LDAP_OPT_RESTART, api().ber_pvt_opt_on);
  const timeval limit = to_timeval(std::min(timeout_, longest_connect));
  api().ldap_set_option(handle(), LDAP_OPT_NETWORK_TIMEOUT, &limit);
}

void Link::require_certificate() const {
  // A handle with TLS settings of its own inherits no file from ldap.conf.
  const auto inherit = [&](int option) {
    const std::string path = text_option(nullptr, option);
    if (!path.empty()) api().ldap_set_option(handle(), option, path.c_str());
    return !path.empty();
  };
  for (const int option : {LDAP_OPT_X_TLS_CERTFILE, LDAP_OPT_X_TLS_KEYFILE, LDAP_OPT_X_TLS_CRLFILE}) inherit(option);
  const std::optional<std::string> authority = connection_->options.text("ca");
  const bool inherits_folder = !authority && inherit(LDAP_OPT_X_TLS_CACERTDIR);
  if (authority || !(inherit(LDAP_OPT_X_TLS_CACERTFILE) || inherits_folder)) {
    api().ldap_set_option(handle(), LDAP_OPT_X_TLS_CACERTFILE, authority ? authority->c_str() : system_certificates);
  }
  const int demand = LDAP_OPT_X_TLS_DEMAND;
  const int is_server = 0;
  if (api().ldap_set_option(handle(), LDAP_OPT_X_TLS_REQUIRE_CERT, &demand) != LDAP_OPT_SUCCESS ||
      api().ldap_set_option(handle(), LDAP_OPT_X_TLS_NEWCTX, &is_server) != LDAP_OPT_SUCCESS) {
    Failure failure(codes::directory_unreachable,
                    "cannot read the certificates in " + text_option(handle(), LDAP_OPT_X_TLS_CACERTFILE));
    failure.hint = "`ca:` names a PEM file";
    throw failure;
  }
}

void Link::ask_for_tls() const {
  int request = 0;
  expect_sent(api().ldap_start_tls(handle(), nullptr, nullptr, &request));
  if (const Outcome outcome = outcome_of(await(request)); outcome.code != LDAP_SUCCESS) {
    Failure failure = outcome.to_failure(codes::directory_unreachable, address_.url + " does not offer StartTLS");
    failure.hint = "use ldaps://, or `starttls: false` to send everything, the password too, in the clear";
    throw failure;
  }
}

void Link::shake_hands() const {
  std::promise<void> ended;
  auto watch = std::async(std::launch::async, [this, socket = descriptor(), end = ended.get_future()] {
    for (std::chrono::microseconds waited{}; waited < timeout_ && !is_interrupted(); waited += interruption_check) {
      if (end.wait_for(interruption_check) == std::future_status::ready) return false;
    }
    ::shutdown(socket, SHUT_RDWR);
    return true;
  });
  const int code = api().ldap_install_tls(handle());
  ended.set_value();
  if (watch.get()) give_up();
  if (code != LDAP_SUCCESS) throw untrusted();
}

int Link::descriptor() const {
  int socket = -1;
  api().ldap_get_option(handle(), LDAP_OPT_DESC, &socket);
  return socket;
}

void Link::log_in() const {
  const std::string user = connection_->options.text("user").value_or("");
  const std::string password = connection_->options.text("password").value_or("");
  berval credentials = berval_of(password);
  int request = 0;
  expect_sent(api().ldap_sasl_bind(handle(), user.c_str(), LDAP_SASL_SIMPLE, &credentials, nullptr, nullptr, &request));
  const Outcome outcome = outcome_of(await(request));
  if (outcome.code == LDAP_SUCCESS) return;
  Failure failure = outcome.to_failure(
      codes::login_refused, fmt::format("{} refused the {}login", address_.url, user.empty() ? "anonymous " : ""));
  if (outcome.code == LDAP_INVALID_CREDENTIALS) failure.hint = "check `user:` and `password:`";
  if (outcome.code == LDAP_INVALID_DN_SYNTAX) failure.hint = "`user:` is a whole DN, such as cn=sync,dc=example,dc=org";
  throw failure;
}

void Link::throw_if_interrupted() const {
  if (is_interrupted()) throw Failure(codes::interrupted, "the run was interrupted");
}

void Link::expect_sent(int code) const {
  if (code == LDAP_SUCCESS) return;
  if (code == LDAP_SERVER_DOWN) throw unreachable(fmt::format("the connection to {} was lost", address_.url));
  throw Outcome{code}.to_failure(codes::directory_unreachable, "cannot send a request to " + address_.url);
}

Message Link::await(int request) const {
  for (std::chrono::microseconds waited{}; waited < timeout_; waited += interruption_check) {
    timeval slice = to_timeval(interruption_check);
    LDAPMessage* received = nullptr;
    const int type = api().ldap_result(handle(), request, LDAP_MSG_ONE, &slice, &received);
    Message message(received);
    // A message that answers no request is the server's notice that it hangs up.
    if (type < 0 || (type > 0 && api().ldap_msgid(received) == LDAP_RES_UNSOLICITED)) expect_sent(LDAP_SERVER_DOWN);
    if (type > 0) return message;
    throw_if_interrupted();
  }
  give_up();
}

void Link::give_up() const {
  throw_if_interrupted();
  throw unreachable(fmt::format("{} gave no answer for {:g} s", address_.url, timeout_ / 1.0s),
                    "`timeout:` on the connection sets how long to wait");
}

Outcome Link::outcome_of(const Message& result) const {
  Outcome outcome;
  char* detail = nullptr;
  char** referrals = nullptr;
  LDAPControl** controls = nullptr;
  const int parsed =
      api().ldap_parse_result(handle(), result.get(), &outcome.code, nullptr, &detail, &referrals, &controls, 0);
  if (parsed != LDAP_SUCCESS) outcome.code = parsed;
  outcome.detail = take(detail);
  if (referrals && *referrals) outcome.detail = *referrals;
  if (LDAPControl* page = api().ldap_control_find(LDAP_CONTROL_PAGEDRESULTS, controls, nullptr)) {
    ber_int_t estimate = 0;
    berval cookie{};
    const int read = api().ldap_parse_pageresponse_control(handle(), page, &estimate, &cookie);
    if (read != LDAP_SUCCESS) outcome.code = read;
    outcome.cookie = view_of(cookie);
    api().ber_memfree(cookie.bv_val);
  }
  api().ber_memvfree(reinterpret_cast<void**>(referrals));
  api().ldap_controls_free(controls);
  return outcome;
}

Failure Link::untrusted() const {
  const std::string cause = printable(text_option(handle(), LDAP_OPT_DIAGNOSTIC_MESSAGE));
  // GnuTLS has no words for a certificate that fails its check.
  const bool is_certificate = cause.contains("unknown error code") || cause.contains("certificate");
  if (!is_certificate)
    return unreachable(fmt::format("cannot start TLS with {}: {}", address_.url, cause),
                       "check the port: ldaps:// is usually on 636, and ldap:// on 389");
  Failure failure(codes::directory_unreachable, fmt::format("the certificate of {} cannot be verified", address_.url));
  failure.hint = "it must be in date, name this host, and come from an authority of the system or of `ca: \"FILE\"`";
  return failure;
}

}  // namespace tenon::connect::ldap
