#include "check/options.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/suggest.h"
#include "check/constants.h"
#include "check/expressions.h"
#include "check/type_parts.h"

namespace tenon::check {
namespace {

std::string_view expectation(OptionKind kind) {
  static constexpr std::string_view texts[] = {"`true` or `false`",
                                               "an int",
                                               "text",
                                               "text, or a list of texts",
                                               "a record of texts",
                                               "a size such as \"64MB\"",
                                               "a duration such as `30s`"};
  return texts[static_cast<size_t>(kind)];
}

std::optional<Options::Setting> as_texts(const Value& list) {
  const Range range = list.column().ranges()[0];
  const Column& items = *list.column().items;
  TextList texts;
  for (uint32_t i = range.begin; i < range.end(); ++i) {
    if (!list.type().item().is(Kind::Text) || items.is_null(i)) return std::nullopt;
    texts.emplace_back(items.texts()[i]);
  }
  return texts;
}

std::optional<Options::Setting> as_pairs(const Value& record) {
  TextPairs pairs;
  for (const Field& field : record.type().fields()) {
    const Column& text = record.column().field(pairs.size());
    if (!field.type.is(Kind::Text) || text.is_null(0)) return std::nullopt;
    pairs.emplace_back(field.name, text.texts()[0]);
  }
  return pairs;
}

std::optional<Options::Setting> as_setting(const Value& value, OptionKind wanted) {
  using enum OptionKind;
  if (value.is_null()) return std::nullopt;
  const Kind kind = value.type().kind();
  if (kind == Kind::Bool && wanted == Bool) return value.as_bool();
  if (kind == Kind::Int && (wanted == Int || (wanted == Size && value.as_int() >= 0))) return value.as_int();
  if (kind == Kind::Duration && wanted == Duration) return value.as_int();
  if (kind == Kind::List && wanted == Texts) return as_texts(value);
  if (kind == Kind::Record && wanted == Pairs) return as_pairs(value);
  if (kind != Kind::Text) return std::nullopt;
  const std::string text(value.as_text());
  if (wanted == Text) return text;
  if (wanted == Texts) return TextList{text};
  if (const auto size = wanted == Size ? parse_size(text) : std::nullopt) return *size;
  return std::nullopt;
}

bool is_allowed(const Frame& frame, const Node& value, const OptionSpec& spec, const Options& options) {
  const TextList texts = spec.kind == OptionKind::Text ? TextList{*options.text(spec.name)} : options.texts(spec.name);
  const std::vector<std::string> choices(spec.choices.begin(), spec.choices.end());
  for (const std::string& text : texts) {
    if (choices.empty() || std::ranges::count(choices, text) > 0) continue;
    frame.error(
        codes::invalid_option, value,
        fmt::format("`{}` must be \"{}\", not {}", spec.name, fmt::join(choices, "\" or \""), quote_value(text)),
        did_you_mean(text, choices));
    return false;
  }
  return true;
}

bool read_option(Frame& frame, const Node& argument, const OptionSpec& spec, Options& options) {
  const Node& written = *argument.value();
  const Value value = constant_value(frame, check_expression(frame, written), fmt::format("`{}`", spec.name));
  if (value.empty()) return false;
  std::optional<Options::Setting> setting = as_setting(value, spec.kind);
  if (!setting) {
    frame.error(codes::invalid_option, written, fmt::format("`{}` takes {}", spec.name, expectation(spec.kind)),
                std::string(spec.description));
    return false;
  }
  options.set(std::string(spec.name), std::move(*setting));
  return is_allowed(frame, written, spec, options);
}

void unknown_option(const Frame& frame, const Node& argument, std::span<const OptionSpec> specs,
                    std::string_view owner) {
  std::vector<std::string> names;
  for (const OptionSpec& spec : specs) names.emplace_back(spec.name);
  std::string hint = did_you_mean(argument.name, names);
  if (hint.empty() && !names.empty()) hint = fmt::format("it takes `{}`", fmt::join(names, "`, `"));
  frame.name_error(codes::unknown_option, argument, fmt::format("{} has no option `{}`", owner, argument.name), hint);
}

}  // namespace

CheckedOptions check_options(Frame& frame, const Node& call, std::span<const OptionSpec> specs,
                             std::string_view owner) {
  CheckedOptions checked{.complete = !call.damaged};
  for (const Node* argument : call.all(Syntax::Argument)) {
    if (argument->name.empty()) continue;
    const auto spec = std::ranges::find(specs, argument->name, &OptionSpec::name);
    if (spec == specs.end()) {
      unknown_option(frame, *argument, specs, owner);
    } else if (find_option(call, argument->name) != argument) {
      frame.name_error(codes::repeated_name, *argument, fmt::format("`{}` is given twice", argument->name));
    } else if (read_option(frame, *argument, *spec, checked.options)) {
      continue;
    }
    checked.complete = false;
  }
  return checked;
}

std::vector<const Node*> positional_arguments(const Node& call) {
  std::vector<const Node*> arguments = call.all(Syntax::Argument);
  std::erase_if(arguments, [](const Node* argument) { return !argument->name.empty(); });
  return arguments;
}

const Node* find_option(const Node& call, std::string_view name) {
  const auto found = std::ranges::find_if(
      call.children, [&](const Node* child) { return child->kind == Syntax::Argument && child->name == name; });
  return found == call.children.end() ? nullptr : *found;
}

}  // namespace tenon::check
