#pragma once

#include <initializer_list>

#include "functions/builtin.h"
#include "functions/rows.h"

namespace tenon::functions {

/// The values of the arguments that a kernel is compiled for, such as a pattern or a zone. None is null.
class Settings {
 public:
  void add(std::string_view name, Value value) { values_.emplace_back(name, std::move(value)); }
  /// Null for an optional argument that was left out.
  const Value* find(std::string_view name) const;
  std::string_view text(std::string_view name) const { return find(name)->as_text(); }
  int64_t integer(std::string_view name) const { return find(name)->as_int(); }
  /// The place of the text among `choices`; any other text is rejected.
  size_t choice(std::string_view name, std::initializer_list<std::string_view> choices) const;
  [[noreturn]] void reject(std::string_view name, std::string message, std::string hint = {}) const;

  /// What `reject` throws.
  struct Mistake {
    std::string name;
    std::string message;
    std::string hint;
  };

 private:
  std::vector<std::pair<std::string_view, Value>> values_;
};

/// One call of a built-in, while it is being bound. The arguments already agree with the signature, and an optional
/// one that has a fallback is always there.
class Site {
 public:
  using Binder = Kernel (*)(Site&);
  static Bound bind(const Builtin& builtin, Binder binder, std::span<const Argument> arguments);

  std::string_view name() const { return builtin_.name; }
  size_t size() const { return inputs_.size(); }
  std::optional<size_t> find(std::string_view parameter) const;
  /// The type that the kernel gets. A bare `null` has the first type that the signature allows.
  const Type& type(size_t argument) const { return inputs_[argument].type; }
  Kind kind(size_t argument) const { return type(argument).kind(); }
  void widen(size_t argument, Type type) { inputs_[argument].type = std::move(type); }
  /// Widens the arguments from `first` on to one type, and gives it.
  Type unify(size_t first = 0);
  /// Empty unless it is known before the run. It has not been widened.
  const Value& constant(size_t argument) const { return inputs_[argument].constant; }
  /// For an int that decides the type of the result.
  int constant_int(size_t argument, int least, int most) const;
  [[noreturn]] void reject(std::optional<size_t> argument, std::string message, std::string hint = {}) const;

  template <class Function>
  Kernel each_row(Function function) {
    binding.can_fail |= adapter::ShapeOf<Function>::can_fail;
    return row_kernel(std::move(function));
  }

  Kernel fallible(Kernel kernel) {
    binding.can_fail = true;
    return kernel;
  }

  /// Compiles a kernel of the other arguments for the values of those named: at once if they are constants, and else
  /// for each new set of values in the run. The result's type must be set first.
  Kernel compile(std::initializer_list<std::string_view> names, std::function<Kernel(const Settings&)> compiler);

  /// `result` starts as the signature's, if that is one plain type, and `can_fail` as false.
  Binding binding;

 private:
  struct Input {
    std::string_view parameter;
    Type type;
    Value constant;
    std::optional<size_t> written;  ///< Its place among the arguments of the call; none for a fallback.
  };

  Site(const Builtin& builtin, std::span<const Argument> arguments);
  Kernel supply_fallbacks(Kernel kernel) const;

  const Builtin& builtin_;
  std::vector<Input> inputs_;
};

}  // namespace tenon::functions
