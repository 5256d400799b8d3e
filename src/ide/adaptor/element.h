#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace tenon::ide::adaptor {

/// An element of an adaptor definition, by its local name.
struct Element {
  std::string name;
  Location at;
  std::map<std::string, std::string, std::less<>> attributes;
  std::vector<Element> children;
  std::string text;

  bool has(std::string_view attribute) const { return attributes.contains(attribute); }
  std::string get(std::string_view attribute, std::string_view fallback = "") const;
  /// The elements at a path such as "records/record".
  std::vector<const Element*> all(std::string_view path) const;
  /// The first of them, or null.
  const Element* find(std::string_view path) const;
  /// Refuses a value that is no whole number in the range.
  int64_t number(std::string_view attribute, int64_t least, int64_t most, int64_t fallback) const;
  /// Throws a `Diagnostic`.
  [[noreturn]] void refuse(std::string message, std::string hint = {}) const;
};

/// Throws a `Diagnostic` if the file is not well formed, or has an external entity.
Element parse_elements(const SourceFile& file);

/// Finds every element, attribute and value that a definition cannot have, and each that it lacks.
Diagnostics check_structure(const Element& root);

}  // namespace tenon::ide::adaptor
