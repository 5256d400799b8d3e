#pragma once

#include <string>
#include <vector>

#include "ide/adaptor/element.h"
#include "types/type.h"

namespace tenon::ide::adaptor {

/// A kind of record, or a stream.
struct Record {
  /// From a `record` or `stream` element.
  explicit Record(const Element& declaration);
  Record(std::string name, std::vector<Field> fields) : name(std::move(name)), fields(std::move(fields)) {}

  /// The field that the attribute names.
  const Field& field(const Element& user, std::string_view attribute) const;
  /// `{ a: int }`, with a line for each field.
  std::string shape() const;

  std::string name;
  /// The query group of a stream.
  std::string group;
  std::vector<Field> fields;
};

/// The records or streams that the elements declare, which must differ in name.
std::vector<Record> records_of(const std::vector<const Element*>& declarations);
/// The record that the attribute names. `which` is for the message: "reach this callback".
const Record& find_record(const std::vector<Record>& records, const Element& user, std::string_view attribute,
                          std::string_view which);
/// Refuses a name that a script could not spell.
std::string checked_name(const Element& element, std::string_view attribute);

/// `value.field`
std::string member(std::string_view value, std::string_view field);
/// An expression of one type as one of another.
std::string converted(const std::string& value, const Type& from, const Type& to, const Element& at);
/// What the `field` elements of `test` ask of `value`, which is such a record. Empty if there are none.
std::string condition_of(const Element& test, const Record& record, std::string_view value);

}  // namespace tenon::ide::adaptor
