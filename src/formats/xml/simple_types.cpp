#include "formats/xml/simple_types.h"

#include <algorithm>
#include <charconv>

namespace tenon::formats::xml {
namespace {

constexpr int most_scale = 10;
constexpr int int_digits = 18;
constexpr int unsigned_long_digits = 20;

std::optional<int> facet(const SchemaNode& restriction, std::string_view name) {
  const SchemaNode* node = restriction.child(name);
  if (!node) return {};
  const std::string_view text = node->text("value");
  uint16_t value = 0;
  return std::from_chars(text.begin(), text.end(), value).ec == std::errc() ? std::optional<int>(value) : std::nullopt;
}

}  // namespace

Type built_in_type(std::string_view name) {
  constexpr std::string_view ints[] = {"integer", "long",        "int",           "short",
                                       "byte",    "unsignedInt", "unsignedShort", "unsignedByte"};
  if (name.ends_with("Integer") || std::ranges::count(ints, name)) return Kind::Int;
  if (name == "unsignedLong") return Type::decimal(unsigned_long_digits, 0);
  if (name == "decimal") return Type::decimal(max_precision, most_scale);
  if (name == "float" || name == "double") return Kind::Float;
  if (name == "boolean") return Kind::Bool;
  if (name == "date") return Kind::Date;
  if (name == "dateTime" || name == "dateTimeStamp") return Kind::Timestamp;
  if (name == "base64Binary") return Kind::Bytes;
  return Kind::Text;
}

Type restricted_type(const Type& base, const SchemaNode& restriction) {
  const std::optional<int> digits = facet(restriction, "totalDigits");
  if (base.is(Kind::Int) && digits > int_digits) return Type::decimal(std::min(*digits, max_precision), 0);
  if (!base.is(Kind::Decimal)) return base;
  const int places = facet(restriction, "fractionDigits").value_or(base.scale());
  if (places > most_scale || (places == most_scale && !restriction.child("fractionDigits"))) return base;
  // All of `totalDigits` may stand before the point.
  return Type::decimal(std::clamp(digits ? *digits + places : base.precision(), std::max(places, 1), max_precision),
                       places);
}

}  // namespace tenon::formats::xml
