#include "engine/steps/absent_fields.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cstring>
#include <ranges>

#include "base/suggest.h"

namespace tenon::engine {

void AbsentFields::note(const formats::Decoded& decoded, formats::BlockReader& block, bool is_first, Arena& arena) {
  if (!decoded.names_in || !decoded.rows) return;
  std::call_once(declared_once_, [&] { declare(row_, type_); });
  note_values(row_, *decoded.rows);
  if (!is_first || row_.is_settled || !found_.empty()) return;
  if (const std::string_view* records = block.origins(arena).records) {
    note_names({records, decoded.rows->size}, decoded.names_in);
  }
}

void AbsentFields::declare(Place& place, const Type& type) {
  if (type.is(Kind::List)) return declare(place, type.item());
  if (!type.is(Kind::Record)) return;
  for (const Field& field : type.fields()) {
    declared_.insert(field.name);
    declare(place.fields.emplace_back(field.name), field.type);
  }
}

void AbsentFields::note_values(Place& place, const Column& column) {
  if (place.is_settled) return;
  if (!place.has_value) {
    if (column.nulls ? !std::memchr(column.nulls, 0, column.size) : column.size == 0) return;
    place.has_value = true;
  }
  const Column* record = &column;
  while (record && record->layout == Layout::List) record = record->items;
  bool is_settled = true;
  for (size_t index = 0; Place & field : place.fields) {
    if (const Column* values = record ? record->find_field(index++) : nullptr) {
      note_values(field, *values);
      is_settled &= field.is_settled;
    } else {
      field.is_settled = true;
    }
  }
  if (is_settled) place.is_settled = true;
}

void AbsentFields::note_names(std::span<const std::string_view> records, formats::NamesIn names_in) {
  constexpr size_t most_bytes = size_t{16} << 10;
  size_t bytes = 0;
  for (size_t row = 0; row < records.size() && bytes < most_bytes; bytes += records[row++].size()) {
    for (const std::string& name : names_in(records[row].substr(0, most_bytes))) {
      if (found_.insert(name).second && !declared_.contains(name)) undeclared_.push_back(name);
    }
  }
}

void AbsentFields::warn_of(const Place& record, const std::string& path, std::vector<std::string>& warnings) const {
  for (const Place& field : record.fields) {
    if (field.is_settled) continue;
    if (field.has_value) {
      warn_of(field, path + field.name + '.', warnings);
    } else if (!found_.contains(field.name)) {
      const std::string hint = did_you_mean(field.name, undeclared_);
      if (!hint.empty()) warnings.push_back(fmt::format("no row has `{}{}`; {}", path, field.name, hint));
    }
  }
}

std::vector<std::string> AbsentFields::take_warnings(std::string_view source) {
  std::vector<std::string> warnings;
  if (undeclared_.empty()) return warnings;
  warn_of(row_, std::string(source) + '.', warnings);
  const auto is_absent = [&](const Place& field) {
    return !field.is_settled && !field.has_value && !found_.contains(field.name);
  };
  if (warnings.empty() && !row_.fields.empty() && std::ranges::all_of(row_.fields, is_absent)) {
    warnings.push_back(fmt::format("no row of `{}` has a field that is declared; the file has `{}`", source,
                                   fmt::join(undeclared_ | std::views::take(8), "`, `")));
  }
  undeclared_.clear();
  return warnings;
}

}  // namespace tenon::engine
