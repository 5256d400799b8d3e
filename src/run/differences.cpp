#include "run/differences.h"

#include <fmt/format.h>
#include <algorithm>

#include "values/gather.h"
#include "values/json_printer.h"
#include "values/utf8.h"
#include "values/value_printer.h"

namespace tenon::run {
namespace {

constexpr size_t longest_value = 200;

struct Cell {
  const Column& column;
  size_t row;

  bool is_null() const { return column.is_null(row); }
  Cell field(size_t index) const { return {column.field(index), row}; }
  size_t size() const { return column.ranges()[row].size; }
  Cell item(size_t index) const { return {*column.items, column.ranges()[row].begin + index}; }
};

class Comparison {
 public:
  void compare(const std::string& path, const Type& type, Cell actual, Cell expected) {
    if (!type.is_nested() || actual.is_null() || expected.is_null()) {
      const std::string got = spell(type, actual);
      const std::string wanted = spell(type, expected);
      if (got != wanted) found.push_back(fmt::format("{} is {}, but {} is expected", path, cut(got), cut(wanted)));
    } else if (type.is(Kind::Record)) {
      for (size_t i = 0; const Field& field : type.fields()) {
        compare(path + "." + spell_field_name(field.name), field.type, actual.field(i), expected.field(i));
        ++i;
      }
    } else {
      compare_lists(path, type.item(), actual, expected);
    }
  }

  std::vector<std::string> found;

 private:
  void compare_lists(const std::string& path, const Type& item, Cell actual, Cell expected) {
    const size_t shared = std::min(actual.size(), expected.size());
    const auto item_path = [&](size_t index) { return fmt::format("{}[{}]", path, index + 1); };
    if (actual.size() != expected.size()) {
      found.push_back(fmt::format("{} has {} item{}, but {} {} expected", path, actual.size(),
                                  actual.size() == 1 ? "" : "s", expected.size(), expected.size() == 1 ? "is" : "are"));
    }
    for (size_t i = 0; i < shared; ++i) compare(item_path(i), item, actual.item(i), expected.item(i));
    for (size_t i = shared; i < actual.size(); ++i) {
      found.push_back(fmt::format("{} is not expected: {}", item_path(i), cut(spell(item, actual.item(i)))));
    }
    for (size_t i = shared; i < expected.size(); ++i) {
      found.push_back(fmt::format("{} is missing: {}", item_path(i), cut(spell(item, expected.item(i)))));
    }
  }

  std::string spell(const Type& type, Cell cell) {
    if (cell.is_null()) return "null";
    Faults faults;
    const Column& value = slice(arena_, cell.column, cell.row, 1);
    const bool as_json = type.is_nested() || type.is(Kind::Text);
    const Column& text =
        as_json ? JsonPrinter(type).to_text(value, arena_, faults) : ValuePrinter(type).to_text(value, arena_);
    return std::string(text.texts()[0]);
  }

  static std::string cut(const std::string& text) {
    const size_t size = skip_code_points(text, longest_value);
    return size < text.size() ? text.substr(0, size) + "…" : text;
  }

  Arena arena_;
};

}  // namespace

std::vector<std::string> describe_differences(const std::string& name, const Type& type, const Column& actual,
                                              const Column& expected) {
  Comparison comparison;
  comparison.compare(name, type, {actual, 0}, {expected, 0});
  return std::move(comparison.found);
}

}  // namespace tenon::run
