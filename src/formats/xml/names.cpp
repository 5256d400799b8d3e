#include "formats/xml/names.h"

#include <fmt/format.h>

#include <atomic>
#include <charconv>

#include "formats/xml/expat_parser.h"
#include "values/utf8.h"

namespace tenon::formats::xml {
namespace {

constexpr std::string_view empty_name = "_x_";

enum NameUse : uint8_t { Unknown, Never, AfterFirst, Anywhere };

std::string utf8_of(char32_t code) {
  char bytes[4];
  return {bytes, encode_utf8(bytes, code)};
}

/// XML's tables of letters are long, and expat has them.
NameUse ask_expat(char32_t code) {
  const auto accepts = [&](std::string_view start) {
    return ExpatParser(ExpatParser::Namespaces::Ignored).parse(fmt::format("<{}{}a/>", start, utf8_of(code)), true);
  };
  if (code == ':') return Never;
  return accepts("") ? Anywhere : accepts("a") ? AfterFirst : Never;
}

/// Takes an escape such as `_x0020_` off the front of the text.
std::optional<char32_t> take_escape(std::string_view& text) {
  if (!text.starts_with("_x")) return {};
  uint32_t code = 0;
  const size_t end = std::from_chars(text.data() + 2, text.data() + text.size(), code, 16).ptr - text.data();
  const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  if ((end != 6 && end != 8) || end == text.size() || !is_character) return {};
  if (text[end] != '_') return {};
  text.remove_prefix(end + 1);
  return code;
}

bool looks_escaped(std::string_view text) {
  return text.starts_with("_x") && text.size() >= 6 &&
         text.substr(2, 4).find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

std::string escape_name(std::string_view text, bool reversibly) {
  if (text.empty()) return std::string(empty_name);
  std::string name;
  for (const char *at = text.data(), *end = at + text.size(); at < end;) {
    const char* start = at;
    const uint32_t code = decode_utf8(at);
    const bool ambiguous = reversibly && (looks_escaped({start, end}) || (name.empty() && text == empty_name));
    if (is_name_character(code, name.empty()) && !ambiguous) {
      name.append(start, at);
    } else {
      name += fmt::format("_x{:0{}X}_", code, code > 0xFFFF ? 6 : 4);
    }
  }
  return name;
}

}  // namespace

bool is_name_character(char32_t code, bool first) {
  static std::atomic<NameUse> uses[0x10000];
  if (code >= std::size(uses)) return false;
  NameUse use = uses[code].load(std::memory_order_relaxed);
  if (use == Unknown) uses[code].store(use = ask_expat(code), std::memory_order_relaxed);
  return use >= (first ? Anywhere : AfterFirst);
}

bool is_local_name(std::string_view text) { return escape_name(text, false) == text; }

NameTest::NameTest(std::string_view name, const Options& endpoint) {
  const size_t colon = name.find(':');
  if (colon != std::string_view::npos && is_local_name(name.substr(0, colon)) &&
      is_local_name(name.substr(colon + 1))) {
    prefix = name.substr(0, colon);
    name.remove_prefix(colon + 1);
    if (prefix == "xml") uri = xml_namespace;
    if (prefix == "xsi") uri = instance_namespace;
    for (const auto& [declared, its_uri] : endpoint.pairs("namespaces")) {
      if (declared == prefix) uri = its_uri;
    }
  }
  local = escape_name(name, false);
}

std::vector<NameTest> row_path(const Options& endpoint) {
  std::vector<NameTest> path;
  const std::string each = endpoint.text("each").value_or("");
  for (size_t start = each.starts_with('/'); start < each.size();) {
    const size_t end = std::min(each.find('/', start), each.size());
    path.emplace_back(std::string_view(each).substr(start, end - start), endpoint);
    start = end + 1;
  }
  return path;
}

std::string name_for_key(std::string_view key) { return escape_name(key, true); }

std::string key_for_name(std::string_view name) {
  std::string key;
  if (name == empty_name) return key;
  while (!name.empty()) {
    if (const auto code = take_escape(name)) {
      key += utf8_of(*code);
    } else {
      key += name.front();
      name.remove_prefix(1);
    }
  }
  return key;
}

size_t take_levels_above(std::string_view& field) {
  size_t levels = 0;
  for (; field.starts_with(parent_step); ++levels) field.remove_prefix(parent_step.size());
  return levels;
}

}  // namespace tenon::formats::xml
