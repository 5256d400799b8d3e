#pragma once

#include <string>
#include <vector>

#include "formats/format.h"
#include "formats/xml/names.h"

namespace tenon::formats::xml {

/// How a value is written as an element, as an attribute or as an element's text.
struct PartPlan {
  enum class Role : uint8_t { Element, Attribute, Text };

  NameTest name;
  Role role = Role::Element;
  Type type;         ///< Of one occurrence.
  std::string path;  ///< For messages.
  /// Which field of the record around it. Absent for the row and its ancestors, which all stand for the row, and for
  /// the one part of a list within a list or of `{ *: T }`.
  std::optional<size_t> field;
  bool repeats = false;  ///< The field is a list of `type`.
  bool leads_to_row = false;
  bool nil_if_null = false;
  bool schema_spelling = false;
  std::vector<PartPlan> parts;  ///< In the order of writing.
};

/// How a target's rows become a document.
struct DocumentPlan {
  PartPlan root;
  std::vector<std::string> row_path;  ///< The local names from the root to the row.
  bool has_values_above = false;
  TextPairs namespaces;  ///< To declare on the root, by prefix; "" for the default.
  std::vector<OptionProblem> problems;
};

/// With `xsd:`, the plan follows the schema.
DocumentPlan plan_document(const Spec& spec);

}  // namespace tenon::formats::xml
