#include "connect/kafka/properties.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/usage_error.h"

namespace tenon::connect::kafka {
namespace {

/// Delivery depends on the first of these. The others load code, or run a shell.
constexpr std::string_view reserved_prefixes[] = {"acks",
                                                  "auto.",
                                                  "bootstrap.servers",
                                                  "delivery.report.",
                                                  "enable.auto.",
                                                  "enable.idempotence",
                                                  "enable.partition.eof",
                                                  "group.id",
                                                  "metadata.broker.list",
                                                  "offset.store.",
                                                  "request.required.acks",
                                                  "transactional.",
                                                  "plugin.",
                                                  "sasl.kerberos.kinit.",
                                                  "sasl.kerberos.min.",
                                                  "ssl.engine.",
                                                  "ssl.providers"};

constexpr std::pair<const char*, const char*> named_options[] = {
    {"ca", "ssl.ca.location"},           {"certificate", "ssl.certificate.location"},
    {"private_key", "ssl.key.location"}, {"key_password", "ssl.key.password"},
    {"user", "sasl.username"},           {"password", "sasl.password"}};

std::string security_protocol(const Options& options) {
  const bool logs_in = options.has("user") || options.has("mechanism");
  const bool tls = options.flag("tls").value_or(logs_in || options.has("ca") || options.has("certificate"));
  if (logs_in) return tls ? "sasl_ssl" : "sasl_plaintext";
  return tls ? "ssl" : "plaintext";
}

void refuse_if_reserved(std::string_view name) {
  if (name.starts_with("topic.")) name.remove_prefix(std::string_view("topic.").size());
  if (std::ranges::none_of(reserved_prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); }))
    return;
  throw usage_error(fmt::format("`settings:` cannot change `{}`", name));
}

}  // namespace

std::chrono::milliseconds timeout_of(const plan::Connection& connection) {
  constexpr int64_t usual = 30'000'000;
  constexpr int64_t longest = 3'600'000;
  return std::chrono::milliseconds(
      std::clamp<int64_t>(connection.options.number("timeout").value_or(usual) / 1000, 100, longest));
}

TextPairs properties_of(const plan::Connection& connection, TextPairs defaults) {
  if (connection.address.contains('@')) {
    throw usage_error(fmt::format("the brokers of `{}` must be a list of HOST:PORT", connection.name),
                      "give the login as `user:` and `password:`");
  }
  const Options& options = connection.options;
  TextPairs properties = {
      {"bootstrap.servers", connection.address},
      {"client.id", "tenon"},
      {"security.protocol", security_protocol(options)},
      {"ssl.endpoint.identification.algorithm", "https"},
      {"sasl.mechanism", options.text("mechanism").value_or("PLAIN")},
      {"sasl.kerberos.min.time.before.relogin", "0"},
      {"socket.timeout.ms", std::to_string(std::clamp<int64_t>(timeout_of(connection).count(), 2'000, 300'000))},
      {"socket.keepalive.enable", "true"},
      {"socket.nagle.disable", "true"},
      {"reconnect.backoff.max.ms", "1000"}};
  for (const auto& [option, property] : named_options) {
    if (const auto value = options.text(option)) properties.emplace_back(property, *value);
  }
  std::ranges::move(defaults, std::back_inserter(properties));
  for (auto& setting : options.pairs("settings")) {
    refuse_if_reserved(setting.first);
    properties.push_back(std::move(setting));
  }
  return properties;
}

std::string without_secrets(std::string text, const plan::Connection& connection) {
  for (const auto& [name, value] : properties_of(connection, {})) {
    const bool is_secret =
        name.ends_with("password") || name.ends_with("secret") || name.ends_with(".pem") || name.ends_with(".config");
    if (!is_secret || value.empty()) continue;
    for (size_t at = 0; (at = text.find(value, at)) != std::string::npos; at += 3)
      text.replace(at, value.size(), "***");
  }
  return text;
}

}  // namespace tenon::connect::kafka
