#include "cli/records.h"

#include <fmt/format.h>
#include <utf8proc.h>
#include <algorithm>

#include "cli/terminal.h"
#include "values/json_text.h"

namespace tenon::cli {
namespace {

std::string as_json(const std::string& text) { return text.empty() ? "null" : quote_json(text); }
std::string as_json(int64_t number) { return fmt::to_string(number); }
std::string as_json(bool truth) { return fmt::to_string(truth); }

std::string as_json(std::vector<std::string> texts) {
  for (std::string& text : texts) text = quote_json(text);
  return fmt::format("[{}]", fmt::join(texts, ","));
}

/// A path need not be UTF-8.
size_t columns_of(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
    width += size < 0 ? 1 : utf8proc_charwidth(code);
    text.remove_prefix(size < 0 ? 1 : size);
  }
  return width;
}

}  // namespace

Parameter json_parameter() { return {"--json", Arity::Flag, "Print JSON in place of a table"}; }

std::string format_records(const std::vector<Record>& records) {
  std::string text = "[";
  for (const Record& record : records) {
    text += &record == records.data() ? "\n{" : ",\n{";
    for (const auto& [name, datum] : record) {
      text += fmt::format("\"{}\":{},", name, std::visit([](const auto& value) { return as_json(value); }, datum));
    }
    text.back() = '}';
  }
  return text + (records.empty() ? "]\n" : "\n]\n");
}

std::string format_columns(std::vector<std::vector<std::string>> rows) {
  std::vector<size_t> widths(rows[0].size());
  for (std::vector<std::string>& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      std::ranges::replace_if(
          row[column], [](char byte) { return byte == '\n' || byte == '\t'; }, ' ');
      row[column] = printable(row[column]);
      if (&row == rows.data() || row[column].empty()) continue;
      widths[column] = std::max({widths[column], columns_of(row[column]), rows[0][column].size()});
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      if (widths[column]) text.append(row[column]).append(widths[column] - columns_of(row[column]) + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace tenon::cli
