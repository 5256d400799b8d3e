#include "check/connections.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <filesystem>

#include "base/suggest.h"
#include "check/constants.h"
#include "check/entries.h"
#include "check/file_endpoints.h"
#include "check/options.h"
#include "check/topics.h"

namespace tenon::check {
namespace {

const ConnectionKind* find_kind(const Frame& frame, const Node& call) {
  std::vector<std::string> names;
  for (const ConnectionKind& kind : connection_kinds()) {
    if (kind.name == call.name) return &kind;
    names.emplace_back(kind.name);
  }
  const std::string hint = did_you_mean(call.name, names);
  frame.name_error(codes::unknown_endpoint, call, fmt::format("there is no kind of connection `{}`", call.name),
                   hint.empty() ? fmt::format("the kinds are {}", fmt::join(names, ", ")) : hint);
  return nullptr;
}

std::shared_ptr<const plan::Connection> read_connection(Frame& frame, const Node& declaration) {
  const Node& call = *declaration.value();
  const ConnectionKind* kind = find_kind(frame, call);
  if (!kind) return nullptr;
  const std::vector<const Node*> positional = positional_arguments(call);
  if (positional.size() != 1) {
    frame.error(codes::wrong_arguments, call, fmt::format("`{}` takes one {}", kind->name, kind->address));
    return nullptr;
  }
  const std::string what = fmt::format("the {}", kind->address);
  const std::optional<std::string> address = constant_text(frame, *positional[0]->value(), what);
  CheckedOptions checked = check_options(frame, call, kind->options, fmt::format("a `{}` connection", kind->name));
  plan::Connection connection{std::string(declaration.name), std::string(kind->name), {}, std::move(checked.options)};
  if (address && (address->empty() || address->contains('\0'))) {
    frame.error(codes::invalid_option, *positional[0], what + (address->empty() ? " is empty" : " holds a NUL"));
  } else if (address && checked.complete) {
    const std::filesystem::path folder = std::filesystem::path(frame.scope.file().path()).parent_path();
    connection.address = kind->address == "path" ? (folder / *address).lexically_normal().string() : *address;
    if (kind->address == "path" && !may_open(frame, connection.address, *positional[0])) connection.address.clear();
  }
  if (kind->finish) kind->finish(frame, call, connection);
  return std::make_shared<const plan::Connection>(std::move(connection));
}

}  // namespace

std::span<const ConnectionKind> connection_kinds() {
  static const std::vector<ConnectionKind> kinds = {
      ldap_connection(),
      kafka_connection(),
      {"mariadb", "A MariaDB server.", "URL"},
      {"postgres", "A PostgreSQL server.", "URL"},
      {"spark", "A database in Spark's catalogue, for `--engine spark`.", "name"},
      {"sqlite", "An SQLite file.", "path"},
  };
  return kinds;
}

void check_connection(Session& session, const Node& declaration) {
  Frame frame{session, session.script, Place::Trial};
  read_connection(frame, declaration);
}

std::shared_ptr<const plan::Connection> use_connection(Frame& frame, const Node& name) {
  if (name.kind != Syntax::Name) {
    frame.error(codes::wrong_arguments, name, "this must be the name of a connection",
                "declare one, as in `connection db = sqlite(\"shop.db\")`");
    return nullptr;
  }
  const auto [definition, problem] = frame.scope.resolve(name);
  if (problem) {
    frame.session.report(*problem);
    return nullptr;
  }
  if (!definition) {
    std::vector<std::string> names;
    for (const project::Definition& known : frame.scope.visible(Syntax::Connection)) names.push_back(known.full_name());
    const std::string hint = did_you_mean(name.name, names);
    frame.name_error(
        codes::unknown_name, name, fmt::format("there is no connection `{}`", name.name),
        hint.empty() ? fmt::format("declare it, as in `connection {} = sqlite(\"shop.db\")`", name.name) : hint);
    return nullptr;
  }
  const bool is_own = definition.scope == &frame.session.script;
  if (is_own) frame.note_declaration(name, *definition.node);
  Frame inner{frame.session, *definition.scope, is_own ? frame.place : Place::Shared, frame.place};
  return read_connection(inner, *definition.node);
}

}  // namespace tenon::check
