#include <fmt/ranges.h>
#include <algorithm>

#include "ide/adaptor/callbacks.h"

namespace tenon::ide::adaptor {
namespace {

/// One `mappings` element.
struct Route {
  const Record* source;
  size_t target;
  std::string value;
};

/// What `source` declares must be what arrives.
void check_source(const Chain& chain, const Element& mapping) {
  for (const char* path : {"source/streams/stream", "source/records/record"}) {
    for (const Element* element : mapping.all(path)) {
      const Record declared(*element);
      const Record& arriving = chain.find(*element, "name");
      for (const Element& field : element->children) {
        const Type& type = arriving.field(field, "name").type;
        if (type == declared.field(field, "name").type) continue;
        field.refuse(fmt::format("`{}` is declared {}, but arrives as {}", field.get("name"), field.get("type"),
                                 type.to_string()));
      }
    }
  }
}

std::string mapped_record(Chain& chain, const Element& mappings, const Record& source, const Record& target) {
  std::map<std::string, std::string> values;
  for (const Element& map : mappings.children) {
    const Field& from = source.field(map, "source");
    const Field& to = target.field(map, "target");
    if (values.emplace(to.name, converted(member(chain.value_of(source), from.name), from.type, to.type, map)).second)
      continue;
    map.refuse(fmt::format("`{}` is mapped twice", to.name));
  }
  std::vector<std::string> members;
  for (const Field& field : target.fields) {
    const bool is_mapped = values.contains(field.name);
    if (!is_mapped)
      chain.script->note(mappings, fmt::format("nothing maps to `{}` of `{}`, so it is null", field.name, target.name));
    members.push_back(record_member(
        field.name, is_mapped ? values[field.name] : converted("null", Kind::Null, field.type, mappings)));
  }
  return fmt::format("{{ {} }}", fmt::join(members, ", "));
}

/// The target's record, from the first route whose source is there. With `is_certain`, one of them is.
std::string choice_of(const Chain& chain, std::span<const Route> routes, size_t target, bool is_certain) {
  std::string text;
  auto left = std::ranges::count(routes, target, &Route::target);
  for (const Route& route : routes) {
    if (route.target != target) continue;
    if (chain.records.size() == 1 || (--left == 0 && is_certain)) return text + route.value;
    text += fmt::format("if {} is not null then {} else ", chain.value_of(*route.source), route.value);
  }
  return text + "null";
}

std::string row_by(const Chain& chain, std::span<const Route> routes, const std::vector<Record>& targets,
                   bool is_certain) {
  std::vector<std::string> values;
  for (size_t target = 0; target < targets.size(); ++target)
    values.push_back(choice_of(chain, routes, target, is_certain));
  return row_of(targets, values);
}

/// A record with several routes becomes a row for each.
std::string fan_out(Chain& chain, const std::vector<Route>& routes, const std::vector<Record>& targets) {
  std::vector<std::string> rows;
  for (const Route& route : routes) rows.push_back(row_by(chain, {&route, 1}, targets, false));
  chain.steps.push_back(fmt::format("from mapped in [\n{},\n]", fmt::join(rows, ",\n")));
  std::vector<std::string> tests;
  for (const Record& target : targets)
    tests.push_back((targets.size() == 1 ? "mapped" : member("mapped", target.name)) + " is not null");
  if (chain.records.size() > 1) chain.steps.push_back(fmt::format("where {}", fmt::join(tests, " or ")));
  return "mapped";
}

}  // namespace

std::vector<Record> declared_in(const Element* side) {
  if (!side) return {};
  std::vector<const Element*> declarations = side->all("streams/stream");
  std::ranges::copy(side->all("records/record"), std::back_inserter(declarations));
  return records_of(declarations);
}

void add_mapping(Chain& chain, const Element& callback) {
  chain.make_room();
  const Element& mapping = callback.children[0];
  check_source(chain, mapping);
  std::vector<Record> targets = declared_in(mapping.find("target"));
  std::vector<Route> routes;
  std::vector<std::string> sources;
  for (const Element* mappings : mapping.all("intermediate/mappings")) {
    const Record& source = chain.find(*mappings, "source");
    const Record& target = find_record(targets, *mappings, "target", "the mapping's `target` declares");
    const std::string& group = target.group.empty() ? source.group : target.group;
    if (!group.empty() && mappings->get("querygroup", group) != group)
      mappings->refuse(fmt::format("the stream's `querygroup` is `{}`", group));
    routes.push_back(
        {&source, static_cast<size_t>(&target - targets.data()), mapped_record(chain, *mappings, source, target)});
    sources.push_back(source.name);
  }
  for (size_t target = 0; target < targets.size(); ++target) {
    if (std::ranges::count(routes, target, &Route::target) == 0)
      mapping.refuse(fmt::format("no `mappings` gives `{}`", targets[target].name));
  }
  bool fans_out = false;
  for (const Record& record : chain.records) {
    const auto count = std::ranges::count(sources, record.name);
    if (count == 0)
      chain.script->note(mapping, fmt::format("`{}` does not map `{}`, so those records end there",
                                              callback.get("name"), record.name));
    fans_out |= count > 1;
  }
  if (!fans_out) chain.keep_only(sources);
  std::string row = fans_out ? fan_out(chain, routes, targets) : row_by(chain, routes, targets, targets.size() == 1);
  chain.map_to(callback, std::move(row), std::move(targets));
}

}  // namespace tenon::ide::adaptor
