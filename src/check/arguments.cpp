#include "check/arguments.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/suggest.h"
#include "check/expressions.h"

namespace tenon::check {

std::optional<std::vector<size_t>> match_arguments(const Frame& frame, const Node& call,
                                                   std::span<const functions::Parameter> parameters,
                                                   const std::function<std::string()>& signature) {
  if (call.damaged) return std::nullopt;
  const auto refuse = [&](Location at, std::string message, std::string hint = {}) {
    frame.error(codes::wrong_arguments, at, std::move(message), hint.empty() ? "it is " + signature() : hint);
    return std::nullopt;
  };
  std::vector<size_t> places;
  std::vector<bool> given(parameters.size());
  size_t next = 0;
  bool named_before = false;
  for (const Node* argument : call.children) {
    size_t place = next;
    if (!argument->name.empty()) {
      named_before = true;
      place = std::ranges::find(parameters, argument->name, &functions::Parameter::name) - parameters.begin();
      if (place == parameters.size()) {
        std::vector<std::string> names;
        for (const functions::Parameter& parameter : parameters) names.emplace_back(parameter.name);
        return refuse(frame.name_at(*argument), fmt::format("`{}` has no parameter `{}`", call.name, argument->name),
                      did_you_mean(argument->name, names));
      }
      if (given[place]) return refuse(frame.name_at(*argument), fmt::format("`{}` is given twice", argument->name));
    } else if (named_before) {
      return refuse(frame.at(*argument), "an argument with no name cannot follow one with a name");
    } else if (place == parameters.size()) {
      return refuse(frame.at(*argument), fmt::format("`{}` takes {} argument{}, but has {}", call.name, place,
                                                     place == 1 ? "" : "s", call.children.size()));
    } else if (!parameters[place].repeats) {
      ++next;
    }
    given[place] = true;
    places.push_back(place);
  }
  for (size_t place = 0; place < parameters.size(); ++place) {
    if (given[place] || parameters[place].optional) continue;
    return refuse(frame.at(call), fmt::format("`{}` needs an argument for `{}`", call.name, parameters[place].name));
  }
  return places;
}

std::vector<Expr> check_arguments(Frame& frame, const Node& call) {
  std::vector<Expr> values;
  for (const Node* argument : call.all(Syntax::Argument)) values.push_back(check_expression(frame, *argument->value()));
  return values;
}

bool has_plain_arguments(const Node& call, size_t least, size_t most) {
  return call.children.size() >= least && call.children.size() <= most &&
         std::ranges::all_of(call.children, [](const Node* argument) { return argument->name.empty(); });
}

Expr wrong_form(Frame& frame, const Node& call) {
  const functions::Builtin* builtin = functions::find_builtin(call.name);
  return frame.error(codes::wrong_arguments, call, fmt::format("these are not the arguments of `{}`", call.name),
                     builtin ? "it is " + functions::signature(*builtin) : "");
}

}  // namespace tenon::check
