#include "sync/unique_values.h"

namespace tenon::sync {

std::string UniqueValues::form_of(uint32_t attribute, Cell value) const {
  std::string form;
  schema_.append_form(attribute, value, form);
  return form;
}

UniqueValues::Pool& UniqueValues::pool_of(uint32_t attribute) {
  const auto [pool, is_new] = pools_.try_emplace(attribute);
  for (uint32_t entry = 0; is_new && entry < entries_.size(); ++entry) {
    for (const Cell value : image_.unpack(entries_[entry].stored)[attribute])
      pool->second.taken.insert(form_of(attribute, value));
  }
  return pool->second;
}

std::optional<std::string> UniqueValues::choose(uint32_t entry, uint32_t attribute,
                                                std::optional<std::string_view> wanted) {
  for (const Cell value : image_.unpack(entries_.current(entry))[attribute]) {
    if (!value.empty() && !value.starts_with(parking_prefix)) return std::string(value);
  }
  if (!wanted) return std::nullopt;
  std::string value(*wanted);
  if (value.empty()) return value;
  Pool& pool = pool_of(attribute);
  if (const auto given = pool.given.find(entry); given != pool.given.end()) return given->second;
  const std::string form = form_of(attribute, value);
  if (!pool.taken.insert(form).second) {
    uint64_t& number = pool.last_numbers.try_emplace(form, 1).first->second;
    do value = std::string(*wanted) + std::to_string(++number);
    while (!pool.taken.insert(form_of(attribute, value)).second);
  }
  return pool.given[entry] = value;
}

}  // namespace tenon::sync
