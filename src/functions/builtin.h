#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "functions/kernel.h"
#include "types/type.h"
#include "values/value.h"

namespace tenon::functions {

struct Parameter {
  std::string_view name;
  std::string_view type;  ///< For people: "text", "number", "[T]".
  bool optional = false;
  bool repeats = false;       ///< It takes all further arguments that have no name.
  std::string_view fallback;  ///< What an optional one stands for when it is left out, as a script writes it.
};

/// An argument as the checker knows it.
struct Argument {
  size_t parameter;  ///< Its place in `Builtin::parameters`.
  Type type;         ///< Never invalid; of kind `Null` for a bare `null`.
  Value constant;    ///< Empty unless it is known before the run.
};

/// A function settled for the types of one call.
struct Binding {
  /// For each argument, the type that the checker widens it to before the kernel sees it.
  std::vector<Type> arguments;
  Type result;
  Kernel kernel;
  /// False if no row can get a fault.
  bool can_fail = true;
  /// For `sum` and its like: folds the items of the one argument as the kernel does.
  std::function<std::unique_ptr<Accumulator>()> make_accumulator;
  /// True if it reads no field of a record, only nulls and the lengths of lists, as `count` does.
  bool reads_outline_only = false;
  /// True if the same arguments may give another result, as with `now` and `uuid`: it is never a constant.
  bool varies = false;
};

struct BindError {
  std::string message;
  std::string hint;
  std::optional<size_t> argument;  ///< The one to underline.
};

using Bound = std::expected<Binding, BindError>;

/// The one definition of a built-in function or operator. The reference, completion and tests come from it.
struct Builtin {
  std::string_view name;
  std::string_view group;  ///< A heading of the reference: "Text", "Operators", "Conversions" and so on.
  std::vector<Parameter> parameters;
  std::string_view result;  ///< For people.
  std::string_view description;
  /// Expressions that are true.
  std::vector<std::string_view> examples;
  /// Gets the arguments that were given, in the order of their parameters; none that is needed is missing. Absent for
  /// the forms that the checker itself turns into a plan, such as `try` and `switch`.
  std::function<Bound(std::span<const Argument>)> bind;
};

std::span<const Builtin> all_builtins();
/// Operators go by their symbol ("+", "==", "||"), or as "negate", "not", "is null" and "in".
const Builtin* find_builtin(std::string_view name);

/// `pad_left(s: text, width: int, fill?: text) -> text`
std::string signature(const Builtin& builtin);

}  // namespace tenon::functions
