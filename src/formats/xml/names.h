#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/options.h"

namespace tenon::formats::xml {

inline constexpr std::string_view xml_namespace = "http://www.w3.org/XML/1998/namespace";
inline constexpr std::string_view instance_namespace = "http://www.w3.org/2001/XMLSchema-instance";
inline constexpr std::string_view text_field = "#text";
inline constexpr std::string_view parent_step = "../";

constexpr bool is_space(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }
constexpr bool is_blank(std::string_view text) { return text.find_first_not_of(" \n\t\r") == std::string_view::npos; }

/// Whether the character may stand in a name that has no colon.
bool is_name_character(char32_t code, bool first);
bool is_local_name(std::string_view text);

/// The name of an element or attribute in a document.
struct Name {
  std::string_view qualified;
  std::string_view local;
  std::string_view uri;

  bool has_prefix() const { return qualified.size() != local.size(); }
  std::string_view prefix() const { return qualified.substr(0, qualified.size() - local.size() - has_prefix()); }
};

/// A name in a script: a field without its `@`, or a step of `each:`.
struct NameTest {
  /// What XML does not allow in a name becomes `_x0020_` and the like, as in SQL/XML.
  NameTest(std::string_view name, const Options& endpoint);

  /// With no prefix it matches in any namespace, and with one that `namespaces:` lacks, the same prefix.
  bool matches_namespace(const Name& name) const {
    return prefix.empty() || (uri ? *uri == name.uri : prefix == name.prefix());
  }
  std::string qualified() const { return prefix.empty() ? local : prefix + ":" + local; }

  std::string prefix;
  std::string local;
  std::optional<std::string> uri;
};

/// The steps of `each:`; none if it is absent.
std::vector<NameTest> row_path(const Options& endpoint);

/// The element name for a key of `{ *: T }`, and back. Any key comes back unchanged.
std::string name_for_key(std::string_view key);
std::string key_for_name(std::string_view name);

/// Takes each `../` off the front of a field's name, and counts them.
size_t take_levels_above(std::string_view& field);

}  // namespace tenon::formats::xml
