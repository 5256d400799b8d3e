#include "check/topics.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>

#include "base/suggest.h"
#include "check/file_endpoints.h"
#include "check/file_options.h"
#include "check/options.h"
#include "check/type_parts.h"

namespace tenon::check {
namespace {

using enum OptionKind;

/// The options of the formats that mean something for one record.
constexpr std::string_view record_options[] = {"separator", "quote", "ragged",  "pattern",   "regex", "unmatched",
                                               "unit",      "width", "decimal", "thousands", "nulls"};

bool is_topic_name(std::string_view name) {
  const auto is_legal = [](unsigned char byte) {
    return std::isalnum(byte) || byte == '.' || byte == '_' || byte == '-';
  };
  return !name.empty() && name.size() < 250 && name != "." && name != ".." && std::ranges::all_of(name, is_legal);
}

bool check_record_options(Frame& frame, const EndpointUse& use, const formats::Format& format) {
  const std::vector<OptionSpec> known = options_of(format, use.direction);
  bool all_fit = true;
  for (const std::string_view name : record_options) {
    const Node* option = find_option(use.call, name);
    if (!option || std::ranges::count(known, name, &OptionSpec::name) > 0) continue;
    all_fit = false;
    frame.error(codes::invalid_option, *option, fmt::format("`{}:` is not an option of this topic's `format:`", name));
  }
  return all_fit;
}

void check_key(Frame& frame, const EndpointUse& use, const plan::Endpoint& topic) {
  const std::optional<std::string> key = topic.options.text("key");
  if (!key || !is_sound(topic.row) || frame.session.schemas.has_stand_in(topic.row)) return;
  const Type row = topic.row.is(Kind::Record) ? topic.row : Type::record({});
  const Node& option = *find_option(use.call, "key");
  const std::optional<size_t> field = row.find_field(*key);
  if (!field) {
    frame.error(codes::invalid_option, option, fmt::format("the rows have no field `{}` to be the key", *key),
                did_you_mean(*key, field_names(row)));
  } else if (row.fields()[*field].type.is_nested()) {
    frame.error(codes::invalid_option, option, fmt::format("`{}` is a list or record, so it cannot be the key", *key));
  }
}

/// A source's key is not in the message's value, so the format does not see that field.
void check_row(Frame& frame, const EndpointUse& use, const formats::Format& format, plan::Endpoint& topic) {
  const bool reads = use.direction == formats::Direction::Read;
  const std::optional<std::string> key = topic.options.text("key");
  if (reads && !use.shape && (key || format.name != "lines")) {
    frame.error(codes::invalid_shape, use.call, "a `topic` source needs a shape: the fields to read, with their types",
                "add one after the endpoint, as in `{ id: int, name: text }`");
  } else if (reads && key && topic.row.is(Kind::Record)) {
    std::vector<Field> fields = topic.row.fields();
    std::erase_if(fields, [&](const Field& field) { return field.name == *key; });
    check_format_row(frame, use, format, {"", topic.options, Type::record(std::move(fields))});
  } else {
    topic.row = check_format_row(frame, use, format, {"", topic.options, topic.row});
  }
}

void finish_topic(Frame& frame, const EndpointUse& use, plan::Endpoint& topic, bool is_known) {
  if ((is_known || !topic.subject.empty()) && !is_topic_name(topic.subject)) {
    frame.error(codes::invalid_option, *positional_arguments(use.call)[1],
                "a topic's name is up to 249 ASCII letters, digits, `.`, `_` and `-`");
  }
  if (topic.options.text("group") == "")
    frame.error(codes::invalid_option, *find_option(use.call, "group"), "the group is empty");
  const std::string name = topic.options.text("format").value_or("json");
  const formats::Format* format = formats::find_format(name == "json" ? "jsonl" : name);
  const auto is_unknown = [&](std::string_view option) {
    return find_option(use.call, option) && !topic.options.has(option);
  };
  if (!format || !format->grows || is_unknown("format") || std::ranges::any_of(record_options, is_unknown)) return;
  if (!check_record_options(frame, use, *format)) return;
  topic.options.set("format", std::string(format->name));
  if (format->name == "csv") {
    topic.options.set("header", false);
    topic.options.set("separator", topic.options.text("separator").value_or(","));
  }
  check_row(frame, use, *format, topic);
  check_key(frame, use, topic);
}

void resolve_paths(Frame& frame, const Node& call, plan::Connection& connection) {
  const std::filesystem::path folder = std::filesystem::path(frame.scope.file().path()).parent_path();
  for (const char* name : {"ca", "certificate", "private_key"}) {
    const std::optional<std::string> path = connection.options.text(name);
    if (!path) continue;
    connection.options.set(name, (folder / *path).string());
    if (!may_open(frame, folder / *path, *find_option(call, name))) connection.address.clear();
  }
}

std::vector<OptionSpec> topic_options() {
  std::vector<OptionSpec> options = {
      {"format",
       Text,
       R"(What each message is one record of. The default is "json".)",
       {"json", "jsonl", "csv", "lines", "fixed"}},
      {"key", Text, "The field that is the message's key."},
      {"group", Text, "The consumer group that is told how far the topic has been read.", {}, true, false},
      {"start",
       Text,
       R"(Where the first run starts, if the group has no offsets. The default is "earliest".)",
       {"earliest", "latest"},
       true,
       false}};
  const auto add = [&](std::span<const OptionSpec> specs) {
    for (const OptionSpec& spec : specs) {
      if (std::ranges::count(record_options, spec.name) > 0 &&
          std::ranges::count(options, spec.name, &OptionSpec::name) == 0)
        options.push_back(spec);
    }
  };
  for (const char* format : {"csv", "lines", "fixed"}) add(formats::find_format(format)->options);
  add(formats::file_options());
  return options;
}

}  // namespace

ConnectionKind kafka_connection() {
  return {"kafka",
          "A Kafka cluster.",
          "list of brokers",
          {{"tls", Bool, "Whether to use TLS. It is on by default with a login, `ca:` or `certificate:`."},
           {"ca", Text, "A PEM file of the authorities to trust, in place of the system's."},
           {"certificate", Text, "A PEM file with the client's certificate."},
           {"private_key", Text, "A PEM file with the client's private key."},
           {"key_password", Text, "The password of the private key."},
           {"user", Text, "The name for a SASL login."},
           {"password", Text, "The password for a SASL login."},
           {"mechanism",
            Text,
            R"(The SASL mechanism. The default is "PLAIN".)",
            {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "GSSAPI", "OAUTHBEARER"}},
           {"timeout", Duration, "How long the brokers may be out of reach, 30s by default."},
           {"settings", Pairs, "Further properties of librdkafka."}},
          resolve_paths};
}

ServerEndpoint topic_endpoint() {
  return {"topic", "A Kafka topic, with a row for each message.", {"kafka"}, "name", topic_options(), finish_topic};
}

}  // namespace tenon::check
