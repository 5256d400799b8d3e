#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace tenon::connect::ldap {

/// The equality matching rules of RFC 4517, by what they ignore.
enum class Matching : uint8_t {
  None,  ///< The server cannot compare such values.
  Bytes,
  CaseExact,
  CaseIgnore,
  CaseIgnoreList,
  Digits,
  Telephone,
  Dn,
  DnAndUid,
  Time,
  Oid,
};

struct AttributeType {
  std::string name;
  Matching matching = Matching::None;
  /// Of one value, by its syntax.
  Kind kind = Kind::Text;
  bool is_single = false;
  bool is_operational = false;
  /// It is written with the option `;binary`.
  bool needs_binary = false;
};

/// A server's attribute types and object classes. Many threads may use one.
class Schema {
 public:
  /// Of a server that does not show its own.
  Schema() = default;
  /// From the values of `attributeTypes` and `objectClasses`.
  Schema(std::span<const std::string_view> attribute_types, std::span<const std::string_view> classes);

  bool empty() const { return attributes_.empty(); }

  /// Each takes any name or the OID of an attribute, in any case, with any options: `commonName;LANG-de`.
  const AttributeType* find(std::string_view description) const;
  /// Throws if there is none.
  const AttributeType& get(std::string_view description) const;
  /// The same for all descriptions of one attribute: `cn;lang-de`. It leaves out `;binary`.
  std::string name_of(std::string_view description) const;
  std::string name_to_write(std::string_view description) const;

  /// Of a class or an attribute; empty if there is none.
  std::string_view oid_of(std::string_view name) const;
  /// Throws for one that it lacks.
  void check_classes(const TextList& classes) const;
  /// What entries of these classes may hold; with no class, what any may.
  std::vector<const AttributeType*> attributes_of(const TextList& classes) const;

 private:
  struct ObjectClass {
    std::string name;
    TextList parents;
    TextList attributes;
  };
  /// By each name in lower case, and by OID.
  using Places = std::map<std::string, size_t, std::less<>>;

  void add_attributes(std::span<const std::string_view> definitions);
  void add_classes(std::span<const std::string_view> definitions);

  std::vector<AttributeType> attributes_;
  std::vector<ObjectClass> classes_;
  Places attribute_places_;
  Places class_places_;
  std::map<std::string, std::string, std::less<>> oids_;
};

}  // namespace tenon::connect::ldap
