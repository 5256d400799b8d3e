#pragma once

#include "formats/format.h"
#include "formats/json/schema/outline.h"

namespace tenon::formats::json {

/// What `schema:` asks of a target.
class TargetSchema {
 public:
  /// Throws a `Failure` if the schema cannot be read.
  TargetSchema(const Spec& spec, bool is_lines);

  /// What no run could get right.
  const std::vector<OptionProblem>& problems() const { return problems_; }
  /// The target's row type, with `nulls: "omit"` on each field that the schema does not let be null.
  const Type& row_type() const { return row_type_; }
  /// Each row must fit all of these.
  const Schema::List& row_schemas() const { return rows_.row.certain(); }
  Schema::Count row_count() const { return row_count_; }

 private:
  void check_surroundings(const Spec& spec);
  Type fit(const Type& type, const Outline& outline, const std::string& path);
  Type fit_record(const Type& type, const Outline& outline, const std::string& path);

  std::shared_ptr<const SchemaSet> schemas_;
  RowOutline rows_;
  Type row_type_;
  Schema::Count row_count_;
  std::vector<OptionProblem> problems_;
};

}  // namespace tenon::formats::json
