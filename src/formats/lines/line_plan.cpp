#include "formats/lines/line_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/suggest.h"
#include "formats/fixed/ruler.h"

namespace tenon::formats::lines {
namespace {

bool is_kind(const Field& field) {
  const Options& options = field.type.options();
  return field.type.is(Kind::Record) && (options.has("prefix") || options.has("pattern") || options.has("regex"));
}

std::vector<std::string> part_names(const RecordKind& kind) {
  return kind.pattern ? kind.pattern->holes : kind.regex ? kind.regex->group_names() : std::vector<std::string>{};
}

/// Compiles one kind of record from the options that pick its lines.
class KindCompiler {
 public:
  KindCompiler(RecordKind& kind, Direction direction, std::vector<OptionProblem>& problems)
      : kind_(kind), direction_(direction), problems_(problems) {}

  /// False if the options cannot be used.
  bool compile_test(const Options& options) {
    const size_t earlier = problems_.size();
    kind_.prefix = options.text("prefix").value_or("");
    if (options.has("pattern") && options.has("regex")) complain("regex", "give `regex:` or `pattern:`, but not both");
    if (const auto text = options.text("pattern")) {
      auto pattern = Pattern::parse(*text);
      if (pattern) kind_.pattern = std::move(*pattern);
      if (!pattern) complain("pattern", pattern.error(), "a brace that is text is doubled: `{{` or `}}`");
    } else if (const auto expression = options.text("regex")) {
      auto regex = Regex::compile(*expression);
      if (regex) kind_.regex = std::move(*regex);
      if (!regex) complain("regex", regex.error());
    }
    return problems_.size() == earlier;
  }

  void compile_fields(Flavour flavour, fixed::Ruler& ruler) {
    const bool has_parts = kind_.pattern || kind_.regex;
    if (fixed::has_places(kind_.type) || (flavour == Flavour::Fixed && !has_parts)) {
      kind_.layout = fixed::lay_out(kind_.type, kind_.name, ruler.measure(kind_.prefix), direction_, ruler, problems_);
      return;
    }
    if (direction_ == Direction::Write && kind_.regex)
      return complain("regex", "a regex cannot be written", R"(use a `pattern:`, such as "{time} {message}")");
    const std::vector<std::string> names = part_names(kind_);
    if (direction_ == Direction::Write && kind_.pattern)
      find_field_for_each_hole(names);
    else if (std::ranges::any_of(names, [](const std::string& name) { return !name.empty(); }))
      find_part_for_each_field(names);
    else
      take_whole_line();
    for (const Capture& capture : kind_.captures) {
      const Field& field = kind_.type.fields()[capture.field];
      if (field.type.is_nested())
        complain_of(field, "is not a single value, so a part of a line cannot hold it", "use `text` or `json`");
    }
  }

 private:
  void find_field_for_each_hole(const std::vector<std::string>& holes) {
    std::vector<std::string> names;
    for (const Field& field : kind_.type.fields()) names.push_back(field.name);
    for (size_t hole = 0; hole < holes.size(); ++hole) {
      if (const auto field = kind_.type.find_field(holes[hole]))
        kind_.captures.push_back({hole, *field});
      else
        complain("pattern", fmt::format("there is no field for `{{{}}}`", holes[hole]),
                 did_you_mean(holes[hole], names));
    }
  }

  void find_part_for_each_field(const std::vector<std::string>& names) {
    for (size_t index = 0; index < kind_.type.fields().size(); ++index) {
      const Field& field = kind_.type.fields()[index];
      const auto count = std::ranges::count(names, field.name);
      if (count == 1) kind_.captures.push_back({size_t(std::ranges::find(names, field.name) - names.begin()), index});
      if (count > 1) complain_of(field, "stands twice in the pattern", "write `{}` for text that is not needed");
      if (count == 0)
        complain_of(field, kind_.pattern ? "is not in the pattern" : "is not a named group of the regex",
                    did_you_mean(field.name, names));
    }
    for (size_t hole = 1; kind_.pattern && hole < names.size(); ++hole) {
      if (!kind_.pattern->literals[hole].empty()) continue;
      complain("pattern", fmt::format("nothing stands between `{{{}}}` and `{{{}}}`", names[hole - 1], names[hole]),
               "use a `regex:` to say where the first one ends");
    }
  }

  void take_whole_line() {
    const size_t count = kind_.type.fields().size();
    if (count == 1) kind_.captures.push_back({whole_line, 0});
    if (count > 1)
      complain("", "nothing says where in a line these fields are",
               R"(add a `pattern:`, such as "{time} {message}", or a `regex:` with named groups)");
  }

  void complain(std::string option, std::string message, std::string hint = {}) {
    problems_.push_back({std::move(message), std::move(hint), kind_.field ? "" : std::move(option), kind_.name});
  }

  void complain_of(const Field& field, std::string_view message, std::string hint) {
    const std::string path = kind_.field ? kind_.name + "." + field.name : field.name;
    problems_.push_back({fmt::format("`{}` {}", path, message), std::move(hint), "", path});
  }

  RecordKind& kind_;
  Direction direction_;
  std::vector<OptionProblem>& problems_;
};

void find_kinds(LinePlan& plan, const Spec& spec) {
  const std::vector<Field>& fields = spec.row.fields();
  if (std::ranges::none_of(fields, is_kind) || spec.options.has("pattern") || spec.options.has("regex")) {
    plan.kinds.push_back({.type = spec.row});
    return;
  }
  for (size_t index = 0; index < fields.size(); ++index) {
    const auto& [name, type] = fields[index];
    if (is_kind(fields[index]))
      plan.kinds.push_back({index, name, type});
    else
      plan.problems.push_back({fmt::format("`{}` stands beside kinds of record, but is not one", name),
                               R"(declare it as `record(prefix: …) { … }`; the prefix "" takes any line)", "", name});
  }
}

void settle_width(LinePlan& plan, const Options& options) {
  const size_t needed = plan.layout_width();
  if (const auto width = options.number("width")) {
    const size_t least = std::max<size_t>(needed, 1);
    plan.width = *width;
    if (*plan.width < least || *plan.width > fixed::widest_record)
      plan.problems.push_back(
          {fmt::format("`width:` must be from {} to {}", least, fixed::widest_record), "", "width"});
  } else if (plan.newline.empty()) {
    plan.width = needed;
    const auto differs = [&](const RecordKind& kind) { return !kind.layout || kind.layout->width != needed; };
    if (needed == 0 || std::ranges::any_of(plan.kinds, differs))
      plan.problems.push_back({"records with no line end must all have one width", "add `width:`", "newline"});
  }
}

}  // namespace

LinePlan::LinePlan(const Spec& spec, Direction direction, Flavour flavour)
    : newline(spec.options.text("newline").value_or("\n")) {
  if (!spec.row.is(Kind::Record)) {
    if (!spec.row.is(Kind::Invalid))
      problems.push_back({"a row of this format is a record", "write `map { line: … }`"});
    return;
  }
  fixed::Ruler ruler(spec.options);
  if (!ruler.is_usable())
    problems.push_back({"widths cannot be counted in the bytes of an encoding that has shift codes", "", "unit"});
  find_kinds(*this, spec);
  for (RecordKind& kind : kinds) {
    KindCompiler compiler(kind, direction, problems);
    if (compiler.compile_test(kind.field ? kind.type.options() : spec.options)) compiler.compile_fields(flavour, ruler);
  }
  settle_width(*this, spec.options);
  if (const auto text = spec.options.text("starts")) {
    auto regex = Regex::compile(*text);
    if (regex) starts = std::move(*regex);
    if (!regex) problems.push_back({regex.error(), "", "starts"});
  }
}

size_t LinePlan::layout_width() const {
  size_t widest = 0;
  for (const RecordKind& kind : kinds) widest = std::max(widest, kind.layout ? kind.layout->width : 0);
  return widest;
}

size_t LinePlan::values_in_a_row() const {
  size_t count = 0;
  for (const RecordKind& kind : kinds) count += kind.layout ? kind.layout->value_count() : kind.captures.size();
  return count;
}

Type default_row(const Options& options) {
  RecordKind kind;
  std::vector<OptionProblem> problems;
  KindCompiler(kind, Direction::Read, problems).compile_test(options);
  std::vector<Field> fields;
  for (const std::string& name : part_names(kind))
    if (!name.empty() && std::ranges::count(fields, name, &Field::name) == 0) fields.push_back({name, Kind::Text});
  if (fields.empty()) fields.push_back({"line", Kind::Text});
  return Type::record(std::move(fields));
}

}  // namespace tenon::formats::lines
