#include "formats/ldif/record.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text_records.h"
#include "simd/first_line.h"
#include "simd/scan.h"
#include "values/base64.h"
#include "values/digits.h"
#include "values/utf8.h"

namespace tenon::formats::ldif {
namespace {

constexpr std::string_view end_of_modification = "-";

bool is_alphanumeric(char byte) { return is_digit(byte) || static_cast<uint8_t>((byte | 0x20) - 'a') < 26; }

bool is_named(const Line& line, std::string_view name) {
  return line.name.size() == name.size() && equals_ignoring_ascii_case(line.name, name);
}

}  // namespace

bool is_attribute_name(std::string_view name) {
  // Active Directory adds options such as `;range=0-*`, and some servers allow `_`.
  const auto is_allowed = [](char byte) { return is_alphanumeric(byte) || std::string_view("-;._=*").contains(byte); };
  return !name.empty() && is_alphanumeric(name[0]) && std::ranges::all_of(name, is_allowed);
}

bool is_operation(std::string_view name) {
  return name == "add" || name == "delete" || name == "replace" || name == "increment";
}

std::string lower_case(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), ascii_lower);
  return lower;
}

std::optional<Change> find_change(std::string_view changetype) {
  const std::string name = lower_case(trim(changetype));
  if (name == "add") return Change::Add;
  if (name == "delete") return Change::Delete;
  if (name == "modify") return Change::Modify;
  if (name == "modrdn" || name == "moddn") return Change::Rename;
  return std::nullopt;
}

BlockCutter::Cut cut_at_empty_line(std::string_view text, bool at_end) {
  if (at_end) return {text.size()};
  for (size_t size = cut_at_line_end(text, false).size; size > 0;) {
    const size_t last = size - (text.substr(0, size).ends_with("\r\n") ? 2 : 1);
    const size_t start = text.substr(0, last).find_last_of("\r\n") + 1;
    if (start == last) return {size};
    size = start;
  }
  return {};
}

RecordParser::RecordParser(const std::string& file, const TextBlock& block, Arena& arena)
    : file_(file), block_(block), arena_(arena), rest_(block.text()), valid_size_(simd::valid_utf8_prefix(rest_)) {}

std::string_view RecordParser::take_line() {
  const std::string_view line = simd::first_line(rest_);
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : !rest_.empty());
  line_end_ = line.end();
  return line;
}

/// Spaces alone on a line go on with a value only if more follows. Otherwise an editor left them on an empty line.
bool RecordParser::is_at_continuation() const {
  if (!rest_.starts_with(' ')) return false;
  const std::string_view line = simd::first_line(rest_);
  return !is_blank(line) || rest_.substr(after_line_end(rest_, line.size())).starts_with(' ');
}

std::string_view RecordParser::take_unfolded_line() {
  std::string_view line = take_line();
  const auto offset = static_cast<size_t>(line.begin() - block_.text().begin());
  if (!line.empty() && is_at_continuation()) {
    for (unfolded_ = line; is_at_continuation();) unfolded_ += take_line().substr(1);
    line = arena_.copy(unfolded_);
  }
  // A fold may fall inside a character, so only the unfolded line tells.
  if (valid_size_ < block_.text().size() && simd::valid_utf8_prefix(line) < line.size()) {
    throw not_utf8(file_, block_, offset + simd::valid_utf8_prefix(block_.text().substr(offset)));
  }
  return line;
}

const Record* RecordParser::next() {
  while (!rest_.empty()) {
    record_.text = {};
    record_.problem.clear();
    record_.change = Change::None;
    record_.lines.clear();
    record_.modifications.clear();
    record_.values.clear();
    while (!rest_.empty()) {
      const char* start = rest_.begin();
      const std::string_view line = take_unfolded_line();
      if (line.empty() || (is_blank(line) && rest_.starts_with("dn:"))) break;
      if (line[0] == '#' || is_blank(line) || (record_.text.empty() && line.starts_with("version:"))) continue;
      record_.text = {record_.text.empty() ? start : record_.text.begin(), line_end_};
      add_line(line);
    }
    if (record_.text.empty() || (record_.problem.empty() && is_about_search())) continue;
    if (record_.problem.empty()) find_change_type();
    return &record_;
  }
  return nullptr;
}

void RecordParser::add_line(std::string_view text) {
  if (text[0] == '-' && trim_end(text) == end_of_modification) return record_.lines.push_back({end_of_modification});
  const size_t colon = simd::find_first(text, [](simd::Chunk chunk) { return chunk == ':'; });
  Line line{.name = text.substr(0, colon)};
  if (colon == text.size() || !is_attribute_name(line.name)) {
    return refuse(fmt::format("expected a line such as `name: value`, but found {}", quote_value(text)));
  }
  text.remove_prefix(colon + 1);
  const bool is_base64 = text.starts_with(':');
  line.is_url = text.starts_with('<');
  text.remove_prefix(is_base64 || line.is_url);
  line.value = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  if (is_base64) {
    char* end = parse_base64(arena_.reserve(text.size()), line.value);
    if (!end) return refuse(fmt::format("the value of `{}::` is not Base64: {}", line.name, quote_value(line.value)));
    line.value = arena_.keep(end);
    line.is_text = simd::valid_utf8_prefix(line.value) == line.value.size();
  }
  if (!record_.lines.empty() && is_named(line, "dn")) refuse("a second `dn:` needs an empty line before it");
  record_.lines.push_back(line);
}

bool RecordParser::is_about_search() {
  const std::vector<Line>& lines = record_.lines;
  if (is_named(lines[0], "dn")) return false;
  if (lines[0].name == "ref") return true;
  if (lines[0].name == "search" && lines.size() > 1 && lines[1].name == "result" && lines[1].is_text) {
    if (lines[1].value.starts_with("0 ")) return true;
    refuse(fmt::format("the search that made this file did not finish: {}", quote_value(lines[1].value)));
  }
  refuse(fmt::format("a record must start with `dn:`, but this one starts with `{}`", lines[0].name));
  return false;
}

void RecordParser::find_change_type() {
  std::vector<Line>& lines = record_.lines;
  size_t at = 1;
  while (at < lines.size() && is_named(lines[at], "control")) ++at;
  if (at < lines.size() && is_named(lines[at], "changetype") && lines[at].is_text) {
    const std::optional<Change> change = find_change(lines[at].value);
    if (!change) return refuse(quote_value(lines[at].value) + " is not add, delete, modify, modrdn or moddn");
    lines[at].value = arena_.copy(lower_case(trim(lines[at].value)));
    record_.change = *change;
  }
  if (record_.change == Change::Modify) return find_modifications(at + 1);
  if (record_.change == Change::Delete && at + 1 < lines.size()) refuse("a `changetype: delete` has no attributes");
  if (std::ranges::count(lines, end_of_modification, &Line::name)) refuse("a line with `-` needs `changetype: modify`");
}

void RecordParser::find_modifications(size_t first) {
  std::vector<Line>& lines = record_.lines;
  for (size_t at = first; at < lines.size(); ++at) {
    Line head = lines[at];
    head.name = arena_.copy(lower_case(head.name));
    if (!is_operation(head.name) || !head.is_text || !is_attribute_name(head.value = trim(head.value))) {
      return refuse(
          fmt::format("expected add, delete, replace or increment with an attribute, but found `{}`", head.name));
    }
    const size_t first_value = record_.values.size();
    while (++at < lines.size() && lines[at].name != end_of_modification) {
      if (!is_named(lines[at], head.value)) {
        return refuse(
            fmt::format("`{}` stands under `{}: {}`, with no `-` between", lines[at].name, head.name, head.value));
      }
      record_.values.push_back(lines[at]);
    }
    record_.modifications.push_back({head, first_value, record_.values.size()});
  }
  lines.resize(first);
}

void RecordParser::refuse(std::string problem) {
  if (record_.problem.empty()) record_.problem = std::move(problem);
}

}  // namespace tenon::formats::ldif
