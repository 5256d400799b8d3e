#include "cli/table.h"

#include <fmt/format.h>
#include <utf8proc.h>
#include <algorithm>
#include <numeric>

#include "cli/terminal.h"
#include "values/json_text.h"
#include "values/utf8.h"

namespace tenon::cli {
namespace {

using Line = std::vector<std::string>;

constexpr std::string_view gap = "  ";
constexpr size_t narrowest_cut = 16;

size_t take_character(const char*& at) { return utf8proc_charwidth(static_cast<int32_t>(decode_utf8(at))); }

size_t width_of(std::string_view text) {
  size_t width = 0;
  for (const char* at = text.data(); at < text.data() + text.size();) width += take_character(at);
  return width;
}

std::string cut_to(std::string_view text, size_t width) {
  if (width_of(text) <= width) return std::string(text);
  const char* end = text.data();
  size_t used = 0;
  for (const char* at = end; (used += take_character(at)) < width;) end = at;
  return std::string(text.data(), end) + "…";
}

/// Text is quoted where it could be taken for a null, or would hide something.
std::string show_text(const std::string& text) {
  const bool is_plain = !text.empty() && text != "null" && trim(text) == text && !text.starts_with('"') &&
                        std::ranges::none_of(text, [](char byte) { return static_cast<uint8_t>(byte) < 0x20; });
  return printable(is_plain ? text : quote_json(text));
}

/// The names, the types, and then the rows.
std::vector<Line> cells_of(const run::Preview& table) {
  std::vector<Line> lines(2);
  for (const auto& [name, type] : table.columns) {
    lines[0].push_back(show_text(name));
    lines[1].push_back(type.is_nested() ? std::string(kind_name(type.kind())) : type.to_string());
  }
  for (const run::Preview::Row& row : table.rows) {
    Line& line = lines.emplace_back();
    for (size_t column = 0; column < row.size(); ++column) {
      const bool is_text = table.columns[column].type.is(Kind::Text);
      line.push_back(!row[column] ? "null" : is_text ? show_text(*row[column]) : printable(*row[column]));
    }
  }
  return lines;
}

/// False if the columns cannot be made to fit.
bool narrow(std::vector<size_t>& widths, size_t room) {
  for (size_t& width : widths) width = std::min(width, room);
  size_t total = std::reduce(widths.begin(), widths.end()) + gap.size() * widths.size();
  for (; total > room + gap.size(); --total) {
    size_t& widest = *std::ranges::max_element(widths);
    if (widest <= narrowest_cut) return false;
    --widest;
  }
  return true;
}

std::string join_cells(const Line& line, std::span<const size_t> widths, std::span<const Field> columns) {
  std::string text;
  for (size_t column = 0; column < line.size(); ++column) {
    const std::string cell = cut_to(line[column], widths[column]);
    const std::string fill(widths[column] - width_of(cell), ' ');
    text.append(columns[column].type.is_number() ? fill + cell : cell + fill).append(gap);
  }
  return std::string(trim_end(text)) + '\n';
}

std::string list_fields(const std::vector<Line>& lines, size_t room) {
  size_t name_width = 0;
  for (const std::string& name : lines[0]) name_width = std::max(name_width, width_of(name));
  const size_t value_width = std::max(room, name_width + gap.size() + narrowest_cut) - name_width - gap.size();
  std::string text;
  for (size_t row = 2; row < lines.size(); ++row) {
    text += fmt::format("-- row {}\n", row - 1);
    for (size_t column = 0; const std::string& name : lines[0]) {
      const std::string fill(name_width - width_of(name), ' ');
      text += fmt::format("{}{}{}{}\n", name, fill, gap, cut_to(lines[row][column++], value_width));
    }
  }
  return text;
}

}  // namespace

std::string format_table(const run::Preview& table, size_t width) {
  std::vector<Line> lines = cells_of(table);
  std::vector<size_t> widths(table.columns.size(), 1);
  for (const Line& line : lines)
    for (size_t column = 0; column < line.size(); ++column)
      widths[column] = std::max(widths[column], width_of(line[column]));
  if (width > 0 && !narrow(widths, width) && !table.rows.empty()) return list_fields(lines, width);

  Line rules;
  for (const size_t each : widths) rules.emplace_back(each, '-');
  lines.insert(lines.begin() + 2, rules);
  std::string text;
  for (const Line& line : lines) text += join_cells(line, widths, table.columns);
  return text;
}

}  // namespace tenon::cli
