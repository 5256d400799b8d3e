#include "formats/xlsx/tag_scanner.h"

#include <fmt/format.h>

#include <charconv>

#include "formats/xlsx/archive.h"
#include "values/utf8.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t code_escape_size = 7;

bool is_space(char byte) { return static_cast<uint8_t>(byte) <= ' '; }
bool is_surrogate(uint32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void append_character(std::string& out, char32_t code) {
  char bytes[4];
  out.append(bytes, encode_utf8(bytes, code));
}

/// For what stands between `&` and `;`.
std::optional<uint32_t> referenced_character(std::string_view name) {
  constexpr std::pair<std::string_view, char> entities[] = {
      {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
  for (const auto& [entity, character] : entities)
    if (name == entity) return character;
  if (!name.starts_with('#')) return std::nullopt;
  const auto code = name.starts_with("#x") ? parse_count(name.substr(2), 16) : parse_count(name.substr(1));
  return code && *code <= 0x10FFFF && !is_surrogate(*code) ? code : std::nullopt;
}

std::optional<uint32_t> escaped_code(std::string_view text) {
  if (text.size() < code_escape_size || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  return parse_count(text.substr(2, 4), 16);
}

}  // namespace

std::optional<uint32_t> parse_count(std::string_view text, int base) {
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count, base);
  return error == std::errc() && end == text.end() ? std::optional(count) : std::nullopt;
}

bool starts_with_code_escape(std::string_view text) { return escaped_code(text).has_value(); }

void replace_code_escapes(std::string& text, size_t from) {
  from = text.find("_x", from);
  if (from == npos) return;
  const std::string escaped = text.substr(from);
  text.resize(from);
  for (std::string_view rest = escaped; !rest.empty();) {
    std::optional<uint32_t> code = escaped_code(rest);
    size_t size = code_escape_size;
    if (code && is_surrogate(*code)) {
      const uint32_t low = escaped_code(rest.substr(size)).value_or(0);
      const bool is_pair = *code < 0xDC00 && low >= 0xDC00 && is_surrogate(low);
      code = is_pair ? std::optional(0x10000 + ((*code - 0xD800) << 10) + (low - 0xDC00)) : std::nullopt;
      size *= 2;
    }
    if (code)
      append_character(text, *code);
    else
      text += rest[0];
    rest.remove_prefix(code ? size : 1);
  }
}

std::optional<std::string_view> Tag::attribute(std::string_view wanted) const {
  const char* end = attributes.end();
  for (const char* at = attributes.begin(); at != end;) {
    while (at != end && is_space(*at)) ++at;
    const char* key = at;
    for (; at != end && *at != '=' && !is_space(*at); ++at)
      if (*at == ':' && std::string_view(key, at) != "xmlns") key = at + 1;
    const bool is_wanted = std::string_view(key, at) == wanted;
    while (at != end && *at != '"' && *at != '\'') ++at;
    if (at == end) break;
    const char* value = ++at;
    while (at != end && *at != value[-1]) ++at;
    if (is_wanted) return std::string_view(value, at);
    at += at != end;
  }
  return std::nullopt;
}

void TagScanner::fail(std::string_view how) const { throw damaged(file_, how); }

bool TagScanner::skip_past(std::string_view end) {
  const size_t found = rest_.find(end, 2);
  if (found != npos) rest_.remove_prefix(found + end.size());
  return found != npos;
}

bool TagScanner::next(Tag& tag) {
  for (;;) {
    if (!rest_.starts_with('<')) rest_.remove_prefix(std::min(rest_.find('<'), rest_.size()));
    if (rest_.size() < 3) return false;
    if (rest_[1] != '!' && rest_[1] != '?') break;
    if (rest_.starts_with("<!D")) fail("it has a DOCTYPE, which no workbook may have");
    if (!skip_past(rest_[1] == '?' ? "?>" : rest_[2] == '[' ? "]]>" : "-->")) return false;
  }
  const char* end = rest_.end();
  tag.start = rest_.data();
  tag.is_end = rest_[1] == '/';
  const char* first = tag.start + 1 + tag.is_end;
  const char* name = first;
  const char* at = first;
  for (; at != end && *at != '>' && *at != '/' && !is_space(*at); ++at)
    if (*at == ':') name = at + 1;
  tag.prefix = {first, name};
  tag.name = {name, at};
  for (char quote = 0; at != end && (quote || *at != '>'); ++at)
    if (*at == '"' || *at == '\'') quote = quote == *at ? '\0' : quote ? quote : *at;
  if (at == end) return false;
  if (std::string_view(tag.start + 1, at).contains('<')) fail("a tag is not closed");
  tag.is_empty = !tag.is_end && at[-1] == '/';
  tag.attributes = {tag.name.end(), at};
  move_to(at + 1);
  return true;
}

bool TagScanner::next_child(const Tag& parent, Tag& child) {
  if (parent.is_empty) return false;
  if (!next(child) || (child.is_end && child.name != parent.name))
    fail(fmt::format("the element {} is not closed", quote_value(parent.name)));
  return !child.is_end;
}

void TagScanner::skip_element(const Tag& start) {
  Tag tag;
  for (size_t depth = !start.is_empty; depth > 0; depth += tag.is_end ? -1 : !tag.is_empty)
    if (!next(tag) || (depth == 1 && tag.is_end && tag.name != start.name))
      fail(fmt::format("the element {} is not closed", quote_value(start.name)));
}

void TagScanner::append_unescaped(std::string_view text, std::string& out) const {
  for (;;) {
    size_t plain = 0;
    while (plain < text.size() && text[plain] != '&' && text[plain] != '\r') ++plain;
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    if (text[0] == '\r') {
      if (!text.starts_with("\r\n")) out += '\n';
      text.remove_prefix(1);
      continue;
    }
    const size_t end = text.find(';');
    const std::optional<uint32_t> code = end == npos ? std::nullopt : referenced_character(text.substr(1, end - 1));
    if (!code) fail("an `&` starts no reference to a character");
    append_character(out, *code);
    text.remove_prefix(end + 1);
  }
}

void TagScanner::append_text(const Tag& start, std::string& out) {
  constexpr std::string_view cdata = "<![CDATA[";
  while (!start.is_empty) {
    const size_t size = std::min(rest_.find('<'), rest_.size());
    append_unescaped(rest_.substr(0, size), out);
    rest_.remove_prefix(size);
    const char* markup = rest_.data();
    if (rest_.starts_with(cdata) && skip_past("]]>")) {
      out.append(markup + cdata.size(), rest_.data() - 3);
    } else if (!(rest_.starts_with("<!--") && skip_past("-->")) && !(rest_.starts_with("<?") && skip_past("?>"))) {
      if (Tag child; next_child(start, child))
        fail(fmt::format("the element {} holds another", quote_value(start.name)));
      return;
    }
  }
}

void TagScanner::append_string(const Tag& start, std::string& out) {
  const auto append_if_text = [&](const Tag& tag) {
    if (tag.name != "t") return skip_element(tag);
    const size_t from = out.size();
    append_text(tag, out);
    replace_code_escapes(out, from);
  };
  for (Tag child; next_child(start, child);) {
    if (child.name != "r")
      append_if_text(child);
    else
      for (Tag piece; next_child(child, piece);) append_if_text(piece);
  }
}

std::string TagScanner::text_of(const Tag& tag, std::string_view attribute) const {
  std::string text;
  append_unescaped(tag.attribute(attribute).value_or(""), text);
  return text;
}

}  // namespace tenon::formats::xlsx
