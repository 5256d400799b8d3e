#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"

namespace tenon::cli {

/// How often an argument may be given. A `Flag` takes no value.
enum class Arity : uint8_t { Flag, Optional, One, Any, OneOrMore };

struct Parameter {
  /// "FILE" goes by position. "--set" and "-o,--output" are options, and the last spelling is their name.
  std::string name;
  Arity arity = Arity::One;
  std::string description;
  std::string value;  ///< What the help shows after an option, such as "NAME=VALUE".
};

/// What the user typed, by the name of the parameter.
class Arguments {
 public:
  void set(std::string name, std::vector<std::string> values) { values_[std::move(name)] = std::move(values); }

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::string> find(std::string_view name) const;
  /// For a parameter that must be given.
  std::string get(std::string_view name) const { return find(name).value(); }
  /// Throws a usage error unless the value is a whole number in the range.
  std::optional<int64_t> number(std::string_view name, int64_t least, int64_t most = INT64_MAX) const;
  /// Values of the form NAME=VALUE. Throws a usage error for another form, or for a repeated name.
  std::map<std::string, std::string> pairs(std::string_view name) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

/// A word after `tenon`. It has either `run` or `subcommands`. A `Failure` that `run` throws is printed, and gives the
/// exit status.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> examples;  ///< Whole command lines.
  std::function<ExitStatus(const Arguments&)> run;
  std::vector<Command> subcommands;
};

/// In the order of `tenon --help`.
std::vector<Command> all_commands();

}  // namespace tenon::cli
