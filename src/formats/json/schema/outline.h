#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/json/schema/schema.h"
#include "types/options.h"

namespace tenon::formats::json {

/// What several schemas say together about one place in a document.
class Outline {
 public:
  /// All of `certain` apply, and some of `possible`.
  explicit Outline(const Schema::List& certain, const Schema::List& possible = {});

  /// With all that they take in by `$ref` and `allOf`.
  const Schema::List& certain() const { return certain_; }
  /// Those and the branches of `anyOf`, `oneOf` and `if`.
  const Schema::List& all() const { return all_; }
  /// The `json_types` that a value may have.
  uint8_t types() const { return types_; }

  std::vector<std::string_view> property_names() const;
  bool requires_property(std::string_view name) const;
  bool forbids_property(std::string_view name) const;
  Outline property(std::string_view name) const;
  /// The values of keys that `properties` does not name.
  Outline other_properties() const;
  Outline items() const;

 private:
  void add(const Schema& schema, bool is_certain);

  Schema::List certain_;
  Schema::List all_;
  uint8_t types_ = json_types::any;
};

/// Where a file's rows stand in its schema.
struct RowOutline {
  Outline row;
  std::vector<Outline> objects;  ///< Around the rows, one for each key of `each:`.
  std::optional<Outline> array;  ///< That holds them.
};

/// With `is_lines`, the schema describes one line. Throws a `Failure` if it does not have the path.
RowOutline find_rows(const SchemaSet& schemas, const Options& options, bool is_lines);

}  // namespace tenon::formats::json
