#include "connect/kafka/message_format.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/codes.h"
#include "io/encoding.h"
#include "simd/scan.h"

namespace tenon::connect::kafka {
namespace {

/// Ends a record of `lines` or `fixed`, so that a message may hold line ends.
constexpr char record_separator = '\x1E';

bool has_line_end(std::string_view text) { return text.contains('\n') || text.contains('\r'); }

std::string_view bare(std::string_view message) {
  if (message.starts_with(io::utf8_mark)) message.remove_prefix(io::utf8_mark.size());
  if (message.ends_with('\n')) message.remove_suffix(message.ends_with("\r\n") ? 2 : 1);
  return message;
}

/// A quote counts only at the start of a cell, or just after the one that closed it.
std::string_view csv_problem(std::string_view text, char separator, std::optional<char> quote) {
  bool is_quoted = false;
  bool may_open = true;
  for (const char byte : text) {
    if (is_quoted) {
      is_quoted = byte != quote;
    } else if (byte == '\n' || byte == '\r') {
      return "the message holds more than one record";
    } else {
      is_quoted = may_open && byte == quote;
      may_open = is_quoted || byte == separator;
    }
  }
  return is_quoted ? "a quote opens in the message and is never closed" : "";
}

}  // namespace

MessageFormat::MessageFormat(const plan::Endpoint& topic, formats::Direction direction)
    : format(*formats::find_format(*topic.options.text("format"))),
      spec{"", topic.options, topic.row},
      is_json_(format.name == "jsonl"),
      is_csv_(format.name == "csv"),
      end_(is_json_ || is_csv_ ? '\n' : record_separator),
      separator_(topic.options.text("separator").value_or(",")[0]) {
  if (const std::string quote = topic.options.text("quote").value_or("\""); is_csv_ && !quote.empty())
    quote_ = quote[0];
  spec.options.set("newline", std::string(1, end_));
  if (const auto name = topic.options.text("key")) key = topic.row.find_field(*name);
  if (!key || direction == formats::Direction::Write) return;
  std::vector<Field> fields = topic.row.fields();
  fields.erase(fields.begin() + static_cast<ptrdiff_t>(*key));
  spec.row = Type::record(std::move(fields));
}

std::optional<Fault> MessageFormat::find_fault(std::string_view message) const {
  if (const size_t valid = simd::valid_utf8_prefix(message); valid < message.size()) {
    return Fault{
        0, codes::wrong_encoding,
        fmt::format("the message is not UTF-8: it has the byte 0x{:02X}", static_cast<uint8_t>(message[valid]))};
  }
  std::string_view problem;
  if (is_csv_ && (has_line_end(message) || (quote_ && message.contains(*quote_)))) {
    problem = csv_problem(bare(message), separator_, quote_);
  } else if (end_ == record_separator && message.contains(end_)) {
    problem = "the message holds the control character U+001E";
  }
  if (problem.empty()) return std::nullopt;
  return Fault{0, codes::malformed_record, std::string(problem)};
}

int64_t MessageFormat::append(std::string_view message, Buffer& text) const {
  message = bare(message);
  const size_t start = text.size();
  text.append(message);
  const bool has_lines = end_ == '\n' && has_line_end(message);
  if (has_lines && is_json_) {
    // Like a line end, a tab may stand between values and not within a string.
    std::replace_if(
        text.data() + start, text.data() + text.size(), [](char byte) { return byte == '\n' || byte == '\r'; }, '\t');
  }
  text.append({&end_, 1});
  return has_lines ? static_cast<int64_t>(simd::count_line_ends(text.view().substr(start))) : 1;
}

std::string_view MessageFormat::take(std::string_view& text) const {
  size_t end = text.find(end_);
  for (size_t start = 0, quotes = 0; quote_; end = text.find(end_, start = end + 1)) {
    quotes += simd::count_byte(text.substr(start, end - start), *quote_);
    if (quotes % 2 == 0) break;
  }
  return std::exchange(text, text.substr(end + 1)).substr(0, end);
}

}  // namespace tenon::connect::kafka
