#include "check/server_endpoints.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "check/connections.h"
#include "check/constants.h"
#include "check/declared_types.h"
#include "check/entries.h"
#include "check/options.h"
#include "check/tables.h"
#include "check/topics.h"
#include "check/type_parts.h"

namespace tenon::check {
namespace {

Type writable_columns(const plan::Table& table) {
  std::vector<Field> fields;
  for (const plan::TableColumn& column : table.columns) {
    const bool is_needed = column.not_null && !column.has_default;
    if (!column.is_computed) fields.push_back({column.name, column.type.with_required(is_needed)});
  }
  return Type::record(std::move(fields));
}

}  // namespace

std::span<const ServerEndpoint> server_endpoints() {
  static const std::vector<ServerEndpoint> all = {
      entries_endpoint(),
      query_endpoint(),
      table_endpoint(),
      topic_endpoint(),
  };
  return all;
}

std::vector<OptionSpec> ServerEndpoint::options_for(formats::Direction direction) const {
  std::vector<OptionSpec> specs = options;
  std::erase_if(specs, [&](const OptionSpec& spec) {
    return !(direction == formats::Direction::Read ? spec.for_sources : spec.for_targets);
  });
  return specs;
}

plan::Endpoint check_server_endpoint(Frame& frame, const EndpointUse& use) {
  const ServerEndpoint& kind = *std::ranges::find(server_endpoints(), use.call.name, &ServerEndpoint::name);
  const bool reads = use.direction == formats::Direction::Read;
  plan::Endpoint endpoint{.format = std::string(kind.name), .at = frame.at(use.call)};
  if (use.shape) endpoint.row = check_type(frame, *use.shape);
  if (use.shape) frame.note(use.call, endpoint.row);
  if (use.path) {
    frame.error(codes::invalid_setting, use.call,
                fmt::format("{} changes the path of a file, and `{}` has none", reads ? "--in" : "--out", kind.name));
  }
  const std::vector<const Node*> positional = positional_arguments(use.call);
  if (positional.size() != 2) {
    frame.error(codes::wrong_arguments, use.call,
                fmt::format("`{}` takes a connection and the {}, and then options by name", kind.name, kind.subject));
    return endpoint;
  }
  endpoint.connection = use_connection(frame, *positional[0]->value());
  const std::string what = fmt::format("the {}", kind.subject);
  const std::optional<std::string> text = constant_text(frame, *positional[1]->value(), what);
  CheckedOptions checked = check_options(frame, use.call, kind.options_for(use.direction),
                                         fmt::format("a `{}` {}", kind.name, reads ? "source" : "target"));
  endpoint.subject = text.value_or("");
  endpoint.options = std::move(checked.options);
  if (!endpoint.connection || (use.shape && !is_sound(endpoint.row))) return endpoint;
  if (std::ranges::count(kind.connections, endpoint.connection->kind) == 0) {
    frame.error(codes::wrong_arguments, *positional[0],
                fmt::format("`{}` takes a connection to `{}`, and this is to `{}`", kind.name,
                            fmt::join(kind.connections, "` or `"), endpoint.connection->kind));
  } else if (endpoint.subject.contains('\0')) {
    frame.error(codes::invalid_option, *positional[1], what + " holds a NUL");
  } else {
    kind.finish(frame, use, endpoint, text && checked.complete && !endpoint.connection->address.empty());
  }
  if (!reads && !use.shape && endpoint.table) frame.note(use.call, writable_columns(*endpoint.table));
  return endpoint;
}

}  // namespace tenon::check
