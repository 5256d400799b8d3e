#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::formats::xml {

inline constexpr std::string_view schema_namespace = "http://www.w3.org/2001/XMLSchema";

struct SchemaName {
  std::string uri;
  std::string local;

  auto operator<=>(const SchemaName&) const = default;
};

struct SchemaFile {
  std::filesystem::path path;
  std::filesystem::file_time_type changed;
  std::string target_namespace;
  bool qualifies_elements = false;
  bool qualifies_attributes = false;
};

/// An element of a schema file, other than an annotation.
struct SchemaNode {
  std::string kind;  ///< Such as "complexType".
  const SchemaFile* file = nullptr;
  int64_t line = 0;
  bool is_global = false;
  /// For `type`, `ref`, `base` and `substitutionGroup` the prefix is resolved; the others have no `uri`.
  std::vector<std::pair<std::string, SchemaName>> attributes;
  std::vector<const SchemaNode*> children;

  const SchemaName* reference(std::string_view attribute) const;
  /// Empty if it is absent.
  std::string_view text(std::string_view attribute) const;
  bool flag(std::string_view attribute) const { return text(attribute) == "true" || text(attribute) == "1"; }
  const SchemaNode* child(std::string_view child_kind) const;
  [[noreturn]] void fail(std::string message, std::string hint = {}) const;
};

/// A schema file and all that it imports and includes, from disk only.
struct SchemaFiles {
  /// Throws a `Failure` for a file that is missing or is not a schema.
  explicit SchemaFiles(const std::filesystem::path& path);

  bool have_changed() const;

  std::deque<SchemaFile> files;  ///< The one named comes first.
  std::deque<SchemaNode> nodes;
  std::vector<const SchemaNode*> globals;
  std::map<std::string, std::string> prefixes;  ///< By namespace, as the files spell them.
  /// For each URL that is imported, the file of the same name beside the importer.
  std::map<std::string, std::filesystem::path> local_copies;
};

}  // namespace tenon::formats::xml
