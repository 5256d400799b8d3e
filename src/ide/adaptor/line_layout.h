#pragma once

#include <string>
#include <vector>

#include "ide/adaptor/element.h"

namespace tenon::ide::adaptor {

/// The `exp` of a format's record: text with a `($_name)` for each field.
class LineLayout {
 public:
  explicit LineLayout(const Element& record);

  /// The option that writes such lines: `pattern: "…"`.
  std::string for_writing() const;
  /// The option that reads them. With `has_rivals`, a line that is not of this kind may be of another.
  std::string for_reading(bool has_rivals) const;
  bool holds(const std::string& field) const;

 private:
  std::string regex() const;

  const Element& record_;
  /// One more than there are fields.
  std::vector<std::string> literals_{""};
  std::vector<const Element*> fields_;
};

}  // namespace tenon::ide::adaptor
