#include "connect/files/split_path.h"

#include <fmt/format.h>
#include <algorithm>
#include <climits>

#include "base/codes.h"

namespace tenon::connect {
namespace {

std::string hole_for(const std::string& name) { return '{' + name + '}'; }

/// Empty if the value may stand in a file's name.
std::string objection(const Column& texts, size_t row) {
  if (texts.is_null(row)) return "a null cannot name a file";
  const std::string_view value = texts.texts()[row];
  const bool leaves_folder = value == "." || value == ".." || value.contains('/');
  if (leaves_folder) return fmt::format("{} cannot name a file: it could leave the folder", quote_value(value));
  if (value.empty() || value.contains('\0')) return fmt::format("{} cannot name a file", quote_value(value));
  return {};
}

bool has_overlong_name(std::string_view path) {
  for (size_t start = 0; path.size() > start + NAME_MAX;) {
    const size_t end = std::min(path.find('/', start), path.size());
    if (end - start > NAME_MAX) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace

SplitPath::SplitPath(const plan::Endpoint& target) {
  const TextList names = target.options.texts("split");
  for (std::string_view rest = target.path; !rest.empty();) {
    const auto name = std::ranges::find_if(names, [&](const auto& each) { return rest.starts_with(hole_for(each)); });
    if (name == names.end()) {
      ending_ += rest.front();
      rest.remove_prefix(1);
      continue;
    }
    const size_t field = *target.row.find_field(*name);
    holes_.push_back({std::exchange(ending_, {}), *name, field, ValuePrinter(target.row.fields()[field].type)});
    rest.remove_prefix(hole_for(*name).size());
  }
}

std::span<const std::string_view> SplitPath::fill(const Column& rows, Arena& arena, Faults& faults) const {
  std::vector<const Column*> values;
  for (const Hole& hole : holes_) values.push_back(&hole.printer.to_text(rows.field(hole.field), arena));
  const std::span paths(arena.zeros<std::string_view>(rows.size), rows.size);
  std::string path;
  for (uint32_t row = 0; row < rows.size; ++row) {
    const size_t earlier_faults = faults.size();
    path.clear();
    for (size_t index = 0; index < holes_.size() && faults.size() == earlier_faults; ++index) {
      std::string message = objection(*values[index], row);
      if (!message.empty()) faults.push_back({row, codes::unwritable_value, std::move(message), holes_[index].name});
      path.append(holes_[index].text_before).append(values[index]->texts()[row]);
    }
    if (faults.size() > earlier_faults) continue;
    path += ending_;
    if (has_overlong_name(path)) {
      faults.push_back({row, codes::unwritable_value, fmt::format("the file name {} is too long", quote_value(path))});
    } else {
      paths[row] = arena.copy(path == "-" ? std::string_view("./-") : path);
    }
  }
  return paths;
}

}  // namespace tenon::connect
