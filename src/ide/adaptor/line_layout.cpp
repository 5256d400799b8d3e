#include "ide/adaptor/line_layout.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/fault.h"
#include "syntax/token.h"
#include "values/regex.h"

namespace tenon::ide::adaptor {
namespace {

std::string escaped(std::string_view literal, std::string_view special, bool doubles) {
  std::string text;
  for (const char byte : literal) {
    if (special.contains(byte)) text += doubles ? byte : '\\';
    text += byte;
  }
  return text;
}

std::string regex_of(const Element& field) {
  static const std::map<std::string, std::string_view> by_type = {{"STRING", ".*?"},
                                                                  {"BIG_DECIMAL", R"([-+.\deE]+)"},
                                                                  {"FLOAT", R"([-+.\deE]+)"},
                                                                  {"DOUBLE", R"([-+.\deE]+)"},
                                                                  {"DATE", R"([\d/-]+)"},
                                                                  {"TIME", R"([\d:.]+)"},
                                                                  {"TIMESTAMP", R"([\d/-]+[ T][\d:.]+)"}};
  if (!field.has("pattern")) {
    const auto found = by_type.find(field.get("type"));
    return std::string(found == by_type.end() ? R"([-+]?\d+)" : found->second);
  }
  std::string pattern = field.get("pattern");
  if (const auto regex = Regex::compile(pattern); !regex) {
    field.refuse("the `pattern` cannot be imported: " + regex.error(), "Tenon's regular expressions have RE2's syntax");
  }
  // The pattern is for the whole field, and will stand within the line.
  if (pattern.starts_with('^')) pattern.erase(0, 1);
  if (pattern.ends_with('$') && !pattern.ends_with("\\$")) pattern.pop_back();
  return pattern;
}

}  // namespace

LineLayout::LineLayout(const Element& record) : record_(record) {
  const std::string exp = record.get("exp");
  if (exp.find_first_of("\r\n") != std::string::npos) record.refuse("`exp` holds a line end, but a record is one line");
  for (size_t at = 0; at < exp.size(); ++at) {
    if (const size_t end = exp.find(')', at); exp.compare(at, 3, "($_") == 0 && end != std::string::npos) {
      const std::string name = exp.substr(at + 3, end - at - 3);
      const auto field = std::ranges::find(record.children, name, [](const Element& each) { return each.get("name"); });
      if (field == record.children.end())
        record.refuse(fmt::format("`exp` names `{}`, which is no field of the record", name));
      fields_.push_back(&*field);
      literals_.emplace_back();
      at = end;
    } else if (exp[at] != '\\' || at + 1 == exp.size()) {
      literals_.back() += exp[at];
    } else if (const char next = exp[++at]; next == 't' || !std::isalnum(static_cast<unsigned char>(next))) {
      literals_.back() += next == 't' ? '\t' : next;
    } else {
      record.refuse(fmt::format("`\\{}` in `exp` cannot be imported", next), "make it a field with a `pattern`");
    }
  }
}

bool LineLayout::holds(const std::string& field) const {
  return std::ranges::count(fields_, field, [](const Element* each) { return each->get("name"); }) > 0;
}

std::string LineLayout::for_writing() const {
  std::string pattern = escaped(literals_[0], "{}", true);
  for (size_t index = 0; index < fields_.size(); ++index) {
    pattern += "{" + fields_[index]->get("name") + "}" + escaped(literals_[index + 1], "{}", true);
  }
  return "pattern: " + syntax::spell_string(pattern);
}

std::string LineLayout::regex() const {
  constexpr std::string_view special = R"(\^$.|?*+()[]{})";
  std::string text = "^" + escaped(literals_[0], special, false);
  for (size_t index = 0; index < fields_.size(); ++index) {
    text += fmt::format("(?P<{}>{}){}", fields_[index]->get("name"), regex_of(*fields_[index]),
                        escaped(literals_[index + 1], special, false));
  }
  text += '$';
  if (const auto regex = Regex::compile(text); !regex)
    record_.refuse("the record cannot be imported: " + regex.error());
  return text.contains('"') ? syntax::spell_string(text) : "r\"" + text + '"';
}

std::string LineLayout::for_reading(bool has_rivals) const {
  for (const Element& field : record_.children) {
    const auto count = std::ranges::count(fields_, &field);
    if (count != 1)
      field.refuse(fmt::format("`{}` stands {} times in `exp`, and must stand once", field.get("name"), count));
  }
  const auto has_word = [](const std::string& literal) {
    return std::ranges::any_of(literal, [](unsigned char byte) { return std::isalnum(byte); });
  };
  // A pattern is easier to read, but its holes take any text.
  const bool needs_types = (has_rivals && std::ranges::none_of(literals_, has_word)) ||
                           std::ranges::count(literals_.begin() + 1, literals_.end() - 1, "") > 0 ||
                           std::ranges::any_of(fields_, [](const Element* field) { return field->has("pattern"); });
  // A hole ends at the first separator, which a date or time may hold itself.
  bool would_split = false;
  for (size_t index = 0; index + 1 < fields_.size(); ++index) {
    const std::string type = fields_[index]->get("type");
    const std::string& after = literals_[index + 1];
    would_split |=
        (type == "DATE" || type.starts_with("TIME")) && after.size() == 1 && std::string_view(" :-/.").contains(after);
  }
  return needs_types || would_split ? "regex: " + regex() : for_writing();
}

}  // namespace tenon::ide::adaptor
