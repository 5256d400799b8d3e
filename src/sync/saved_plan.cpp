#include "sync/saved_plan.h"

#include <fmt/format.h>
#include <xxhash.h>
#include <filesystem>
#include <fstream>

#include "base/saved.h"
#include "io/input_file.h"
#include "io/memory.h"
#include "io/state_file.h"
#include "sync/codes.h"
#include "sync/entries.h"

namespace tenon::sync {
namespace {

constexpr int plan_version = 1;
constexpr std::string_view title = "tenon plan ";

std::string heading(std::string_view body) {
  return fmt::format("{}{} {:016x}\n", title, plan_version, digest_of(body));
}

bool is_plan_or_empty(const std::string& path) {
  std::string start(title.size(), '\0');
  const size_t size =
      std::filesystem::is_regular_file(path) ? std::ifstream(path).read(start.data(), std::ssize(start)).gcount() : 1;
  return size == 0 || start == title;
}

void write_changes(const Changes& changes, SavedWriter& out) {
  out.text(changes.sync);
  out.text(changes.target);
  for (const uint64_t number :
       {uint64_t{changes.is_directory}, changes.key_count, changes.target_size, uint64_t{changes.source_is_empty}}) {
    out.number(static_cast<int64_t>(number));
  }
  out.number(std::ssize(changes.classes));
  for (const std::string& name : changes.classes) out.text(name);
  out.number(std::ssize(changes.attributes));
  for (const auto& [name, type] : changes.attributes) {
    out.text(name);
    for (const int number : {static_cast<int>(type.kind()), type.precision(), type.scale(), int{type.required()}})
      out.number(number);
  }
  out.number(std::ssize(changes.rules));
  for (const auto& [rule, place] : changes.rules) {
    out.text(rule);
    out.text(place);
  }
  out.number(std::ssize(changes.all));
  for (const Change& change : changes.all) {
    out.text(change.before);
    out.text(change.after);
    for (const char16_t rule : change.rules) out.number(rule);
    out.number(change.is_removal);
    out.number(change.recreates);
    out.number(change.changes_parent);
  }
}

Type read_type(SavedReader& in) {
  const auto kind = static_cast<Kind>(in.number());
  const auto precision = static_cast<int>(in.number());
  const auto scale = static_cast<int>(in.number());
  return (kind == Kind::Decimal ? Type::decimal(precision, scale) : Type(kind)).with_required(in.number());
}

Changes read_changes(SavedReader& in) {
  Changes changes{.sync = std::string(in.text()),
                  .target = std::string(in.text()),
                  .is_directory = in.number() != 0,
                  .key_count = in.size(),
                  .target_size = in.size(),
                  .source_is_empty = in.number() != 0};
  for (size_t count = in.size(); count > 0; --count) changes.classes.emplace_back(in.text());
  for (size_t count = in.size(); count > 0; --count)
    changes.attributes.push_back({std::string(in.text()), read_type(in)});
  for (size_t count = in.size(); count > 0; --count)
    changes.rules.push_back({std::string(in.text()), std::string(in.text())});
  for (size_t count = in.size(); count > 0; --count) {
    Change change{std::string(in.text()), std::string(in.text())};
    while (change.rules.size() < changes.attributes.size() + 2) change.rules += static_cast<char16_t>(in.number());
    change.is_removal = in.number() != 0;
    change.recreates = in.number() != 0;
    change.changes_parent = in.number() != 0;
    changes.all.push_back(std::move(change));
  }
  return changes;
}

}  // namespace

uint64_t digest_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

void save_plan(const SavedPlan& plan, const std::string& path) {
  if (std::filesystem::exists(path) && !is_plan_or_empty(path)) {
    throw Failure(codes::invalid_plan, fmt::format("{} is not a plan, so it is not replaced", path));
  }
  SavedWriter out;
  out.text(plan.script);
  out.text(plan.state_prefix);
  for (const SavedPlan::Part& part : plan.parts) {
    write_changes(*part.changes, out);
    out.number(static_cast<int64_t>(part.target_digest));
    out.text(part.news.save());
  }
  io::replace_privately(path, heading(out.bytes), out.bytes);
}

SavedPlan load_plan(const std::string& path) {
  const std::string bytes = io::read_all(*io::open_input(path), SIZE_MAX, path);
  const std::string_view body = std::string_view(bytes).substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(heading(body))) {
    const bool is_plan = bytes.starts_with(title);
    const bool is_later = is_plan && std::strtol(bytes.c_str() + title.size(), nullptr, 10) > plan_version;
    Failure failure(codes::invalid_plan, fmt::format("{} {}", path,
                                                     is_later  ? "is from a later version of Tenon"
                                                     : is_plan ? "is damaged"
                                                               : "is not a plan"));
    failure.hint = "`tenon plan SCRIPT -o PLAN` saves one";
    throw failure;
  }
  SavedReader in(body);
  SavedPlan plan{std::string(in.text()), std::string(in.text())};
  while (!in.at_end())
    plan.parts.push_back({std::make_shared<Changes>(read_changes(in)), in.size(), History(in.text())});
  return plan;
}

void refuse_if_stale(const Changes& changes, Target& target) {
  const Schema schema(target, changes.attributes, changes.key_count);
  Entries entries(target, schema, changes);
  Image planned(schema.size());
  Image found(schema.size());
  std::vector<Cell> keys;
  for (const Change& change : changes.all) {
    planned.unpack(change.before.empty() ? change.after : change.before);
    for (size_t part = 0; part < changes.key_count; ++part) keys.push_back(planned[part][0]);
  }
  // One search for all is faster than searches for a good part.
  changes.all.size() > std::max<uint64_t>(1000, changes.target_size / 10) ? entries.read_all()
                                                                          : entries.read_keys(keys);
  std::string form;
  for (size_t index = 0; index < changes.all.size(); ++index) {
    const Change& change = changes.all[index];
    schema.make_key_form(Cells(keys).subspan(index * changes.key_count, changes.key_count), form);
    found.unpack(entries[entries.find_or_add(form)].stored);
    planned.unpack(change.before);
    for (size_t place = 0; place <= schema.size() && !change.recreates; ++place) {
      if (are_same_cells(planned[place], found[place])) continue;
      const std::string what = change.before.empty() ? "has been created"
                               : found[0].empty()    ? "has been deleted"
                               : place == schema.size()
                                   ? "has moved"
                                   : fmt::format("has another `{}`", changes.attributes[place].name);
      Failure failure(codes::stale_plan,
                      fmt::format("the plan is stale: in {}, {} {} since it was made", changes.target,
                                  changes.describe_key(change.before.empty() ? found : planned), what));
      failure.hint = "nothing was written; make a new plan";
      failure.status = ExitStatus::Refused;
      throw failure;
    }
  }
}

}  // namespace tenon::sync
