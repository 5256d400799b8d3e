#include <fmt/ranges.h>
#include <algorithm>

#include "ide/adaptor/callbacks.h"

namespace tenon::ide::adaptor {
namespace {

/// One `extraction` element.
class Extraction {
 public:
  Extraction(const Chain& chain, const Element& definition, const Element& extraction)
      : chain_(chain), settings_(*definition.find("extractions")), extraction_(extraction) {
    for (const Element* target : definition.all("targetrecords/targetrecord")) {
      if (!tests_.emplace(checked_name(*target, "name"), &target->children[0]).second) {
        target->refuse(fmt::format("there is already a targetrecord `{}`", target->get("name")));
      }
    }
    for (const Element* pair : extraction.all("targets/target")) {
      const size_t left = add_part(*pair, "sourceL");
      if (add_part(*pair, "sourceR") <= left)
        pair->refuse(fmt::format("`{}` must come after `{}`, but it is named earlier", pair->get("sourceR"),
                                 pair->get("sourceL")));
    }
    const Element& whole = *extraction.find("extractrecord");
    std::vector<const Record*> selected;
    for (const Element& select : whole.children)
      selected.push_back(&find_record(parts_, select, "source", "the `targets` name"));
    add_result(whole, selected);
    if (const Element* timed_out = extraction.find("timeoutrecord")) {
      std::vector<const Record*> all;
      for (const Record& part : parts_) all.push_back(&part);
      add_result(*timed_out, all);
    }
  }

  std::string step(const Element& callback) const {
    std::string text = fmt::format("{}: extract({}) {{ // {}\n", as_name(callback.get("name")), options(),
                                   as_name(extraction_.get("name")));
    for (const Record& part : parts_) text += part_line(part) + "\n";
    return text + "}";
  }

  /// The value of a kind of record that this or another extraction gives.
  std::string value_of(const std::string& name) const {
    const auto index = std::ranges::find(results, name, &Record::name) - results.begin();
    if (index == std::ssize(results)) return "null";
    if (results.size() == 1) return values_[0];
    return fmt::format("if {} is {}null then {} else null", as_name(parts_.back().name), index == 0 ? "not " : "",
                       values_[index]);
  }

  /// The extracted record, and the one for a time-out if there is one.
  std::vector<Record> results;

 private:
  size_t add_part(const Element& pair, std::string_view side) {
    const std::string name = pair.get(side);
    if (!tests_.contains(name)) pair.refuse(fmt::format("there is no targetrecord `{}`", name));
    const size_t index = std::ranges::find(parts_, name, &Record::name) - parts_.begin();
    if (index == parts_.size()) parts_.emplace_back(name, chain_.find(*tests_[name], "source").fields);
    return index;
  }

  void add_result(const Element& element, const std::vector<const Record*>& parts) {
    std::vector<Field> fields;
    std::string value = "{\n";
    for (const Record* part : parts) {
      for (const Field& field : part->fields) {
        const std::string name = part->name + "_" + field.name;
        if (std::ranges::count(fields, name, &Field::name) > 0)
          element.refuse(fmt::format("two fields would be named `{}`", name));
        fields.push_back({name, field.type});
        value += record_member(name, member(as_name(part->name), field.name)) + "\n";
      }
    }
    results.emplace_back(checked_name(element, "name"), std::move(fields));
    values_.push_back(value + "}");
    chain_.script->note(element,
                        "extracted fields are named `target_field`; the vendor's manual does not confirm this");
  }

  std::string options() const {
    Script& script = *chain_.script;
    const int64_t limit = extraction_.number("timelimit", 0, INT32_MAX, 0);
    script.note(extraction_,
                limit ? "`timelimit` is taken to be in milliseconds; the vendor's manual does not confirm this"
                      : "with no `timelimit`, a match waits for 100 years, or until the buffer is full");
    std::string text = "within: " + (limit == 0     ? "36500d"
                                     : limit % 1000 ? fmt::format("{}ms", limit)
                                                    : fmt::format("{}s", limit / 1000));
    if (results.size() > 1 && settings_.get("timeout") != "OFF") text += ", timeouts: true";
    if (results.size() > 1 && settings_.get("timeout") == "OFF") {
      script.note(extraction_, fmt::format("`timeout` is OFF, so there is never a `{}`", results[1].name));
    } else if (results.size() == 1 && settings_.get("timeout") == "ON") {
      script.note(extraction_, fmt::format("`{}` has no `timeoutrecord`, so a match that expires gives nothing",
                                           extraction_.get("name")));
    }
    script.note(
        settings_,
        R"(`samerecord` is taken as `duplicates: "newest"` for overwrite, the default, and `"oldest"` for delete; the vendor's manual does not confirm this)");
    text += settings_.get("samerecord") == "delete" ? R"(, duplicates: "oldest")" : R"(, duplicates: "newest")";
    if (settings_.has("size")) text += fmt::format(", buffer: {}", settings_.number("size", 1, INT32_MAX, 0));
    return text;
  }

  std::string part_line(const Record& part) const {
    const Element& test = *tests_.at(part.name);
    const std::string name = as_name(part.name);
    std::string text = fmt::format("{} = {}", name, chain_.value_of(chain_.find(test, "source")));
    if (const std::string condition = condition_of(test, part, name); !condition.empty()) text += " where " + condition;
    const Field& time = part.field(test, "timeposition");
    if (!time.type.is(Kind::DateTime))
      test.refuse(fmt::format("the `timeposition`, `{}`, must be a TIMESTAMP", time.name));
    text += " at " + member(name, time.name);
    std::vector<std::string> equalities;
    for (const Element* pair : extraction_.all("targets/target")) {
      if (pair->get("sourceR") != part.name) continue;
      const Record& earlier = find_record(parts_, *pair, "sourceL", "the `targets` name");
      for (const Element& equality : pair->children) {
        const Field& left = earlier.field(equality, "sourceL");
        const Field& right = part.field(equality, "sourceR");
        equalities.push_back(fmt::format("{} == {}",
                                         converted(member(name, right.name), right.type, left.type, equality),
                                         member(as_name(earlier.name), left.name)));
      }
    }
    return equalities.empty() ? text : fmt::format("{} on {}", text, fmt::join(equalities, " and "));
  }

  const Chain& chain_;
  const Element& settings_;
  const Element& extraction_;
  /// The `record` of each targetrecord.
  std::map<std::string, const Element*> tests_;
  /// In the order in which they must come.
  std::vector<Record> parts_;
  std::vector<std::string> values_;
};

void note_unused_targets(Script& script, const Element& definition) {
  for (const Element* target : definition.all("targetrecords/targetrecord")) {
    const auto names_it = [name = target->get("name")](const Element* pair) {
      return pair->get("sourceL") == name || pair->get("sourceR") == name;
    };
    if (std::ranges::any_of(definition.all("extractions/extraction/targets/target"), names_it)) continue;
    script.note(*target, fmt::format("no extraction uses `{}`, so it is left out", target->get("name")));
  }
}

}  // namespace

void add_extraction(Chain& chain, const Element& callback) {
  chain.make_room();
  const Element& definition = callback.children[0];
  note_unused_targets(*chain.script, definition);
  const std::vector<const Element*> elements = definition.all("extractions/extraction");
  std::vector<Extraction> extractions;
  std::vector<Record> results;
  for (const Element* element : elements) {
    for (const Record& result : extractions.emplace_back(chain, definition, *element).results) {
      if (std::ranges::count(results, result.name, &Record::name) > 0)
        element->refuse(fmt::format("there is already a record `{}`", result.name));
      results.push_back(result);
    }
  }
  const auto extract = [&](Chain& into, const Extraction& extraction) {
    std::vector<std::string> values;
    for (const Record& result : results) values.push_back(extraction.value_of(result.name));
    into.steps.push_back(extraction.step(callback));
    into.map_to(callback, row_of(results, values), results);
  };
  if (extractions.size() == 1) return extract(chain, extractions[0]);
  chain.script->note(definition, "each extraction sees every record, and their results come in no set order");
  if (!chain.steps.empty() || !chain.rejects.empty()) chain.end_flow(chain.adaptor->get("name") + "_records");
  std::vector<std::string> flows;
  for (const Extraction& extraction : extractions) {
    Chain branch = chain;
    extract(branch, extraction);
    branch.end_flow(elements[flows.size()]->get("name"));
    flows.push_back(branch.input);
  }
  chain.input = fmt::format("union({})", fmt::join(flows, ", "));
  chain.records = std::move(results);
}

}  // namespace tenon::ide::adaptor
