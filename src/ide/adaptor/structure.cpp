#include <fmt/ranges.h>
#include <algorithm>

#include "base/fault.h"
#include "base/suggest.h"
#include "ide/adaptor/codes.h"
#include "ide/adaptor/element.h"
#include "values/utf8.h"

namespace tenon::ide::adaptor {
namespace {

/// Attributes and children are lists of words, each required unless it ends in `?` or `*`; `*` and `+` let a child
/// repeat. `=` gives the values that an attribute, or the element's `#text`, may have.
struct Rule {
  /// The element's name, and after a dot what tells it from others of that name.
  std::string_view id;
  std::string_view attributes;
  std::string_view children;
};

constexpr std::string_view adaptor = "name interval? charCode? lineFeed=CR_LF|LF?";
constexpr std::string_view adaptors = "InputAdaptorDefinition* OutputAdaptorDefinition*";
constexpr std::string_view callback = "class? name interval?";

constexpr Rule rules[] = {
    {"AdaptorCompositionDefinition", "", "CommonDefinition? InprocessGroupDefinition* RMIGroupDefinition*"},
    {"CommonDefinition", "", "AdaptorTraceDefinition?"},
    {"AdaptorTraceDefinition", "trace=ON|OFF?", ""},
    {"InprocessGroupDefinition", "name?", adaptors},
    {"RMIGroupDefinition", "name?", adaptors},
    {"InputAdaptorDefinition", adaptor, "InputCBDefinition DataEditCBDefinition* SendCBDefinition"},
    {"OutputAdaptorDefinition", adaptor, "ReceiveCBDefinition DataEditCBDefinition* OutputCBDefinition"},
    {"InputCBDefinition", callback, "FileInputConnectorDefinition"},
    {"FileInputConnectorDefinition", "", "input? file.input"},
    {"input", "readType=BATCH|REAL_TIME?", ""},
    {"file.input", "path? name", ""},
    {"OutputCBDefinition", callback, "FileOutputConnectorDefinition"},
    {"FileOutputConnectorDefinition", "", "output? file.output"},
    {"output", "maxNumber? maxSize?", ""},
    {"file.output", "path? prefix? addDate=ON|OFF? extension?", ""},
    {"SendCBDefinition", callback, "streamInfo+"},
    {"ReceiveCBDefinition", callback, "streamInfo+"},
    {"streamInfo", "name querygroup?", ""},
    {"DataEditCBDefinition", "class name interval?",
     "FormatDefinition? MappingDefinition? FilterDefinition? RecordExtractionDefinition?"},
    {"FormatDefinition", "ioType=INPUT|OUTPUT?", "common? records.format"},
    {"common", "", "unmatchedFormat?"},
    {"unmatchedFormat", "#text=IGNORE|WARNING|ERROR", ""},
    {"records.format", "", "record.format+"},
    {"record.format", "name exp", "field.format+"},
    {"field.format", "name type pattern?", ""},
    {"MappingDefinition", "ioType=INPUT|OUTPUT?", "source? target intermediate"},
    {"source", "", "streams? records?"},
    {"target", "", "streams? records?"},
    {"streams", "", "stream+"},
    {"stream", "name querygroup?", "column+"},
    {"column", "name type", ""},
    {"records", "", "record+"},
    {"record", "name", "field+"},
    {"field", "name type", ""},
    {"intermediate", "", "mappings+"},
    {"mappings", "source querygroup? target", "map+"},
    {"map", "source target", ""},
    {"FilterDefinition", "", "record.filter+"},
    {"record.filter", "source conditionName? condition=AND|OR?", "field.test+"},
    {"field.test", "source condition=eq|ne|lt|le|gt|ge value", ""},
    {"RecordExtractionDefinition", "", "targetrecords extractions"},
    {"targetrecords", "", "targetrecord+"},
    {"targetrecord", "name", "record.part"},
    {"record.part", "source timeposition condition=AND|OR?", "field.test*"},
    {"extractions", "size? timeout=ON|OFF? samerecord=overwrite|delete?", "extraction+"},
    {"extraction", "name timelimit?", "targets extractrecord timeoutrecord?"},
    {"targets", "", "target.pair+"},
    {"target.pair", "sourceL sourceR condition=AND?", "fieldcondition*"},
    {"fieldcondition", "sourceL condition=eq? sourceR", ""},
    {"extractrecord", "name", "select+"},
    {"select", "source", ""},
    {"timeoutrecord", "name", ""},
};

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

struct Word {
  explicit Word(std::string_view text)
      : id(text.substr(0, text.find_first_of("?*+"))),
        name(id.substr(0, id.find_first_of(".="))),
        choices(split(id.contains('=') ? id.substr(id.find('=') + 1) : "", '|')),
        is_required(!text.ends_with('?') && !text.ends_with('*')),
        repeats(text.ends_with('*') || text.ends_with('+')) {}

  std::string_view id;
  std::string name;
  std::vector<std::string_view> choices;
  bool is_required;
  bool repeats;
};

class StructureChecker {
 public:
  void check(const Element& element, std::string_view id) {
    const Rule& rule = *std::ranges::find(rules, id, &Rule::id);
    check_attributes(element, rule);
    std::vector<std::string> known;
    for (const std::string_view text : split(rule.children, ' ')) {
      const Word word(text);
      known.push_back(word.name);
      const std::vector<const Element*> found = element.all(word.name);
      if (found.empty() && word.is_required) report(element, fmt::format("`{}` lacks `{}`", element.name, word.name));
      if (found.size() > 1 && !word.repeats)
        report(*found[1], fmt::format("`{}` has only one `{}`", element.name, word.name));
      for (const Element* child : found) check(*child, word.id);
    }
    for (const Element& child : element.children) {
      if (std::ranges::count(known, child.name) > 0) continue;
      report(child, fmt::format("`{}` in `{}` cannot be imported", child.name, element.name),
             hint_for(child.name, known));
    }
  }

  Diagnostics mistakes;

 private:
  void check_attributes(const Element& element, const Rule& rule) {
    auto given = element.attributes;
    if (const std::string_view text = trim(element.text); !text.empty()) given["#text"] = text;
    std::vector<std::string> known;
    for (const std::string_view text : split(rule.attributes, ' ')) {
      const Word word(text);
      known.push_back(word.name);
      const auto value = given.extract(word.name);
      if (!value && word.is_required) report(element, fmt::format("`{}` lacks {}", element.name, describe(word.name)));
      if (!value || word.choices.empty() || std::ranges::count(word.choices, value.mapped()) > 0) continue;
      report(element, fmt::format("{} of `{}` must be {}, not {}", describe(word.name), element.name,
                                  fmt::join(word.choices, " or "), quote_value(value.mapped())));
    }
    for (const auto& [name, value] : given) {
      report(element, fmt::format("{} of `{}` cannot be imported", describe(name), element.name),
             hint_for(name, known));
    }
  }

  static std::string describe(const std::string& attribute) {
    return attribute == "#text" ? "the text" : fmt::format("the attribute `{}`", attribute);
  }

  static std::string hint_for(const std::string& name, const std::vector<std::string>& known) {
    const std::string hint = did_you_mean(name, known);
    return hint.empty() ? "take it out of a copy of the definition, and add what it does to the script" : hint;
  }

  void report(const Element& element, std::string message, std::string hint = {}) {
    mistakes.push_back({codes::invalid_definition, element.at, std::move(message), std::move(hint)});
  }
};

}  // namespace

Diagnostics check_structure(const Element& root) {
  if (root.name != rules[0].id) root.refuse(fmt::format("the root is `{}`, not `{}`", root.name, rules[0].id));
  StructureChecker checker;
  checker.check(root, root.name);
  std::ranges::stable_sort(checker.mistakes, {}, [](const Diagnostic& mistake) { return mistake.at.span.begin; });
  return std::move(checker.mistakes);
}

}  // namespace tenon::ide::adaptor
