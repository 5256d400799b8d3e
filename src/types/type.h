#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/options.h"

namespace tenon {

/// `Null` is the type of the literal `null` and of the items of `[]`. `Invalid` stands for a mistake that has been
/// reported, and never reaches a run.
enum class Kind : uint8_t {
  Invalid,
  Null,
  Bool,
  Int,
  Decimal,
  Float,
  Text,
  Bytes,
  Date,
  Time,
  DateTime,
  Timestamp,
  Duration,
  Json,
  List,
  Record,
};

inline constexpr int max_precision = 38;

struct Field;

/// A data type, cheap to copy. In a declared shape it also says whether null is allowed and how a file spells the
/// value; `==` ignores both.
class Type {
 public:
  Type() = default;
  /// For the kinds that have no parts.
  Type(Kind kind) : kind_(kind) {}

  static Type decimal(int precision, int scale);
  static Type list(Type item);
  /// `{ *: T }`: the list `[{ key: text, value: T }]`, which files spell as an object.
  static Type keyed(Type value);
  static Type record(std::vector<Field> fields);
  /// A record from a schema, which may be recursive. `expand` runs once, when the fields are first asked for. It
  /// prints as `name`, and equals only itself.
  static Type lazy_record(std::string name, std::function<std::vector<Field>()> expand);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_number() const { return is(Kind::Int) || is(Kind::Decimal) || is(Kind::Float); }
  bool is_nested() const { return is(Kind::List) || is(Kind::Record); }
  bool is_keyed() const { return keyed_; }
  bool is_lazy() const;

  int precision() const { return precision_; }
  int scale() const { return scale_; }
  const Type& item() const;
  const std::vector<Field>& fields() const;
  std::optional<size_t> find_field(std::string_view name) const;

  /// `T!`
  bool required() const { return required_; }
  Type with_required(bool required) const;
  /// `format:`, `width:` and the like.
  const Options& options() const;
  Type with_options(Options options) const;

  /// As a script writes it, without `!` and options.
  std::string to_string() const;
  bool operator==(const Type& other) const;

 private:
  struct Parts;

  Kind kind_ = Kind::Invalid;
  uint8_t precision_ = 0;
  uint8_t scale_ = 0;
  bool keyed_ = false;
  bool required_ = false;
  std::shared_ptr<Parts> parts_;
  std::shared_ptr<const Options> options_;
};

struct Field {
  std::string name;  ///< With no backticks: "Unit Price", "@id", "#text", "../Id".
  Type type;

  bool operator==(const Field&) const = default;
};

/// "text", "datetime" and so on.
std::string_view kind_name(Kind kind);

/// A field's name as a script writes it, in backticks where it needs them.
std::string spell_field_name(std::string_view name);

}  // namespace tenon
