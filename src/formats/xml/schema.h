#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "formats/xml/names.h"
#include "formats/xml/schema_files.h"
#include "types/type.h"

namespace tenon::formats::xml {

/// An element or attribute that a schema allows in one place.
struct Member {
  SchemaName name;
  const SchemaNode* declaration = nullptr;
  bool is_attribute = false;
  bool required = false;
  bool repeats = false;
};

/// What an element or attribute may hold, with its groups, choices and base types flattened.
struct Content {
  std::string name;
  Type value;  ///< Of its text; invalid if it has none.
  std::vector<Member> attributes;
  std::vector<Member> elements;  ///< In the schema's order.
  bool takes_any_attribute = false;
  bool takes_any_element = false;
};

/// The member that a name in a script means. With no prefix, it prefers one in no namespace, and then the first.
const Member* find_member(const std::vector<Member>& members, const NameTest& name, const SchemaFiles& files);

/// An XML schema, whose types are worked out only when they are asked for. Many threads may use it.
class Schema {
 public:
  /// It is read again only if a file has changed, and lasts as long as the process, since types refer to it.
  static const Schema& load(const std::string& path);

  explicit Schema(const std::string& path);

  const SchemaFiles& files() const { return files_; }
  /// The elements that may be a document's root, those of the first file first.
  const Content& document() const { return document_; }
  /// Throws a `Failure` for a mistake in the schema.
  const Content& content_of(const Member& member) const;

 private:
  using Members = std::vector<Member>;

  const SchemaNode& find(std::string_view kind, const SchemaName& name, const SchemaNode& user) const;
  const Content& declared_content(const SchemaNode& declaration) const;
  const Content& named_content(const SchemaName& type, const SchemaNode& user) const;
  const Content& type_content(const SchemaNode& type, std::string_view name) const;
  Content own_content(const SchemaNode& type) const;
  Content base_content(const SchemaNode& derivation) const;
  void add_derived(const SchemaNode& type, Content& content) const;
  void add_definition(const SchemaNode& definition, Content& content) const;
  void add_attribute(const SchemaNode& attribute, Content& content) const;
  Members particle_members(const SchemaNode& particle, Content& content) const;
  Members element_members(const SchemaNode& declaration) const;

  SchemaFiles files_;
  Content document_;
  std::map<std::pair<std::string_view, SchemaName>, const SchemaNode*> globals_;
  std::multimap<SchemaName, const SchemaNode*> substitutes_;
  std::multimap<SchemaName, const SchemaNode*> extensions_;

  mutable std::mutex mutex_;
  mutable std::map<const SchemaNode*, Content> contents_;
  mutable std::map<std::string, Content> built_in_contents_;
  mutable std::set<const SchemaNode*> in_progress_;
};

}  // namespace tenon::formats::xml
