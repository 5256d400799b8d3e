#include "check/file_endpoints.h"

#include <fmt/format.h>
#include <filesystem>
#include <utility>

#include "base/codes.h"
#include "base/suggest.h"
#include "check/coercions.h"
#include "check/constants.h"
#include "check/declared_types.h"
#include "check/file_options.h"
#include "check/options.h"
#include "check/type_parts.h"
#include "io/encoding.h"
#include "io/packing.h"
#include "plan/endless.h"
#include "values/value_reader.h"

namespace tenon::check {
namespace {

using formats::Direction;

std::string beside_script(const Frame& frame, const std::string& path) {
  return path == "-" ? path : (std::filesystem::path(frame.scope.file().path()).parent_path() / path).string();
}

/// A field that is always null is written as text would be.
Type writable(const Type& type) { return type.is(Kind::Null) ? Kind::Text : with_parts(type, writable); }

class FileEndpoint {
 public:
  FileEndpoint(Frame& frame, const EndpointUse& use, const formats::Format& format, formats::Spec spec = {})
      : frame_(frame), use_(use), format_(format), reads_(use.direction == Direction::Read), spec_(std::move(spec)) {}

  plan::Endpoint check() {
    const bool has_path = read_path();
    const bool has_options = read_options();
    if (use_.shape) spec_.row = check_type(frame_, *use_.shape);
    const bool shape_is_sound = !use_.shape || is_sound(spec_.row);
    if (has_options && shape_is_sound) check_row(has_path);
    return {std::string(format_.name), spec_.file, spec_.options, spec_.row, frame_.at(use_.call)};
  }

  Type check_row(bool has_path) {
    find_row(has_path);
    if (is_sound(spec_.row) && !frame_.session.schemas.has_stand_in(spec_.row)) validate(has_path);
    return spec_.row;
  }

 private:
  bool read_path() {
    const std::vector<const Node*> positional = positional_arguments(use_.call);
    if (positional.size() != 1) {
      frame_.error(codes::wrong_arguments, positional.empty() ? use_.call : *positional[1],
                   fmt::format("`{}` takes one path, and then options by name", format_.name),
                   fmt::format("for example `{0}(\"data.{0}\", encoding: \"windows-1252\")`", format_.name));
      return false;
    }
    const Place place = std::exchange(frame_.place, use_.path ? Place::Trial : frame_.place);
    const std::optional<std::string> path = constant_text(frame_, *positional[0]->value(), "the path");
    frame_.place = place;
    if (path && path->empty() && !use_.path) frame_.error(codes::invalid_option, *positional[0], "the path is empty");
    spec_.file = use_.path ? *use_.path : path ? beside_script(frame_, *path) : "";
    if (!use_.path && path && !may_open(frame_, spec_.file, *positional[0])) spec_.file.clear();
    if (use_.path.value_or(path.value_or("")).starts_with("~/")) {
      frame_.error(codes::invalid_option, *positional[0], "`~` stands for the home folder only in a shell",
                   R"(write the whole path, or `env("HOME") || "/…"`)");
      return false;
    }
    if (!reads_ && !use_.path && format_.name != "xlsx" && spec_.file.ends_with(".xlsx")) {
      frame_.error(codes::invalid_option, *positional[0],
                   fmt::format("the name is a workbook's, but this target writes {}", format_.name),
                   "write `xlsx(…)`, or change the name");
    }
    return !spec_.file.empty();
  }

  bool read_options() {
    CheckedOptions checked = check_options(frame_, use_.call, options_of(format_, use_.direction),
                                           fmt::format("a `{}` {}", format_.name, reads_ ? "source" : "target"));
    spec_.options = std::move(checked.options);
    // A pipe is read as it comes anyway, and has no place to resume from.
    if (spec_.file == "-" && spec_.options.has("follow")) spec_.options.set("follow", false);
    for (const char* name : {"xsd", "schema"}) {
      const std::optional<std::string> path = spec_.options.text(name);
      if (!path) continue;
      if (!may_open(frame_, beside_script(frame_, *path), *find_option(use_.call, name))) return false;
      spec_.options.set(name, beside_script(frame_, *path));
    }
    if (const auto encoding = spec_.options.text("encoding"); encoding && !io::is_known_encoding(*encoding)) {
      frame_.error(codes::invalid_option, *find_option(use_.call, "encoding"),
                   fmt::format("{} is not a known encoding", quote_value(*encoding)), "`iconv --list` names them all");
      return false;
    }
    return checked.complete;
  }

  void find_row(bool has_path) {
    std::map<const Node*, Type>& found = frame_.session.schemas.found;
    if (format_.row_type && !found.contains(&use_.call)) {
      const std::optional<Type> row = ask_format(has_path);
      spec_.row = {};
      if (!row) return;
      found[&use_.call] = *row;
    }
    if (format_.row_type) spec_.row = found[&use_.call];
    if (!reads_ && frame_.session.notes) note_wanted_row();
    if (!reads_) return fit_row();
    if (!spec_.row.is(Kind::Invalid)) return;
    frame_.error(codes::invalid_shape, use_.call,
                 fmt::format("a `{}` source needs a shape: the fields to read, with their types", format_.name),
                 format_.infer ? fmt::format("`tenon infer {}` writes one", has_path ? spec_.file : "FILE")
                               : "add one after the endpoint, as in `{ id: int(width: 5) }`");
  }

  /// A target with a schema keeps the flow's types, but an editor shows what the schema allows.
  void note_wanted_row() const {
    if (!spec_.row.is(Kind::Invalid)) return frame_.note(use_.call, spec_.row);
    if (!spec_.options.has("xsd") && !spec_.options.has("schema")) return;
    try {
      frame_.note(use_.call, format_.row_type(spec_, Direction::Read, {}));
    } catch (const Failure&) {
      return;  // `validate` reports it.
    }
  }

  std::optional<Type> ask_format(bool has_path) {
    const auto& open = frame_.session.environment.open;
    bool needs_data = false;
    try {
      return format_.row_type(spec_, use_.direction, [&] {
        needs_data = true;
        if (!open || !has_path) throw Failure(codes::cannot_read, "only the file can tell its fields", spec_.file);
        return open(spec_.file);
      });
    } catch (const Failure& failure) {
      if (needs_data) {
        frame_.session.unreadable.emplace(use_.call.parent, failure);
        if (open && has_path) warn_of_unknown_fields(failure);
      } else if (!report_option_problems()) {
        const Node* option = find_option(use_.call, spec_.options.has("xsd") ? "xsd" : "schema");
        const bool names_file = failure.file.empty() || failure.message.contains(failure.file);
        frame_.error(codes::invalid_option, option ? *option : use_.call,
                     names_file ? failure.message : failure.file + ": " + failure.message, failure.hint);
      }
      return std::nullopt;
    }
  }

  /// A run reports the failure itself, and a pipe is not expected to be read before one.
  void warn_of_unknown_fields(const Failure& failure) const {
    std::error_code ignored;
    const bool is_pipe = spec_.file == "-" || std::filesystem::is_other(spec_.file, ignored);
    if (is_pipe || frame_.session.environment.purpose != Purpose::Check) return;
    frame_.session.report({failure.code, frame_.at(use_.call),
                           "this source's fields are not known, so their uses are not checked: " + failure.message,
                           failure.hint, Severity::Warning});
  }

  void fit_row() {
    if (frame_.session.schemas.has_stand_in(use_.rows) && !use_.shape) {
      use_whole(frame_, {.type = use_.rows, .at = use_.rows_at});
      spec_.row = use_.rows;
    } else if (spec_.row.is(Kind::Invalid)) {
      spec_.row = writable(use_.rows);
    } else if (has_part(spec_.row, &Type::is_lazy)) {
      const bool fits =
          is_sound(use_.rows) && !report_extra_field(frame_, use_.rows, spec_.row, use_.rows_at, "the schema");
      spec_.row = fits ? cut_to(spec_.row, use_.rows) : Type();
    }
  }

  void validate(bool has_path) {
    std::vector<OptionProblem> problems;
    if (use_.shape) add_spelling_problems(spec_.row, "", problems);
    // A source's lazy records are not cut yet, and what a schema says needs no second look.
    if (problems.empty() && format_.validate && !has_part(spec_.row, &Type::is_lazy)) {
      problems = format_.validate(spec_, use_.direction);
    }
    if (has_path) add_split_problems(problems);
    if (plan::is_endless({.options = spec_.options})) add_follow_problems(problems);
    report(problems);
  }

  /// False if the format finds nothing wrong with what the script itself says.
  bool report_option_problems() const {
    if (!format_.validate) return false;
    std::vector<OptionProblem> problems = format_.validate(spec_, use_.direction);
    if (!use_.shape) std::erase_if(problems, [](const OptionProblem& problem) { return problem.option.empty(); });
    report(problems);
    return !problems.empty();
  }

  void report(const std::vector<OptionProblem>& problems) const {
    for (const OptionProblem& problem : problems) {
      const bool about_option = !problem.option.empty();
      frame_.error(about_option ? codes::invalid_option : codes::invalid_shape, place_of(problem), problem.message,
                   problem.hint);
    }
  }

  void add_spelling_problems(const Type& type, const std::string& path, std::vector<OptionProblem>& problems) const {
    const Type& inner = innermost(type);
    if (inner.is_lazy()) return;
    if (inner.is(Kind::Record)) {
      for (const Field& field : inner.fields()) {
        add_spelling_problems(field.type, path.empty() ? field.name : path + "." + field.name, problems);
      }
      return;
    }
    for (OptionProblem& problem : spelling_problems(inner, reads_, spec_.options)) {
      problem.field = path;
      problems.push_back(std::move(problem));
    }
  }

  void add_split_problems(std::vector<OptionProblem>& problems) const {
    const Type row = spec_.row.is(Kind::Record) ? spec_.row : Type::record({});
    for (const std::string& name : spec_.options.texts("split")) {
      const std::optional<size_t> index = row.find_field(name);
      if (!index) {
        problems.push_back({fmt::format("the rows have no field `{}` to split by", name),
                            did_you_mean(name, field_names(row)), "split"});
      } else if (row.fields()[*index].type.is_nested()) {
        problems.push_back({fmt::format("`{}` is a list or record, so it cannot name a file", name), "", "split"});
      } else if (!spec_.file.contains("{" + name + "}")) {
        problems.push_back({fmt::format("the path has no `{{{}}}` to take the field's value", name), "", "split"});
      }
    }
  }

  void add_follow_problems(std::vector<OptionProblem>& problems) const {
    if (io::packing_of(spec_.file)) problems.push_back({"a packed file cannot be followed", "", "follow"});
    if (spec_.options.text("newline") == "") {
      problems.push_back({"records with no line end cannot be followed", "", "follow"});
    }
  }

  Location place_of(const OptionProblem& problem) const {
    const Node* field = use_.shape ? find_field_type(*use_.shape, problem.field) : nullptr;
    const Node* option = nullptr;
    if (field && !problem.option.empty()) {
      syntax::walk(*field, [&](const Node& node) { option = option ? option : find_option(node, problem.option); });
    }
    if (!option && !problem.option.empty()) option = find_option(use_.call, problem.option);
    return option ? frame_.at(*option) : field ? frame_.name_at(*field) : frame_.at(use_.call);
  }

  static const Node* find_field_type(const Node& type, std::string_view path) {
    if (type.type()) return find_field_type(*type.type(), path);
    for (const Node* field : type.all(Syntax::FieldType)) {
      if (path == field->name) return field;
      if (!path.starts_with(std::string(field->name) + ".")) continue;
      const Node* inner = find_field_type(*field->type(), path.substr(field->name.size() + 1));
      return inner ? inner : field;
    }
    return nullptr;
  }

  Frame& frame_;
  const EndpointUse& use_;
  const formats::Format& format_;
  const bool reads_;
  formats::Spec spec_;
};

}  // namespace

bool may_open(const Frame& frame, const std::string& path, const Node& named_by) {
  const auto& admits = frame.session.environment.admits;
  if (!admits || path.empty() || path == "-" || admits(path)) return true;
  frame.error(codes::refused, named_by, "this file is outside the folder that is served",
              "serve a folder that holds it, or run the script from the command line");
  return false;
}

plan::Endpoint check_file_endpoint(Frame& frame, const EndpointUse& use) {
  return FileEndpoint(frame, use, *formats::find_format(use.call.name)).check();
}

Type check_format_row(Frame& frame, const EndpointUse& use, const formats::Format& format, formats::Spec spec) {
  return FileEndpoint(frame, use, format, std::move(spec)).check_row(false);
}

}  // namespace tenon::check
