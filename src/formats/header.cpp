#include "formats/header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/codes.h"
#include "values/utf8.h"

namespace tenon::formats {
namespace {

constexpr size_t most_listed = 40;

/// A name with no case, white space or `_`, in one normal form.
std::string header_key(std::string_view name) {
  utf8proc_uint8_t* folded = nullptr;
  const auto options = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
                                 static_cast<utf8proc_option_t>(options));
  std::string key = size < 0 ? std::string(name) : std::string(folded, folded + size);
  std::free(folded);
  std::erase_if(key, [](char byte) { return byte == '_' || byte == ' ' || (byte >= '\t' && byte <= '\r'); });
  return key;
}

/// The names of one row's columns, indexed.
class Columns {
 public:
  explicit Columns(HeaderCells cells) : cells_(cells), names_(column_names(cells)) {
    for (size_t column = 0; column < names_.size(); ++column) {
      by_name_.emplace(names_[column], column);
      by_key_[header_key(cells[column])].push_back(column);
    }
  }

  const std::vector<std::string>& names() const { return names_; }

  /// An exact name comes first, and each column serves one field.
  std::vector<std::optional<size_t>> find(const std::vector<Field>& fields) {
    std::vector<std::optional<size_t>> found(fields.size());
    taken_.assign(names_.size(), false);
    for (size_t field = 0; field < fields.size(); ++field)
      if (const auto exact = by_name_.find(fields[field].name); exact != by_name_.end())
        taken_[*(found[field] = exact->second)] = true;
    for (size_t field = 0; field < fields.size(); ++field)
      if (!found[field] && (found[field] = free_column(fields[field].name))) taken_[*found[field]] = true;
    return found;
  }

  /// After `find`: a column that serves no field, and fits this name as well as `chosen` does.
  std::optional<size_t> rival(const std::string& name, size_t chosen) const {
    const auto alike = by_key_.find(header_key(name));
    if (name != names_[chosen] || alike == by_key_.end()) return free_column(name);
    for (const size_t column : alike->second)
      if (!taken_[column] && trim(cells_[column]) == name) return column;
    return std::nullopt;
  }

  bool is_taken(size_t column) const { return taken_[column]; }

 private:
  std::optional<size_t> free_column(const std::string& name) const {
    const auto alike = by_key_.find(header_key(name));
    if (alike == by_key_.end() || alike->first.empty()) return std::nullopt;
    for (const size_t column : alike->second)
      if (!taken_[column]) return column;
    return std::nullopt;
  }

  HeaderCells cells_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> by_name_;
  std::unordered_map<std::string, std::vector<size_t>> by_key_;
  std::vector<bool> taken_;
};

std::string list_names(const std::vector<std::string>& names) {
  std::vector<std::string> quoted;
  for (size_t index = 0; index < std::min(names.size(), most_listed); ++index)
    quoted.push_back(quote_value(names[index]));
  if (names.size() > most_listed) quoted.push_back(fmt::format("and {} more", names.size() - most_listed));
  return fmt::format("{}", fmt::join(quoted, ", "));
}

}  // namespace

std::vector<std::string> column_names(HeaderCells cells) {
  while (!cells.empty() && trim(cells.back()).empty()) cells = cells.first(cells.size() - 1);
  std::unordered_set<std::string> reserved;
  for (const std::string& cell : cells) reserved.emplace(trim(cell));
  std::unordered_map<std::string, size_t> uses;
  std::vector<std::string> names;
  for (const std::string& cell : cells) {
    const bool is_blank = trim(cell).empty();
    const std::string stem = is_blank ? fmt::format("column_{}", names.size() + 1) : std::string(trim(cell));
    std::string name = stem;
    if (is_blank || uses[stem]++ > 0) {
      size_t& count = uses[stem];
      for (size_t suffix = std::max<size_t>(count, 2); !reserved.insert(name).second; ++suffix)
        name = fmt::format("{}_{}", stem, suffix);
    }
    names.push_back(std::move(name));
  }
  return names;
}

OptionSpec header_option() {
  return {"header", OptionKind::Bool, "Whether a row names the columns. If not, fields go by position."};
}

OptionSpec other_columns_option() {
  return {.name = "others",
          .kind = OptionKind::Text,
          .description = "Adds the columns that the shape does not name, as text.",
          .choices = {"keep"},
          .for_targets = false};
}

void add_table_problems(const Type& row, Direction direction, std::vector<OptionProblem>& problems) {
  if (row.is(Kind::Invalid)) return;
  if (!row.is(Kind::Record) || row.fields().empty())
    return problems.push_back({"a row of a table is a record with at least one field"});
  for (const Field& field : row.fields()) {
    if (!field.type.is_nested()) continue;
    problems.push_back({fmt::format("`{}` is a {}, but a cell holds one value", field.name,
                                    field.type.is(Kind::List) ? "list" : "record"),
                        direction == Direction::Write ? "map its parts to columns, or use `join(…)` or `to_json(…)`"
                                                      : "declare it as `text` or `json`",
                        "", field.name});
  }
}

bool takes_columns_from_header(const Spec& spec) {
  return spec.row.is(Kind::Invalid) || spec.options.text("others") == "keep";
}

Type type_with_other_columns(const Type& declared, HeaderCells cells) {
  Columns columns(cells);
  std::vector<Field> fields;
  for (const std::string& name : columns.names()) fields.push_back({name, Kind::Text});
  if (declared.is(Kind::Record)) {
    const auto found = columns.find(declared.fields());
    for (size_t field = 0; field < found.size(); ++field)
      if (found[field]) fields[*found[field]] = declared.fields()[field];
  }
  Options whole_header;
  whole_header.set("others", std::string("keep"));
  return Type::record(std::move(fields)).with_options(std::move(whole_header));
}

bool shows_title(const TitleSigns& signs) {
  if (signs.has_gap_above) return true;
  const bool is_mostly_wide = 2 * signs.wide_rows_below > signs.rows_below;
  if (signs.has_values_below) return is_mostly_wide || signs.rows_above == 1;
  return signs.first_row_is_one_cell && signs.filled_cells > 2 && is_mostly_wide;
}

HeaderFinder::HeaderFinder(Type row, std::string file) : row_(std::move(row)), file_(std::move(file)) {}

std::optional<std::vector<size_t>> HeaderFinder::match(HeaderCells cells, int64_t line) {
  const std::vector<Field>& fields = row_.fields();
  Columns columns(cells);
  if (columns.names().empty()) return std::nullopt;
  const auto found = columns.find(fields);
  std::vector<std::string> missing;
  for (size_t field = 0; field < fields.size(); ++field)
    if (!found[field]) missing.push_back(fields[field].name);
  if (!missing.empty()) {
    const bool is_wider =
        missing.size() == missing_.size() && line == nearest_line_ && columns.names().size() > nearest_.size();
    if (nearest_.empty() || missing.size() < missing_.size() || is_wider) {
      nearest_ = columns.names();
      missing_ = std::move(missing);
      nearest_line_ = line;
    }
    return std::nullopt;
  }
  // One name may be a value by chance, in a table whose header is further up.
  const bool is_in_table = line != nearest_line_ && nearest_.size() >= std::max<size_t>(columns.names().size(), 2);
  if (fields.size() == 1 && is_in_table) return std::nullopt;

  std::vector<size_t> places;
  const bool keeps_others = row_.options().has("others");
  for (size_t field = 0; field < fields.size(); ++field) {
    places.push_back(*found[field]);
    if (const auto rival = columns.rival(fields[field].name, places.back())) {
      Failure failure(
          codes::malformed_file,
          fmt::format("columns {} and {} both have the name `{}`", places.back() + 1, *rival + 1, fields[field].name),
          file_, line);
      failure.hint =
          fmt::format("declare both, as `{}` and `{}`", columns.names()[places.back()], columns.names()[*rival]);
      throw failure;
    }
  }
  for (size_t column = 0; keeps_others && column < columns.names().size(); ++column) {
    if (columns.is_taken(column)) continue;
    Failure failure(
        codes::malformed_file,
        fmt::format("the column {} is not in the source's first file", quote_value(columns.names()[column])), file_,
        line);
    failure.hint = "declare the columns that are needed in a shape, without `others:`";
    throw failure;
  }
  return places;
}

Failure HeaderFinder::not_found() const {
  if (nearest_.empty()) return {codes::not_in_file, "the file is empty: it has no header", file_};
  Failure failure(
      codes::not_in_file,
      fmt::format("there is no column {}; the columns found are {}", list_names(missing_), list_names(nearest_)), file_,
      nearest_line_);
  if (missing_.size() == row_.fields().size()) failure.hint = "if the file has no header, add `header: false`";
  if (nearest_.front().contains('\0')) failure.hint = R"(if the file is UTF-16, add `encoding: "UTF-16LE"`)";
  return failure;
}

}  // namespace tenon::formats
