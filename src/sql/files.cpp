#include "sql/files.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <filesystem>

#include "sql/conversions.h"
#include "sql/result.h"

namespace tenon::sql {
namespace {

void check_file(Composer& composer, const plan::Endpoint& file, std::initializer_list<std::string_view> options) {
  composer.at = file.at;
  const std::string_view engine = composer.dialect.title;
  if (!composer.has("@csv_view")) composer.refuse(fmt::format("{} reads no files", engine));
  if (file.format != "csv" && file.format != "jsonl")
    composer.refuse(fmt::format("{} gets only csv and jsonl files, not {}", engine, file.format));
  if (file.path == "-" || file.path.empty()) composer.refuse(fmt::format("{} needs a file's path", engine));
  if (!file.row.is(Kind::Record) || file.row.is_keyed()) composer.refuse("SQL needs rows that are records");
  for (const auto& [name, setting] : file.options.all()) {
    if (!std::ranges::count(options, name))
      composer.refuse(fmt::format("{} has nothing with the meaning of `{}:`", engine, name));
  }
}

std::string spell_path(Composer& composer, const std::string& path) {
  if (path.find_first_of("?[]{}\\") != std::string::npos)
    composer.refuse(fmt::format("{} would take this path for a pattern", composer.dialect.title));
  return composer.quote(
      composer.dialect.is_distributed ? "file:" + std::filesystem::absolute(path).lexically_normal().string() : path);
}

std::string separator_of(Composer& composer, const plan::Endpoint& file) {
  return composer.quote(file.options.text("separator").value_or(","));
}

std::string json_schema(Composer& composer, const Type& record, std::string_view between) {
  std::vector<std::string> members;
  for (const Field& field : record.fields()) {
    const std::string type =
        field.type.is(Kind::Record) ? fmt::format("STRUCT<{}>", json_schema(composer, field.type, ": ")) : "STRING";
    members.push_back(fmt::format("{}{}{}", composer.quote_name(field.name), between, type));
  }
  return fmt::format("{}", fmt::join(members, ", "));
}

/// Reads the cells or members that a shape declares. Each is checked, used or not.
class FileReader {
 public:
  FileReader(Composer& composer, const plan::Source& source, std::string_view name)
      : composer_(composer), source_(source), name_(name), is_json_(source.endpoint.format == "jsonl") {}

  Term open() {
    const plan::Endpoint& file = source_.endpoint;
    const std::string view = composer_.layers.fresh_name("tenon_file");
    const std::string detail = is_json_ ? json_schema(composer_, file.row, " ") : separator_of(composer_, file);
    composer_.preparations.push_back(composer_.format(is_json_ ? "@jsonl_view($1, $2, $3)" : "@csv_view($1, $2, $3)",
                                                      {view, spell_path(composer_, file.path), detail}));
    const std::string place = composer_.layers.fresh_name("place");
    Layer layer{.passes_all = false,
                .columns = {{composer_.format("@file_order"), place}},
                .clauses = {"FROM " + view},
                .is_open = false};
    if (!is_json_ && file.row.fields().size() > 1) layer.clauses.push_back("WHERE " + composer_.format("@has_cells"));
    first_layer_ = composer_.layers.add(std::move(layer), source_.name);
    composer_.rows = {.layer = first_layer_, .order = {place}, .is_sorted = !composer_.dialect.is_distributed};
    const std::string root = is_json_ ? composer_.format("@json_root") : "";
    if (!root.empty()) check_object(take(root, "line"));
    return read_record(file.row, root, "");
  }

 private:
  std::string take(const std::string& sql, std::string_view hint) {
    const std::string name = composer_.layers.fresh_name(fmt::format("{}_{}", name_, hint));
    composer_.layers[first_layer_].columns.push_back({sql, name});
    return name;
  }

  void check_object(const std::string& json) {
    if (!composer_.has("@json_is_not_object")) return;
    composer_.hazards.push_back({composer_.format("@json_is_not_object($1)", {json}), codes::invalid_value,
                                 fmt::format("an object is expected in {}", source_.endpoint.path)});
  }

  std::string member(const std::string& owner, const std::string& name) {
    if (!is_json_) return composer_.quote_name(name);
    if (name.find_first_of("/~") != std::string::npos)
      composer_.refuse(fmt::format("SQL cannot find the member `{}`", name));
    return composer_.format("@json_member($1, $2, $3)", {owner, (owner.empty() ? "" : ".") + composer_.quote_name(name),
                                                         composer_.quote("/" + name)});
  }

  Term read_record(const Type& type, const std::string& owner, const std::string& presence) {
    Term record{.type = type, .sql = presence};
    for (const Field& field : type.fields()) {
      const std::string sql = member(owner, field.name);
      const std::string column = take(sql, field.name);
      if (field.type.is(Kind::List) || field.type.is(Kind::Json))
        composer_.refuse(fmt::format("SQL has no type for `{}`, which is {}", field.name, field.type.to_string()));
      const size_t first = composer_.hazards.size();
      Term value;
      if (field.type.is(Kind::Record)) {
        check_object(column);
        value = read_record(field.type, sql, composer_.format("coalesce(@json_is_object($1), FALSE)", {column}));
      } else {
        value = read_scalar(field, column);
      }
      if (field.type.required()) {
        const std::string is_null =
            composer_.format(field.type.is(Kind::Record) ? "NOT $1" : "$1 IS NULL", {value.sql});
        composer_.add_hazard(codes::missing_value,
                             presence.empty() ? is_null : composer_.format("$1 AND $2", {presence, is_null}));
      }
      if (!field.type.is(Kind::Record)) blame(field, first);
      record.parts.push_back(std::move(value));
    }
    return record;
  }

  Term read_scalar(const Field& field, const std::string& column) {
    Term text = make_term(Kind::Text, column);
    if (is_json_)
      text.sql =
          composer_.column(composer_.apply("json_scalar", {make_term(field.type, column)}, Kind::Text).sql, field.name);
    const Term value = read_value(composer_, text, field.type);
    Term named = make_term(field.type.with_options({}), composer_.column(value.sql, field.name));
    return named;
  }

  void blame(const Field& field, size_t first) {
    for (Hazard& hazard : std::span(composer_.hazards).subspan(first)) {
      const std::string what = hazard.code == codes::beyond_engine
                                   ? fmt::format("is not in the plain spelling that {} reads", composer_.dialect.title)
                               : hazard.code == codes::missing_value ? "is required, but is null"
                                                                     : "is not a valid " + field.type.to_string();
      hazard.message = fmt::format("`{}` in {} {}", field.name, source_.endpoint.path, what);
    }
  }

  Composer& composer_;
  const plan::Source& source_;
  std::string_view name_;
  bool is_json_;
  size_t first_layer_ = 0;
};

}  // namespace

Term open_file(Composer& composer, const plan::Source& source, std::string_view name) {
  if (!composer.has("@csv_view"))
    composer.refuse(fmt::format("`{}` is a file, which {} does not read", source.name, composer.dialect.title));
  check_file(composer, source.endpoint, {"separator", "others"});
  const std::string file = std::filesystem::path(source.endpoint.path).filename();
  if (composer.dialect.is_distributed && (file.starts_with('_') || file.starts_with('.')))
    composer.refuse("Spark passes over a file whose name starts with `_` or `.`");
  return FileReader(composer, source, name).open();
}

std::string write_file(Composer& composer, const plan::Endpoint& target, const std::string& path, const Term& row) {
  check_file(composer, target, {"separator", "header"});
  if (composer.dialect.is_distributed && (target.path.ends_with(".gz") || target.path.ends_with(".zst")))
    composer.refuse("Spark writes a folder of parts, not one packed file");
  if (target.format == "jsonl") {
    const std::string select = select_or_raise(composer, {{spell_json(composer, row, true).sql, "line"}});
    return composer.format("@write_lines($1, $2)", {select, spell_path(composer, path)});
  }
  std::vector<Output> outputs;
  for (size_t i = 0; i < row.parts.size(); ++i) {
    if (row.parts[i].type.is_nested()) composer.refuse("SQL writes only single values into cells");
    outputs.push_back({spell_value(composer, row.parts[i], true).sql, target.row.fields()[i].name});
  }
  const std::string select = select_or_raise(composer, std::move(outputs));
  return composer.format("@write_csv($1, $2, $3, $4)",
                         {select, spell_path(composer, path), separator_of(composer, target),
                          target.options.flag("header").value_or(true) ? "true" : "false"});
}

}  // namespace tenon::sql
