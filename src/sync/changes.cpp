#include "sync/changes.h"

#include <fmt/format.h>
#include <algorithm>

#include "sync/cells.h"
#include "sync/codes.h"

namespace tenon::sync {

Change::Kind Changes::kind_of(const Change& change) const {
  using enum Change::Kind;
  if (change.before.empty() || change.after.empty()) return change.before.empty() ? Insert : Delete;
  if (!is_directory) return Update;
  Image image(attributes.size());
  const std::string_view old_dn = image.unpack(change.before).dn();
  return image.unpack(change.after).dn() == old_dn && !change.changes_parent ? Update : Move;
}

Counts Changes::count(bool only_written) const {
  Counts counts;
  for (const Change& change : all) counts[kind_of(change)] += change.is_written || !only_written;
  return counts;
}

std::string Changes::describe_key(const Image& image) const {
  std::string text;
  for (size_t part = 0; part < key_count; ++part) {
    const auto& [name, type] = attributes[part];
    text += fmt::format("{}{} = {}", part ? ", " : "", name,
                        image[part].empty() ? "null" : quote_cell(type, image[part][0]));
  }
  return text;
}

std::string_view name_of(Change::Kind kind) { return plan::Sync::event_names[static_cast<size_t>(kind)]; }

uint64_t count_removals(const Changes& changes) { return std::ranges::count_if(changes.all, &Change::is_removal); }

std::optional<Failure> find_refusal(const Changes& changes, uint64_t allowed) {
  const uint64_t removals = count_removals(changes);
  const bool is_large = removals > harmless_removals && removals * 10 > changes.target_size;
  if (removals <= allowed || !(is_large || changes.source_is_empty)) return std::nullopt;
  Failure failure(
      codes::too_many_deletes,
      fmt::format("`{}` would delete or retire {} of the {} {} in {}, {}", changes.sync, fmt::group_digits(removals),
                  fmt::group_digits(changes.target_size), changes.is_directory ? "entries" : "rows", changes.target,
                  changes.source_is_empty ? "and its source is empty" : "which is more than a tenth"));
  failure.hint = fmt::format(
      "check that the source is complete; `tenon plan` lists them, and --allow-deletes {} lets them go", removals);
  failure.status = ExitStatus::Refused;
  return failure;
}

}  // namespace tenon::sync
