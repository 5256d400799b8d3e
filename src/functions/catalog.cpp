#include "functions/catalog.h"

#include <algorithm>
#include <unordered_map>

namespace tenon::functions {
namespace {

/// Takes the text before `separator` off the front of `rest`, and the separator too.
std::string_view take_until(std::string_view& rest, std::string_view separator) {
  const std::string_view front = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), front.size() + separator.size()));
  return front;
}

Parameter parse_parameter(std::string_view spelled) {
  Parameter parameter{.name = take_until(spelled, ": "), .type = take_until(spelled, " = "), .fallback = spelled};
  parameter.repeats = parameter.name.starts_with("...");
  parameter.optional = parameter.name.ends_with('?') || !spelled.empty();
  if (parameter.repeats) parameter.name.remove_prefix(3);
  if (parameter.name.ends_with('?')) parameter.name.remove_suffix(1);
  return parameter;
}

std::vector<Builtin> define_builtins() {
  Catalog catalog;
  for (const auto add :
       {add_arithmetic, add_comparisons, add_conversions, add_text_functions, add_concatenation, add_unicode_functions,
        add_text_tests, add_patterns, add_encodings, add_number_functions, add_time_functions, add_zone_functions,
        add_aggregates, add_list_functions, add_choices, add_forms, add_directory_functions}) {
    add(catalog);
  }
  return catalog.take();
}

}  // namespace

void Catalog::add(std::string_view signature, std::string_view description,
                  std::initializer_list<std::string_view> examples, Site::Binder binder) {
  Builtin builtin{
      .name = take_until(signature, "("), .group = group_, .description = description, .examples = examples};
  for (std::string_view parameters = take_until(signature, ") -> "); !parameters.empty();) {
    builtin.parameters.push_back(parse_parameter(take_until(parameters, ", ")));
  }
  builtin.result = signature;
  if (binder) {
    builtin.bind = [binder, place = builtins_.size()](std::span<const Argument> arguments) {
      return Site::bind(all_builtins()[place], binder, arguments);
    };
  }
  builtins_.push_back(std::move(builtin));
}

std::span<const Builtin> all_builtins() {
  static const std::vector<Builtin> builtins = define_builtins();
  return builtins;
}

const Builtin* find_builtin(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Builtin*> index;
    for (const Builtin& builtin : all_builtins()) index.emplace(builtin.name, &builtin);
    return index;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

std::string signature(const Builtin& builtin) {
  std::string parameters;
  for (const Parameter& parameter : builtin.parameters) {
    const bool has_fallback = !parameter.fallback.empty();
    parameters += fmt::format("{}{}{}{}: {}{}{}", parameters.empty() ? "" : ", ", parameter.repeats ? "..." : "",
                              parameter.name, parameter.optional && !has_fallback ? "?" : "", parameter.type,
                              has_fallback ? " = " : "", parameter.fallback);
  }
  return fmt::format("{}({}) -> {}", builtin.name, parameters, builtin.result);
}

}  // namespace tenon::functions
