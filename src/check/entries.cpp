#include "check/entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/secrets.h"
#include "check/coercions.h"
#include "check/options.h"
#include "check/query_parameters.h"
#include "check/type_parts.h"
#include "formats/ldif/attribute_values.h"
#include "formats/ldif/filter.h"
#include "values/digits.h"
#include "values/utf8.h"
#include "values/value_reader.h"

namespace tenon::check {
namespace {

namespace ldif = formats::ldif;

/// A server takes a login with no password for an anonymous one, and then shows too few entries.
void finish_connection(Frame& frame, const Node& call, plan::Connection& connection) {
  const auto refuse = [&](std::string_view option, std::string message, std::string hint = {}) {
    frame.error(codes::invalid_option, *find_option(call, option), std::move(message), std::move(hint));
  };
  const std::string anonymous = "for an anonymous login, leave out both `user:` and `password:`";
  for (const auto& [option, other] : {std::pair("user", "password"), std::pair("password", "user")}) {
    const std::optional<std::string> value = connection.options.text(option);
    if (find_option(call, option) && !find_option(call, other)) {
      refuse(option, fmt::format("`{}:` needs `{}:`", option, other), anonymous);
    } else if (value && (value->empty() || value->contains('\0'))) {
      refuse(option, fmt::format("the {} {}", option, value->empty() ? "is empty" : "holds a NUL"), anonymous);
    }
  }
  keep_secret(connection.options.text("password").value_or(""), "password");
  if (connection.options.number("timeout").value_or(1) <= 0) refuse("timeout", "`timeout` must be above 0");
  if (const auto path = connection.options.text("ca")) {
    connection.options.set("ca", (std::filesystem::path(frame.scope.file().path()).parent_path() / *path).string());
  }
}

bool is_name_start(char byte) { return std::isalpha(static_cast<uint8_t>(byte)) || byte == '_' || (byte & 0x80); }

class EntriesEndpoint {
 public:
  EntriesEndpoint(Frame& frame, const EndpointUse& use, plan::Endpoint& endpoint)
      : frame_(frame), use_(use), endpoint_(endpoint), reads_(use.direction == formats::Direction::Read) {}

  void check(bool is_known) {
    if (is_known && !reads_ && trim(endpoint_.subject).empty()) {
      frame_.error(codes::invalid_option, *positional_arguments(use_.call)[1], "the base is empty");
    }
    if (const auto filter = endpoint_.options.text("filter")) is_known &= bind_filter(*filter);
    if (use_.shape) {
      check_row();
    } else if (reads_ && is_known) {
      ask_schema();
    } else if (!reads_) {
      take_rows();
    }
  }

 private:
  /// Puts in each `$name`, escaped. False if the filter cannot be used.
  bool bind_filter(std::string_view rest) {
    const Node& option = *find_option(use_.call, "filter")->value();
    std::string filter;
    while (!rest.empty()) {
      const bool is_param = rest.size() > 1 && rest[0] == '$' && is_name_start(rest[1]);
      size_t size = 1;
      while (is_param && size < rest.size() && (is_name_start(rest[size]) || is_digit(rest[size]))) ++size;
      const std::optional<std::string> part =
          is_param ? spell_param(option, rest.substr(1, size - 1)) : std::string(1, rest[0]);
      if (!part) return false;
      filter += *part;
      rest.remove_prefix(size);
    }
    filter = trim(filter);
    if (!filter.starts_with('(')) filter = "(" + filter + ")";
    endpoint_.options.set("filter", filter);
    if (ldif::filter_attributes(filter)) return true;
    frame_.error(codes::invalid_option, option, quote_value(filter) + " is not an LDAP filter",
                 R"-(write it as in "(&(mail=*)(ou=$unit))"; in a value, `(`, `)` and `\` are \28, \29 and \5c)-");
    return false;
  }

  std::optional<std::string> spell_param(const Node& option, std::string_view name) {
    const Value value = value_of_param(frame_, option, name);
    if (value.empty()) return std::nullopt;
    if (value.is_null() || value.type().is_nested()) {
      frame_.error(codes::wrong_type, option, fmt::format("in a filter, `${}` must be one value, and not null", name));
      return std::nullopt;
    }
    Buffer room;
    const ldif::Attribute attribute(Type::record({{"value", value.type()}}), 0, {});
    return ldif::escape_in_filter(attribute.spell(value.column(), 0, room));
  }

  /// A directory that cannot be asked fails a run that reads it, and no check.
  void ask_schema() {
    if (frame_.session.test || !frame_.session.environment.describe) return;
    try {
      endpoint_.table = frame_.session.environment.describe(endpoint_, true);
      std::vector<Field> fields;
      for (const plan::TableColumn& column : endpoint_.table->columns) fields.push_back({column.name, column.type});
      endpoint_.row = Type::record(std::move(fields));
    } catch (const Failure& failure) {
      if (failure.status == ExitStatus::Usage) {
        frame_.error(failure.code, use_.call, failure.message, failure.hint);
      } else {
        frame_.session.unreadable.emplace(use_.call.parent, failure);
      }
    }
  }

  void take_rows() {
    if (frame_.session.schemas.has_stand_in(use_.rows)) {
      use_whole(frame_, {.type = use_.rows, .at = use_.rows_at});
      endpoint_.row = use_.rows;
    } else if (is_sound(use_.rows)) {
      endpoint_.row = with_parts(use_.rows, [](const Type& field) {
        return innermost(field).is(Kind::Null) ? field.is(Kind::List) ? Type::list(Kind::Text) : Kind::Text : field;
      });
      check_row();
    }
  }

  void check_row() {
    const bool is_for_flow = !reads_ && is_sound(use_.rows);
    // A sync names its entries itself.
    const formats::Direction direction = is_for_flow ? formats::Direction::Write : formats::Direction::Read;
    for (OptionProblem& problem : formats::find_format("ldif")->validate({.row = endpoint_.row}, direction)) {
      frame_.error(codes::invalid_shape, place_of(problem.field), std::move(problem.message), std::move(problem.hint));
    }
    if (!endpoint_.row.is(Kind::Record)) return;
    for (const Field& field : endpoint_.row.fields()) {
      const bool is_change = ldif::lower_case(field.name) == "changetype" && is_for_flow;
      if (is_change || (field.name == ldif::modifications_field && innermost(field.type).is(Kind::Record))) {
        frame_.error(codes::invalid_shape, place_of(field.name), "a row of `entries` is an entry, not a change",
                     "a sync with an `event` clause applies changes");
      } else if (!innermost(field.type).is_nested()) {
        for (OptionProblem& problem : spelling_problems(innermost(field.type), reads_))
          frame_.error(codes::invalid_option, place_of(field.name), problem.message, problem.hint);
      }
    }
    if (!is_for_flow) return;
    for (const char* name : {"filter", "scope", "referrals"}) {
      const Node* option = find_option(use_.call, name);
      if (option)
        frame_.name_error(codes::invalid_option, *option, fmt::format("`{}:` is for sources and syncs", name));
    }
    // An upsert would clear a declared attribute that the flow does not map.
    std::vector<Field> fields = endpoint_.row.fields();
    std::erase_if(fields, [&](const Field& field) {
      return use_.rows.is(Kind::Record) && !use_.rows.find_field(field.name) && !field.type.required() &&
             ldif::lower_case(field.name) != "dn";
    });
    endpoint_.row = Type::record(std::move(fields));
  }

  Location place_of(std::string_view field) const {
    if (!use_.shape) return field.empty() ? use_.rows_at : member_location(frame_, use_.rows_at, field);
    for (const Node* declared : use_.shape->all(Syntax::FieldType))
      if (declared->name == field) return frame_.name_at(*declared);
    return frame_.at(*use_.shape);
  }

  Frame& frame_;
  const EndpointUse& use_;
  plan::Endpoint& endpoint_;
  const bool reads_;
};

void finish_endpoint(Frame& frame, const EndpointUse& use, plan::Endpoint& endpoint, bool is_known) {
  EntriesEndpoint(frame, use, endpoint).check(is_known);
}

}  // namespace

ConnectionKind ldap_connection() {
  using enum OptionKind;
  return {"ldap",
          "An LDAP directory.",
          "URL",
          {{"user", Text, "The DN to log in as."},
           {"password", Text, "Its password, which may not be empty."},
           {"starttls", Bool, "Whether ldap:// is encrypted. By default it is, unless the server is on this machine."},
           {"ca", Text, "A PEM file of the authorities to trust, in place of the system's."},
           {"timeout", Duration, "How long to wait for an answer."}},
          finish_connection};
}

ServerEndpoint entries_endpoint() {
  using enum OptionKind;
  return {"entries",
          "The entries below a base in a directory.",
          {"ldap"},
          "base",
          {{"classes", Texts, "The object classes that the entries have, and that new ones get."},
           {"filter", Text, "An LDAP filter, in which `$name` is a param's value, escaped."},
           {"scope", Text, "How far the search goes from the base.", {"children", "one", "sub", "base"}},
           {"referrals", Text, "What to do where a part of the tree is on another server.", {"fail", "ignore"}},
           {"mode", Text, "What a flow does with an entry that is there.", {"append", "upsert"}, false}},
          finish_endpoint};
}

}  // namespace tenon::check
