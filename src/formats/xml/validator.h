#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/xml/schema.h"

namespace tenon::formats::xml {

/// Holds one document against a schema as it streams by, with libxml2.
class Validator {
 public:
  struct Problem {
    /// Which row it lies within, from 0. Absent if it lies outside them, or depends on the other rows.
    std::optional<size_t> row;
    std::string field;
    std::string message;
  };

  /// Throws a `Failure` if the schema is not valid.
  Validator(const Schema& schema, const std::vector<std::string>& row_path);
  ~Validator();

  void read(std::string_view bytes);
  void finish();
  /// So far, and at most one for each row.
  const std::vector<Problem>& problems() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tenon::formats::xml
