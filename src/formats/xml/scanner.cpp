#include "formats/xml/scanner.h"

#include <algorithm>
#include <charconv>

#include "formats/xml/escapes.h"
#include "values/utf8.h"

namespace tenon::formats::xml {
namespace {

constexpr std::string_view xmlns_namespace = "http://www.w3.org/2000/xmlns/";

bool is_character(uint32_t code) {
  if (code < 0x20) return is_space(static_cast<char>(code));
  return code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code <= 0x10FFFF);
}

/// Writes what the reference at `at` stands for, and gives its end; null if it is malformed.
const char* read_reference(const char* at, const char* end, char*& out) {
  static constexpr std::pair<std::string_view, char> entities[] = {
      {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
  for (const auto& [entity, character] : entities) {
    if (!std::string_view(at, end).starts_with(entity)) continue;
    *out++ = character;
    return at + entity.size();
  }
  if (at[1] != '#') return nullptr;
  const bool hex = at[2] == 'x';
  uint32_t code = 0;
  const auto [after, error] = std::from_chars(at + 2 + hex, end, code, hex ? 16 : 10);
  if (error != std::errc() || *after != ';' || !is_character(code)) return nullptr;
  out = encode_utf8(out, code);
  return after + 1;
}

/// Writes what the text between an attribute's quotes stands for, which is never longer, and gives its end; null if it
/// is malformed.
char* unescape_value(const char* at, const char* end, char* out) {
  while (at < end) {
    if (*at == '<' || forbidden_size(at)) return nullptr;
    if (*at == '&') {
      if (!(at = read_reference(at, end, out))) return nullptr;
      continue;
    }
    if (*at != '\r' || at[1] != '\n') *out++ = is_space(*at) ? ' ' : *at;
    ++at;
  }
  return out;
}

std::string_view with_plain_line_ends(std::string_view text, Arena& arena) {
  if (!text.contains('\r')) return text;
  char* out = arena.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text.data()[at + 1] != '\n') *out++ = text[at] == '\r' ? '\n' : text[at];
  }
  return arena.keep(out);
}

bool is_declaration(const Name& name) { return name.qualified == "xmlns" || name.prefix() == "xmlns"; }

}  // namespace

std::string attribute_value(std::string_view quoted) {
  std::string value(quoted.size(), '\0');
  char* end = unescape_value(&quoted[1], &quoted.back(), value.data());
  return end ? std::string(value.data(), end) : std::string(quoted);
}

void Scanner::reset(Arena& arena) {
  arena_ = &arena;
  has_root_ = false;
  depth_ = binding_depth_ = 0;
  default_uri_ = {};
  bindings_.assign(1, {"xml", xml_namespace, 0});
}

const char* Scanner::read_unicode_name(const char* at) {
  for (const char* end = at;;) {
    const char* next = end;
    if (!is_name_character(decode_utf8(next), end == at)) return end > at ? end : nullptr;
    end = next;
  }
}

const char* Scanner::read_attributes(const char* at, Tag& tag) {
  attributes_.clear();
  bool has_namespaces = false;
  for (;;) {
    const char* start = skip_space(at);
    if (*start == '>' || (*start == '/' && start[1] == '>')) {
      if (has_namespaces ? !apply_namespaces(tag) : attributes_.size() > 1 && has_repeated_attribute()) return nullptr;
      tag.attributes = attributes_;
      return start;
    }
    Attribute& attribute = attributes_.emplace_back();
    if (start == at || !(at = read_name(start, attribute.name))) return nullptr;
    if (*at != '=' && *(at = skip_space(at)) != '=') return nullptr;
    if (!(at = read_value(skip_space(at + 1), attribute.value))) return nullptr;
    has_namespaces |= attribute.name.has_prefix() || attribute.name.local == "xmlns";
  }
}

const char* Scanner::read_value(const char* at, std::string_view& value) {
  const char quote = *at++;
  if (quote != '"' && quote != '\'') return nullptr;
  const simd::Chunk quotes = simd::repeat(quote);
  const char* end =
      find(at, [&](simd::Chunk c) { return (c == quotes) | (c == '<') | (c == '&') | (c == 0xEF) | (c < 0x20); });
  if (*end != quote) return read_escaped_value(at, quote, value);
  value = {at, end};
  return end + 1;
}

const char* Scanner::read_escaped_value(const char* at, char quote, std::string_view& value) {
  const auto* end = static_cast<const char*>(std::memchr(at, quote, end_ - at));
  if (!end) return nullptr;
  char* out = unescape_value(at, end, arena_->reserve(end - at));
  if (!out) return nullptr;
  value = arena_->keep(out);
  return end + 1;
}

const char* Scanner::read_special(const char* at, std::string_view& piece) {
  if (depth_ == 0 || forbidden_size(at) || std::string_view(at, end_).starts_with("]]>")) return nullptr;
  if (*at == '\r') {
    if (at[1] != '\n') piece = arena_->copy("\n");
    return at + 1;
  }
  if (*at != '&') {
    piece = {at, code_point_size(*at)};
    return at + piece.size();
  }
  char* out = arena_->reserve(sizeof(char32_t));
  at = read_reference(at, end_, out);
  piece = arena_->keep(out);
  return at;
}

const char* Scanner::read_until(const char* at, std::string_view closer) const {
  const simd::Chunk first = simd::repeat(closer.front());
  for (;; ++at) {
    at = find(at, [&](simd::Chunk c) { return (c == first) | (c == 0xEF) | (c < 0x20); });
    if (forbidden_size(at)) return nullptr;
    if (std::string_view(at, end_).starts_with(closer)) return at + closer.size();
  }
}

const char* Scanner::read_markup(const char* at, std::string_view& piece) {
  constexpr std::string_view comment = "<!--", data = "<![CDATA[", data_end = "]]>";
  const std::string_view rest(at, end_);
  if (rest.starts_with(comment)) {
    const char* end = read_until(at + comment.size(), "--");
    return end && *end == '>' ? end + 1 : nullptr;
  }
  if (rest.starts_with(data) && depth_ > 0) {
    const char* end = read_until(at + data.size(), data_end);
    if (end) piece = with_plain_line_ends({at + data.size(), end - data_end.size()}, *arena_);
    return end;
  }
  const char* target_end = at[1] == '?' ? read_local_name(at + 2) : nullptr;
  if (!target_end || equals_ignoring_ascii_case({at + 2, target_end}, "xml")) return nullptr;
  const bool is_bare = *target_end == '?' && target_end[1] == '>';
  return is_bare || is_space(*target_end) ? read_until(target_end, "?>") : nullptr;
}

bool Scanner::apply_namespaces(Tag& tag) {
  for (auto& [name, value] : attributes_) {
    if (!is_declaration(name)) continue;
    if (!declare(name.has_prefix() ? name.local : "", value)) return false;
    if (name.has_prefix()) name.uri = xmlns_namespace;
  }
  for (auto& [name, value] : attributes_) {
    if (!name.has_prefix() || is_declaration(name)) continue;
    if (!resolve_prefix(name)) return false;
    if (name.local == "nil" && name.uri == instance_namespace) tag.nil = trim(value) == "true" || trim(value) == "1";
  }
  if (has_repeated_attribute()) return false;
  std::erase_if(attributes_, [](const Attribute& attribute) { return is_declaration(attribute.name); });
  return true;
}

bool Scanner::declare(std::string_view prefix, std::string_view uri) {
  if (prefix == "xmlns" || uri == xmlns_namespace || (prefix == "xml") != (uri == xml_namespace)) return false;
  if (uri.empty() && !prefix.empty()) return false;
  bindings_.push_back({prefix, uri, binding_depth_ = depth_ + 1});
  if (prefix.empty()) default_uri_ = uri;
  return bindings_.size() <= most_namespaces;
}

bool Scanner::resolve_prefix(Name& name) const {
  const auto found = std::find_if(bindings_.rbegin(), bindings_.rend(), [prefix = name.prefix()](const Binding& each) {
    return each.prefix.size() == prefix.size() && std::ranges::equal(each.prefix, prefix, std::equal_to());
  });
  if (found != bindings_.rend()) name.uri = found->uri;
  return found != bindings_.rend();
}

bool Scanner::has_repeated_attribute() const {
  constexpr size_t worth_sorting = 32;
  if (attributes_.size() >= worth_sorting) {
    std::vector<std::pair<std::string_view, std::string_view>> names;
    for (const Attribute& attribute : attributes_) names.emplace_back(attribute.name.local, attribute.name.uri);
    std::ranges::sort(names);
    return std::ranges::adjacent_find(names) != names.end();
  }
  for (auto one = attributes_.begin(); one != attributes_.end(); ++one) {
    for (auto other = attributes_.begin(); other != one; ++other) {
      if (simd::equal(one->name.local, other->name.local) && one->name.uri == other->name.uri) return true;
    }
  }
  return false;
}

void Scanner::drop_bindings() {
  while (bindings_.back().depth > depth_) bindings_.pop_back();
  binding_depth_ = bindings_.back().depth;
  const auto found =
      std::find_if(bindings_.rbegin(), bindings_.rend(), [](const Binding& each) { return each.prefix.empty(); });
  default_uri_ = found == bindings_.rend() ? std::string_view() : found->uri;
}

}  // namespace tenon::formats::xml
