#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "formats/xml/names.h"
#include "simd/short_text.h"

namespace tenon::formats::xml {

inline constexpr size_t most_depth = 1000;
inline constexpr size_t most_namespaces = 1000;

struct Attribute {
  Name name;
  std::string_view value;
};

/// A start tag. Its attributes do not include the namespace declarations.
struct Tag {
  const char* start = nullptr;
  Name name;
  std::span<const Attribute> attributes;
  bool nil = false;  ///< `xsi:nil` is true.
};

/// What an attribute's value stands for, given with its quotes; as it is written if it is malformed.
std::string attribute_value(std::string_view quoted);

/// Reads XML that has no DTD, from the root element on. It accepts exactly what expat accepts with namespaces on, and
/// leaves it to expat to say what is wrong with the rest.
///
/// A handler has `start(const Tag&)`, `text(std::string_view piece)` and `end(const char* after)`. All text that it
/// gets has padding, and lies in the input or the arena.
class Scanner {
 public:
  enum class Stop : uint8_t { End, Malformed, TooDeep, TooManyNamespaces };

  /// Starts a document.
  void reset(Arena& arena);

  /// Reads on, through valid UTF-8 that ends between two tokens and is followed by a zero byte and padding.
  template <class Handler>
  Stop scan(std::string_view text, Handler& handler);

  /// Where the token starts at which it stopped.
  const char* place() const { return place_; }
  bool is_complete() const { return has_root_ && depth_ == 0; }
  /// The innermost open element, if there is one.
  std::string_view open_name() const { return depth_ ? open_[depth_ - 1] : ""; }

 private:
  struct Binding {
    std::string_view prefix;
    std::string_view uri;
    size_t depth;
  };

  template <class Test>
  static const char* find(const char* at, Test test) {
    for (;; at += simd::chunk_size) {
      if (const uint32_t found = simd::bits(test(simd::load(at)))) return at + std::countr_zero(found);
    }
  }
  static const char* skip_space(const char* at) {
    while (is_space(*at)) ++at;
    return at;
  }
  static const char* plain_text_end(const char* at) {
    return find(at, [](simd::Chunk c) {
      return (c == '<') | (c == '&') | (c == ']') | (c == 0xEF) | ((c < 0x20) & (c != '\n') & (c != '\t'));
    });
  }
  static const char* ascii_name_end(const char* at) {
    return find(at,
                [](simd::Chunk c) { return ~(((c | 0x20) - 'a' < 26) | (c - '0' < 10) | (c - '-' < 2) | (c == '_')); });
  }

  // Each of these gives the end of what it read, or null if that is malformed.
  static const char* read_local_name(const char* at) {
    const char* end = ascii_name_end(at);
    if (static_cast<uint8_t>(*end) >= 0x80) [[unlikely]]
      return read_unicode_name(at);
    return end > at && *at > '9' ? end : nullptr;
  }
  static const char* read_name(const char* at, Name& name) {
    const char* local = at;
    const char* end = read_local_name(at);
    if (end && *end == ':') end = read_local_name(local = end + 1);
    if (end) name = {{at, end}, {local, end}};
    return end;
  }
  static const char* read_unicode_name(const char* at);
  /// Up to the tag's `>` or `/>`.
  const char* read_attributes(const char* at, Tag& tag);
  const char* read_value(const char* at, std::string_view& value);
  const char* read_escaped_value(const char* at, char quote, std::string_view& value);
  /// Whatever ends plain text, but for a tag.
  const char* read_special(const char* at, std::string_view& piece);
  /// A comment, a processing instruction or a CDATA section.
  const char* read_markup(const char* at, std::string_view& piece);
  const char* read_until(const char* at, std::string_view closer) const;

  bool apply_namespaces(Tag& tag);
  bool declare(std::string_view prefix, std::string_view uri);
  bool resolve_prefix(Name& name) const;
  bool has_repeated_attribute() const;
  void drop_bindings();

  void close_element() {
    if (depth_-- == binding_depth_) [[unlikely]]
      drop_bindings();
  }
  Stop stop_at(const char* at, Stop why = Stop::Malformed) {
    place_ = at;
    return why;
  }

  Arena* arena_ = nullptr;
  const char* end_ = nullptr;
  const char* place_ = nullptr;
  bool has_root_ = false;
  size_t depth_ = 0;
  size_t binding_depth_ = 0;  ///< That of the innermost element that declares a namespace.
  std::string_view default_uri_;
  std::vector<std::string_view> open_ = std::vector<std::string_view>(most_depth);
  std::vector<Binding> bindings_;
  std::vector<Attribute> attributes_;
};

template <class Handler>
Scanner::Stop Scanner::scan(std::string_view text, Handler& handler) {
  end_ = text.data() + text.size();
  for (const char *at = text.data(), *next = nullptr;; at = next) {
    if (*at != '<') {
      next = depth_ > 0 ? plain_text_end(at) : skip_space(at);
      if (next > at && depth_ > 0) handler.text({at, next});
      at = next;
    }
    if (*at != '<' || at[1] == '!' || at[1] == '?') [[unlikely]] {
      if (at == end_) return stop_at(at, Stop::End);
      std::string_view piece;
      next = *at == '<' ? read_markup(at, piece) : read_special(at, piece);
      if (!next) return stop_at(at);
      if (!piece.empty()) handler.text(piece);
    } else if (at[1] == '/') {
      if (depth_ == 0) return stop_at(at);
      const std::string_view name = open_[depth_ - 1];
      if (name.size() + 2 >= static_cast<size_t>(end_ - at) || !simd::equal({at + 2, name.size()}, name))
        return stop_at(at);
      next = at + 2 + name.size();
      if (*next != '>' && *(next = skip_space(next)) != '>') return stop_at(at);
      close_element();
      handler.end(++next);
    } else {
      if (depth_ == most_depth) return stop_at(at, Stop::TooDeep);
      if (depth_ == 0 && std::exchange(has_root_, true)) return stop_at(at);
      Tag tag{at};
      next = read_name(at + 1, tag.name);
      if (next && *next != '>') next = read_attributes(next, tag);
      if (!next) return stop_at(at, bindings_.size() > most_namespaces ? Stop::TooManyNamespaces : Stop::Malformed);
      tag.name.uri = default_uri_;
      if (tag.name.has_prefix() && !resolve_prefix(tag.name)) return stop_at(at);
      open_[depth_++] = tag.name.qualified;
      handler.start(tag);
      if (*next++ == '/') {
        close_element();
        handler.end(++next);
      }
    }
  }
}

}  // namespace tenon::formats::xml
