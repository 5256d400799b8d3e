#include "types/type.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cctype>
#include <mutex>
#include <unordered_map>

namespace tenon {

struct Type::Parts {
  Type item;
  std::vector<Field> fields;
  std::string lazy_name;
  std::function<std::vector<Field>()> expand;
  std::once_flag expanded;
  std::unordered_map<std::string_view, size_t> positions;
  std::once_flag indexed;
};

Type Type::decimal(int precision, int scale) {
  Type type(Kind::Decimal);
  type.precision_ = static_cast<uint8_t>(precision);
  type.scale_ = static_cast<uint8_t>(scale);
  return type;
}

Type Type::list(Type item) {
  Type type(Kind::List);
  type.parts_ = std::make_shared<Parts>();
  type.parts_->item = std::move(item);
  return type;
}

Type Type::keyed(Type value) {
  Type type = list(record({{"key", Kind::Text}, {"value", std::move(value)}}));
  type.keyed_ = true;
  return type;
}

Type Type::record(std::vector<Field> fields) {
  Type type(Kind::Record);
  type.parts_ = std::make_shared<Parts>();
  type.parts_->fields = std::move(fields);
  return type;
}

Type Type::lazy_record(std::string name, std::function<std::vector<Field>()> expand) {
  Type type = record({});
  type.parts_->lazy_name = std::move(name);
  type.parts_->expand = std::move(expand);
  return type;
}

bool Type::is_lazy() const { return parts_ && parts_->expand; }

const Type& Type::item() const { return parts_->item; }

const std::vector<Field>& Type::fields() const {
  if (is_lazy()) std::call_once(parts_->expanded, [&] { parts_->fields = parts_->expand(); });
  return parts_->fields;
}

std::optional<size_t> Type::find_field(std::string_view name) const {
  constexpr size_t worth_indexing = 16;
  const std::vector<Field>& all = fields();
  if (all.size() < worth_indexing) {
    const auto found = std::ranges::find(all, name, &Field::name);
    return found == all.end() ? std::nullopt : std::optional<size_t>(found - all.begin());
  }
  std::call_once(parts_->indexed, [&] {
    for (size_t i = 0; i < all.size(); ++i) parts_->positions.emplace(all[i].name, i);
  });
  const auto found = parts_->positions.find(name);
  return found == parts_->positions.end() ? std::nullopt : std::optional(found->second);
}

Type Type::with_required(bool required) const {
  Type type = *this;
  type.required_ = required;
  return type;
}

const Options& Type::options() const {
  static const Options none;
  return options_ ? *options_ : none;
}

Type Type::with_options(Options options) const {
  Type type = *this;
  type.options_ = options.empty() ? nullptr : std::make_shared<const Options>(std::move(options));
  return type;
}

std::string Type::to_string() const {
  if (is(Kind::Decimal)) return fmt::format("decimal({}, {})", precision(), scale());
  if (keyed_) return fmt::format("{{ *: {} }}", item().fields()[1].type.to_string());
  if (is(Kind::List)) return fmt::format("[{}]", item().to_string());
  if (!is(Kind::Record)) return std::string(kind_name(kind_));
  if (is_lazy()) return parts_->lazy_name;
  std::string text;
  for (const Field& field : fields()) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", spell_field_name(field.name), field.type.to_string());
  }
  return text.empty() ? "{}" : fmt::format("{{ {} }}", text);
}

bool Type::operator==(const Type& other) const {
  if (kind_ != other.kind_ || precision_ != other.precision_ || scale_ != other.scale_) return false;
  if (parts_ == other.parts_) return true;
  if (is_lazy() || other.is_lazy()) return false;
  return is(Kind::List) ? item() == other.item() : fields() == other.fields();
}

std::string_view kind_name(Kind kind) {
  static constexpr std::array<std::string_view, 16> names{"invalid",  "null",  "bool", "int",   "decimal",  "float",
                                                          "text",     "bytes", "date", "time",  "datetime", "timestamp",
                                                          "duration", "json",  "list", "record"};
  return names[static_cast<size_t>(kind)];
}

std::string spell_field_name(std::string_view name) {
  if (name == "#text") return std::string(name);
  const bool attribute = name.size() > 1 && name.starts_with('@');
  const std::string_view word = name.substr(attribute);
  const bool plain = !word.empty() && !std::isdigit(static_cast<unsigned char>(word[0])) &&
                     std::ranges::all_of(word, [](unsigned char byte) { return std::isalnum(byte) || byte == '_'; });
  return plain ? std::string(name) : fmt::format("{}`{}`", attribute ? "@" : "", word);
}

}  // namespace tenon
