#include "functions/site.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <ranges>

#include "functions/coercion.h"
#include "functions/repeats.h"
#include "functions/specialization.h"
#include "values/gather.h"

namespace tenon::functions {
namespace {

/// The type that a signature spells as `name`, or an invalid one if that stands for several.
Type named_type(std::string_view name) {
  if (name.starts_with('[') && name.ends_with(']')) {
    const Type item = named_type(name.substr(1, name.size() - 2));
    return item.is(Kind::Invalid) ? item : Type::list(item);
  }
  for (Kind kind = Kind::Null; kind < Kind::List; kind = Kind(std::to_underlying(kind) + 1)) {
    if (kind != Kind::Decimal && kind_name(kind) == name) return kind;
  }
  return {};
}

/// What `given` is widened to for a parameter whose type the signature spells as `wanted`.
std::optional<Type> settle(std::string_view wanted, const Type& given) {
  const bool null = given.is(Kind::Null);
  if (wanted.starts_with('[') && wanted.ends_with(']')) {
    if (!null && !given.is(Kind::List)) return std::nullopt;
    const auto item = settle(wanted.substr(1, wanted.size() - 2), null ? given : given.item());
    if (!item) return std::nullopt;
    return !null && *item == given.item() ? given : Type::list(*item);
  }
  if (const size_t bar = wanted.find(" | "); bar != wanted.npos) {
    const auto first = settle(wanted.substr(0, bar), given);
    return first ? first : settle(wanted.substr(bar + 3), given);
  }
  if (wanted == "T" || wanted == "any" || wanted == kind_name(given.kind())) return given;
  if (wanted == "number") return null ? Type(Kind::Int) : given.is_number() ? std::optional(given) : std::nullopt;
  if (null || (wanted == "float" && given.is_number())) return named_type(wanted);
  return std::nullopt;
}

std::string conversion_hint(std::string_view wanted, const Type& given) {
  if (wanted.starts_with('[') || given.is(Kind::Record)) return {};
  if (given.is(Kind::List)) return "for each item of a list, write `from x in LIST map …`";
  if (wanted.starts_with("number")) return "convert it with `int(…)`, `decimal(…, 9, 2)` or `float(…)`";
  return fmt::format("convert it with `{}(…)`", wanted.substr(0, wanted.find(' ')));
}

Value fallback_value(std::string_view spelled) {
  if (spelled.starts_with('"')) return Value::of_text(spelled.substr(1, spelled.size() - 2));
  if (spelled == "false") return Value::of_bool(false);
  return Value::of_int(std::stoll(std::string(spelled)));
}

}  // namespace

const Value* Settings::find(std::string_view name) const {
  const auto found = std::ranges::find(values_, name, &std::pair<std::string_view, Value>::first);
  return found == values_.end() ? nullptr : &found->second;
}

size_t Settings::choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
  const auto* found = std::ranges::find(choices, text(name));
  if (found != choices.end()) return found - choices.begin();
  reject(name, fmt::format("`{}` must be one of \"{}\", not {}", name, fmt::join(choices, "\", \""),
                           quote_value(text(name))));
}

void Settings::reject(std::string_view name, std::string message, std::string hint) const {
  throw Mistake{std::string(name), std::move(message), std::move(hint)};
}

Site::Site(const Builtin& builtin, std::span<const Argument> arguments) : builtin_(builtin) {
  binding.result = named_type(builtin.result);
  binding.can_fail = false;
  size_t next = 0;
  for (size_t place = 0; place < builtin.parameters.size(); ++place) {
    const Parameter& parameter = builtin.parameters[place];
    const size_t first = next;
    for (; next < arguments.size() && arguments[next].parameter == place; ++next) {
      const Type given = arguments[next].type.with_required(false).with_options({});
      const auto type = settle(parameter.type, given);
      if (!type) {
        throw BindError{fmt::format("`{}` takes {} as `{}`, but this is {}", name(), parameter.type, parameter.name,
                                    given.to_string()),
                        conversion_hint(parameter.type, given), next};
      }
      inputs_.push_back({parameter.name, *type, arguments[next].constant, next});
    }
    if (next > first || parameter.fallback.empty()) continue;
    const Value value = fallback_value(parameter.fallback);
    inputs_.push_back({parameter.name, value.type(), value});
  }
}

Bound Site::bind(const Builtin& builtin, Binder binder, std::span<const Argument> arguments) try {
  Site site(builtin, arguments);
  site.binding.kernel = site.supply_fallbacks(binder(site));
  if (site.size() && site.kind(0) == Kind::List)
    site.binding.kernel = once_for_each_list(std::move(site.binding.kernel));
  for (const Input& input : site.inputs_) {
    if (input.written) site.binding.arguments.push_back(input.type);
  }
  return std::move(site.binding);
} catch (const BindError& error) {
  return std::unexpected(error);
}

Kernel Site::supply_fallbacks(Kernel kernel) const {
  if (std::ranges::all_of(inputs_, [](const Input& input) { return input.written.has_value(); })) return kernel;
  return [kernel = std::move(kernel), inputs = inputs_](Call& call) -> const Column& {
    const Column** columns = call.arena.allocate<const Column*>(inputs.size());
    std::ranges::transform(inputs, columns, [&](const Input& input) {
      return input.written ? call.arguments[*input.written]
                           : &broadcast(call.arena, input.constant.column(), 0, call.rows);
    });
    Call complete{call.rows, {columns, inputs.size()}, call.arena, call.faults, call.now};
    return kernel(complete);
  };
}

std::optional<size_t> Site::find(std::string_view parameter) const {
  const auto found = std::ranges::find(inputs_, parameter, &Input::parameter);
  return found == inputs_.end() ? std::nullopt : std::optional<size_t>(found - inputs_.begin());
}

Type Site::unify(size_t first) {
  Type common = Kind::Null;
  for (size_t i = first; i < size(); ++i) {
    const auto wider = common_type(common, type(i));
    if (!wider) {
      reject(i, fmt::format("`{}` needs values of one type, but has {} and {}", name(), common.to_string(),
                            type(i).to_string()));
    }
    common = *wider;
  }
  for (size_t i = first; i < size(); ++i) widen(i, common);
  return common;
}

int Site::constant_int(size_t argument, int least, int most) const {
  const Value& value = constant(argument);
  if (value.empty() || value.is_null() || value.as_int() < least || value.as_int() > most) {
    reject(argument, fmt::format("`{}` must be a constant from {} to {}", inputs_[argument].parameter, least, most),
           value.empty() ? "it decides the type of the result, so it cannot change from row to row" : "");
  }
  return static_cast<int>(value.as_int());
}

void Site::reject(std::optional<size_t> argument, std::string message, std::string hint) const {
  throw BindError{std::move(message), std::move(hint), argument ? inputs_[*argument].written : std::nullopt};
}

Kernel Site::compile(std::initializer_list<std::string_view> names, std::function<Kernel(const Settings&)> compiler) {
  Specialization specialization{.result = binding.result, .compiler = std::move(compiler)};
  Settings constants;
  bool all_known = true;
  for (const Input& input : inputs_) {
    const bool setting = std::ranges::find(names, input.parameter) != names.end();
    specialization.arguments.push_back({input.parameter, input.type, setting});
    if (!setting) continue;
    all_known &= !input.constant.empty() && !input.constant.is_null() && input.constant.type() == input.type;
    constants.add(input.parameter, input.constant);
  }
  if (!all_known) {
    binding.can_fail = true;
    return specialize_in_run(std::move(specialization));
  }
  try {
    return specialize_now(specialization, constants);
  } catch (const Settings::Mistake& mistake) {
    reject(find(mistake.name), mistake.message, mistake.hint);
  }
}

}  // namespace tenon::functions
