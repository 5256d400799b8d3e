#include "sync/schema.h"

#include <fmt/format.h>
#include <algorithm>
#include <unordered_set>

#include "base/fault.h"
#include "functions/distinguished_name.h"
#include "sync/codes.h"
#include "values/utf8.h"

namespace tenon::sync {

std::pair<std::string_view, std::string_view> split_dn(std::string_view dn) {
  const size_t comma = functions::find_mark(dn, ',');
  return {dn.substr(0, comma), trim_start(dn.substr(std::min(comma + 1, dn.size())))};
}

Schema::Schema(Target& target, std::span<const Field> attributes, size_t key_count)
    : target_(target),
      fields_(attributes),
      key_count_(key_count),
      is_directory_(!target.base().empty()),
      forms_(size() + 1) {
  for (const Field& field : fields_) {
    Attribute attribute = target.attribute(field.name);
    if (const auto same = std::ranges::find(known_, attribute.name, &Attribute::name); same != known_.end()) {
      Failure failure(codes::attribute_named_twice,
                      fmt::format("`{}` and `{}` are one attribute", fields_[same - known_.begin()].name, field.name));
      failure.hint = "use one name for it throughout the sync";
      throw failure;
    }
    known_.push_back(std::move(attribute));
  }
  known_.push_back(is_directory_ ? target.attribute("dn") : Attribute());
}

void Schema::append_form(size_t attribute, Cell value, std::string& form) const {
  if (const auto& normalize = known_[attribute].normalize) return normalize(value, form);
  form += value;
}

void Schema::make_key_form(Cells key, std::string& form) const {
  form.clear();
  for (size_t part = 0; part < key.size(); ++part) {
    const size_t start = form.size();
    append_form(part, key[part], form);
    // The sizes tell the parts apart, read from the end.
    const auto size = static_cast<uint32_t>(form.size() - start);
    if (part > 0) form.append(reinterpret_cast<const char*>(&size), sizeof size);
  }
}

Cell Schema::form_of(size_t attribute, Cell value) {
  if (!known_[attribute].normalize) return value;
  if (const auto known = forms_[attribute].find(value); known != forms_[attribute].end()) return known->second;
  std::string form;
  append_form(attribute, value, form);
  return forms_[attribute][arena_.copy(value)] = arena_.copy(form);
}

std::vector<Cell> Schema::without(size_t attribute, Cells values, Cells others) {
  std::vector<Cell> left = cells_not_in(values, others);
  if (left.empty() || others.empty() || !known_[attribute].normalize) return left;
  const auto forms_of = [&](Cells cells) {
    std::vector<Cell> forms;
    for (const Cell cell : cells) forms.push_back(form_of(attribute, cell));
    return forms;
  };
  const std::vector<Cell> forms = forms_of(left);
  const std::vector<Cell> missing = cells_not_in(forms, forms_of(others));
  size_t kept = 0;
  for (size_t place = 0; place < forms.size() && kept < missing.size(); ++place) {
    if (forms[place] == missing[kept]) left[kept++] = left[place];
  }
  left.resize(kept);
  return left;
}

void Schema::drop_repeats(size_t attribute, std::vector<Cell>& values) {
  if (values.size() < 2) return;
  std::unordered_set<Cell> seen;
  std::erase_if(values, [&](Cell value) { return !seen.insert(form_of(attribute, value)).second; });
}

bool Schema::contains(size_t attribute, Cells values, Cell value) {
  return without(attribute, {&value, 1}, values).empty();
}

bool Schema::modify(Image& image, size_t attribute, Modification::Kind kind, Cells values) {
  using enum Modification::Kind;
  const Cells old = image[attribute];
  if (kind == Replace && std::ranges::equal(old, values)) return false;
  if (kind == Replace && values.size() <= 1 && (old.empty() || !known_[attribute].normalize)) {
    image.set(attribute, values);
    return true;
  }
  std::vector<Cell> added = kind == Remove ? std::vector<Cell>() : without(attribute, values, old);
  drop_repeats(attribute, added);
  std::vector<Cell> kept = kind == Add      ? std::vector(old.begin(), old.end())
                           : kind == Remove ? without(attribute, old, values)
                                            : cells_not_in(old, without(attribute, old, values));
  if (added.empty() && kept.size() == old.size()) return false;
  kept.insert(kept.end(), added.begin(), added.end());
  image.set(attribute, kept);
  return true;
}

std::string Schema::name_form(std::string_view dn) {
  if (dn.empty()) return {};
  const auto [first, parent] = split_dn(dn);
  auto known = parent_forms_.find(parent);
  if (known == parent_forms_.end()) known = parent_forms_.emplace(parent, name_form(parent)).first;
  std::string form = known->second;
  append_form(size(), first, form);
  return form += part_end;
}

std::vector<NamingValue> Schema::naming_values(std::string_view dn) {
  std::vector<NamingValue> values;
  for (std::string_view rest = split_dn(dn).first; !rest.empty();) {
    const std::string_view pair = rest.substr(0, functions::find_mark(rest, '+'));
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
    const size_t equals = pair.find('=');
    const std::string_view name = trim(pair.substr(0, equals));
    if (equals == pair.npos || !functions::is_attribute_name(name)) return {};
    std::string value(pair.size(), '\0');
    const char* end = functions::unescape_dn_value(value.data(), trim_start(pair.substr(equals + 1)));
    if (!end || end == value.data()) return {};
    value.resize(end - value.data());
    auto known = naming_attributes_.find(name);
    if (known == naming_attributes_.end()) {
      const auto place = std::ranges::find(known_, target_.attribute(name).name, &Attribute::name) - known_.begin();
      known =
          naming_attributes_.emplace(name, place < std::ssize(fields_) ? std::optional<uint32_t>(place) : std::nullopt)
              .first;
    }
    values.push_back({name, std::move(value), known->second});
  }
  return values;
}

}  // namespace tenon::sync
