#include "check/tables.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/codes.h"
#include "base/suggest.h"
#include "check/coercions.h"
#include "check/options.h"
#include "check/query_parameters.h"
#include "check/type_parts.h"
#include "functions/coercion.h"
#include "values/value_reader.h"

namespace tenon::check {
namespace {

class TableEndpoint {
 public:
  TableEndpoint(Frame& frame, const EndpointUse& use, plan::Endpoint& endpoint)
      : frame_(frame),
        session_(frame.session),
        use_(use),
        endpoint_(endpoint),
        text_(*positional_arguments(use.call)[1]->value()),
        reads_(use.direction == formats::Direction::Read),
        is_query_(endpoint.format == "query") {}

  void check(bool is_known) {
    if (is_query_ && !reads_) {
      frame_.name_error(codes::unknown_endpoint, use_.call, "a `query` can only be read", "write into a `table`");
      return;
    }
    if (is_query_) is_known &= bind_parameters(frame_, text_, endpoint_);
    if (is_known && endpoint_.subject.empty()) {
      frame_.error(codes::invalid_option, text_, is_query_ ? "the query is empty" : "the table's name is empty");
      return;
    }
    if (use_.shape && !is_flat(endpoint_.row, frame_.at(*use_.shape))) return;
    if (use_.shape) check_spellings();
    const bool is_of_spark = endpoint_.connection && endpoint_.connection->kind == "spark";
    if (is_of_spark && reads_ && !use_.shape) {
      frame_.error(codes::invalid_shape, use_.call, "a table of Spark's needs a shape",
                   "list its columns, as in `{ id: int }`");
      return;
    }
    const bool is_answered = is_known && !is_of_spark && ask_catalogue();
    reads_ ? check_source(is_answered) : check_target(is_answered);
  }

 private:
  /// False if the database cannot be asked. A test never asks.
  bool ask_catalogue() {
    if (session_.test || !session_.environment.describe) return false;
    try {
      endpoint_.table = session_.environment.describe(endpoint_, reads_);
      return true;
    } catch (const Failure& failure) {
      if (failure.status == ExitStatus::Usage) {
        frame_.error(failure.code, text_, failure.message, failure.hint);
      } else {
        note_unknown(failure);
      }
      return false;
    }
  }

  /// It fails a run that uses the endpoint, and no check: another script may yet make the table.
  void note_unknown(const Failure& failure) {
    if (session_.environment.purpose == Purpose::Check) {
      session_.report({failure.code, frame_.at(use_.call), "its columns are not checked: " + failure.message,
                       failure.hint, Severity::Warning});
      if (reads_ && !use_.shape && !session_.failure) session_.failure = failure;
    } else if (reads_) {
      session_.unreadable.emplace(use_.call.parent, failure);
      endpoint_.row = {};
    } else if (frame_.place == Place::Script) {
      session_.incomplete = true;
      if (!session_.failure) session_.failure = failure;
    }
  }

  bool is_flat(const Type& row, Location at) {
    if (!row.is(Kind::Record) || row.fields().empty()) {
      frame_.error(codes::invalid_shape, at, fmt::format("a table's row is a record of columns, not {}", describe(row)),
                   "name each column, as in `{ id: … }`");
    } else if (const auto nested = std::ranges::find_if(row.fields(), &Type::is_nested, &Field::type);
               nested != row.fields().end()) {
      frame_.error(codes::invalid_shape, at,
                   fmt::format("`{}` is a list or record, which no column holds", nested->name),
                   reads_ ? "declare it as `json` or `text`" : "write its parts as columns, or use `to_json`");
    } else {
      return true;
    }
    endpoint_.row = {};
    return false;
  }

  void check_spellings() const {
    for (const Field& field : endpoint_.row.fields()) {
      for (OptionProblem& problem : spelling_problems(field.type, reads_))
        frame_.error(codes::invalid_option, place_of(field.name), std::move(problem.message), std::move(problem.hint));
    }
  }

  void check_source(bool is_answered) {
    if (!is_answered) return;
    std::vector<Field> fields;
    for (const plan::TableColumn& column : endpoint_.table->columns) {
      if (std::ranges::count(fields, column.name, &Field::name) > 0) {
        frame_.error(codes::repeated_name, text_, fmt::format("the query has two columns `{}`", column.name),
                     "rename one with `as`");
        return;
      }
      fields.push_back({column.name, column.type});
    }
    if (!use_.shape) endpoint_.row = Type::record(std::move(fields));
    for (const Field& field : endpoint_.row.fields()) {
      const plan::TableColumn* column = find_column(field.name, place_of(field.name));
      if (column && column->type.is(Kind::DateTime) && field.type.is(Kind::Timestamp) &&
          !field.type.options().has("zone")) {
        frame_.error(codes::invalid_shape, place_of(field.name), fmt::format("the column `{}` has no zone", field.name),
                     R"(name it, as in `timestamp(zone: "UTC")`)");
      }
    }
    if (const std::optional<std::string> cursor = endpoint_.options.text("cursor")) {
      const plan::TableColumn* column = find_column(*cursor, option_at("cursor"));
      if (column &&
          std::ranges::count(std::array{Kind::Float, Kind::Bool, Kind::Bytes, Kind::Json}, column->type.kind())) {
        frame_.error(codes::invalid_option, option_at("cursor"),
                     fmt::format("a cursor cannot be {}", describe(column->type)), "use a number or a time that grows");
      }
    }
  }

  void check_target(bool is_answered) {
    const bool has_rows = is_sound(use_.rows);
    if (session_.schemas.has_stand_in(use_.rows) && !use_.shape) {
      use_whole(frame_, {.type = use_.rows, .at = use_.rows_at});
      endpoint_.row = use_.rows;
      return;
    }
    if (!use_.shape && (!has_rows || !is_flat(use_.rows, use_.rows_at))) return;
    std::vector<Field> fields = (use_.shape ? endpoint_.row : use_.rows).fields();
    // Where the table is there, a declared field that the flow does not map is left to it.
    if (endpoint_.table && has_rows && use_.rows.is(Kind::Record)) {
      std::erase_if(fields,
                    [&](const Field& field) { return !field.type.required() && !use_.rows.find_field(field.name); });
    }
    for (Field& field : fields) {
      const plan::TableColumn* column = endpoint_.table ? find_column(field.name, place_of(field.name)) : nullptr;
      if (column) fit_column(field, *column);
      if (field.type.is(Kind::Null)) field.type = Kind::Text;
    }
    endpoint_.row = Type::record(std::move(fields));
    if (is_sound(endpoint_.row)) check_mode(is_answered);
  }

  /// A value that Tenon converts by itself takes the column's type. Some others the database can read as they are.
  void fit_column(Field& field, const plan::TableColumn& column) const {
    const Kind given = field.type.kind();
    const Kind held = column.type.kind();
    const bool is_flag =
        endpoint_.connection->kind != "postgres" && std::minmax({given, held}) == std::pair(Kind::Bool, Kind::Int);
    const bool is_readable = held == Kind::Text || is_flag || (given == Kind::Text && held == Kind::Json);
    if (column.is_computed) {
      frame_.error(codes::invalid_shape, place_of(field.name),
                   fmt::format("the database works out the column `{}` itself", field.name), "leave the field out");
    } else if (functions::coercion(plain_type(field.type), column.type)) {
      const bool has_more_places =
          given == Kind::Decimal && held == Kind::Decimal && column.fraction_digits > column.type.scale();
      const Type type = has_more_places
                            ? Type::decimal(max_precision, std::min(field.type.scale(), column.fraction_digits))
                            : column.type;
      field.type = type.with_required(field.type.required());
    } else if (!is_readable) {
      frame_.error(codes::wrong_type, place_of(field.name),
                   fmt::format("the column `{}` takes {}, but this is {}", field.name, describe(column.type),
                               describe(field.type)),
                   given == Kind::Timestamp ? R"(choose its zone, as in `to_zone(…, "UTC")`)"
                   : held == Kind::Timestamp && given == Kind::DateTime
                       ? R"(name its zone, as in `from_zone(…, "UTC")`)"
                       : fmt::format("declare its type in the source, or convert it with `{}(…)`", kind_name(held)));
    }
  }

  void check_mode(bool is_answered) {
    const std::string mode = endpoint_.options.text("mode").value_or("append");
    const plan::Table* table = endpoint_.table.get();
    if (endpoint_.options.has("empty") && mode != "replace") {
      frame_.error(codes::invalid_option, option_at("empty"), R"(`empty:` goes with `mode: "replace"`)");
    }
    if (mode == "upsert" && !endpoint_.options.has("key") && table && table->has_primary_key) {
      endpoint_.options.set("key", table->keys[0]);
    }
    const TextList key = endpoint_.options.texts("key");
    for (const std::string& name : key) {
      if (endpoint_.row.find_field(name) && std::ranges::count(key, name) == 1) continue;
      frame_.error(codes::invalid_option, option_at("key"),
                   fmt::format(fmt::runtime(endpoint_.row.find_field(name) ? "the key names `{}` twice"
                                                                           : "the rows lack `{}`, which is in the key"),
                               name),
                   did_you_mean(name, field_names(endpoint_.row)));
      return;
    }
    if (mode != "upsert" || !is_answered) return;
    if (key.empty()) {
      frame_.error(codes::invalid_option, option_at("mode"), "an upsert needs a key", R"(add `key: ["id"]`)");
    } else if (table && !table->is_view && !table->has_key(key)) {
      frame_.error(codes::invalid_option, option_at("key"),
                   fmt::format("the table has no primary or unique key on `{}`", fmt::join(key, "`, `")),
                   "an upsert finds its rows by such an index, so create one");
    }
  }

  const plan::TableColumn* find_column(const std::string& name, Location at) const {
    if (const plan::TableColumn* column = endpoint_.table->find(name)) return column;
    std::vector<std::string> names;
    for (const plan::TableColumn& column : endpoint_.table->columns) names.push_back(column.name);
    const std::string hint = did_you_mean(name, names);
    frame_.error(codes::unknown_field, at, fmt::format("the {} has no column `{}`", endpoint_.format, name),
                 hint.empty() ? fmt::format("it has `{}`", fmt::join(names, "`, `")) : hint);
    return nullptr;
  }

  Location option_at(std::string_view name) const {
    const Node* option = find_option(use_.call, name);
    return frame_.at(option ? *option : use_.call);
  }

  Location place_of(std::string_view field) const {
    if (!use_.shape) return reads_ ? frame_.at(use_.call) : member_location(frame_, use_.rows_at, field);
    for (const Node* declared : use_.shape->all(Syntax::FieldType))
      if (declared->name == field) return frame_.name_at(*declared);
    return frame_.at(*use_.shape);
  }

  Frame& frame_;
  Session& session_;
  const EndpointUse& use_;
  plan::Endpoint& endpoint_;
  const Node& text_;
  const bool reads_;
  const bool is_query_;
};

void finish(Frame& frame, const EndpointUse& use, plan::Endpoint& endpoint, bool is_known) {
  endpoint.declared_as = use.call.parent->name;
  TableEndpoint(frame, use, endpoint).check(is_known);
}

}  // namespace

ServerEndpoint table_endpoint() {
  using enum OptionKind;
  return {
      "table",
      "A table or view in a database.",
      {"sqlite", "postgres", "mariadb", "spark"},
      "name",
      {{"mode", Text, "What becomes of the rows that are there.", {"append", "upsert", "replace"}, false},
       {"key", Texts, "The columns that identify a row: an upsert's key, and a new table's primary key.", {}, false},
       {"empty", Bool, "Lets a flow with no rows replace the table.", {}, false},
       {"cursor",
        Text,
        "A column that grows. Only rows that are new since the last good run are read.",
        {},
        true,
        false}},
      finish};
}

ServerEndpoint query_endpoint() {
  return {
      "query", "The rows of a SELECT, in which `$name` is a bound param.", {"sqlite", "postgres", "mariadb"}, "SQL", {},
      finish};
}

}  // namespace tenon::check
