#pragma once

#include <fmt/format.h>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/codes.h"
#include "functions/kernel.h"

/// Makes a kernel of a lambda that works out one row. Its parameters are the stored values of the arguments, and it
/// never sees a null: such a row is null. A lambda that allocates takes an `Arena&` first, and one that can fail or
/// give null takes a `Row&`.
namespace tenon::functions {

using Text = std::string_view;
using Bool = uint8_t;

/// The longest text, and the longest list, that a function makes.
inline constexpr size_t max_text_bytes = size_t{64} << 20;
inline constexpr size_t max_list_items = size_t{1} << 24;

/// The slot of a null, of whatever type.
struct NoValue {
  template <class T>
  operator T() const {
    return null_value<T>();
  }
};

/// For each row, whether any argument is null. A null pointer if none can be.
const uint8_t* any_null(const Call& call);

/// The row that is being worked out.
class Row {
 public:
  explicit Row(Call& call) : Row(call, any_null(call)) {}
  Row(Call& call, const uint8_t* nulls) : arena(call.arena), call_(call), nulls_(nulls) {}

  /// Makes the row a bad record.
  template <class... Parts>
  NoValue fail(const Code& code, fmt::format_string<const Parts&...> message, const Parts&... parts) {
    return raise(code, message, fmt::make_format_args(parts...));
  }
  NoValue fail(Fault fault);
  /// The fault for a result of more than `max_text_bytes`.
  NoValue too_long();
  NoValue null();

  const uint8_t* nulls() const { return nulls_; }

  Arena& arena;
  size_t index = 0;

 private:
  [[gnu::cold]] NoValue raise(const Code& code, fmt::string_view message, fmt::format_args parts);

  Call& call_;
  const uint8_t* nulls_;
  uint8_t* own_nulls_ = nullptr;
};

namespace adapter {

template <class Result>
using Stored = std::conditional_t<std::is_same_v<Result, bool>, Bool, Result>;

template <class Context, class Result, class Function, class... Values>
const Column& loop(Call& call, const Function& function, const Values*... values) {
  Row row(call);
  Arena& arena = call.arena;
  Result* results = arena.allocate<Result>(call.rows);
  const uint8_t* skipped = row.nulls();
  for (size_t i = 0, rows = call.rows; i < rows; ++i) {
    if (skipped && skipped[i]) {
      results[i] = null_value<Result>();
    } else if constexpr (std::is_same_v<Context, Row>) {
      row.index = i;
      results[i] = function(row, values[i]...);
    } else if constexpr (std::is_same_v<Context, Arena>) {
      results[i] = function(arena, values[i]...);
    } else {
      results[i] = function(values[i]...);
    }
  }
  return make_column(arena, call.rows, results, row.nulls());
}

template <class Context, class Result, class... Values>
struct Shape {
  static constexpr bool can_fail = std::is_same_v<Context, Row>;

  template <class Function>
  static const Column& run(Call& call, const Function& function) {
    return [&]<size_t... I>(std::index_sequence<I...>)->const Column& {
      return loop<Context, Stored<Result>>(call, function, static_cast<const Values*>(call.arguments[I]->data)...);
    }
    (std::index_sequence_for<Values...>());
  }
};

template <class F, class Result, class... Values>
Shape<void, Result, Values...> shape_of(Result (F::*)(Values...) const);
template <class F, class Result, class Context, class... Values>
Shape<Context, Result, Values...> shape_of(Result (F::*)(Context&, Values...) const);

template <class Function>
using ShapeOf = decltype(shape_of(&Function::operator()));

}  // namespace adapter

template <class Function>
const Column& map_rows(Call& call, const Function& function) {
  return adapter::ShapeOf<Function>::run(call, function);
}

template <class Function>
Kernel row_kernel(Function function) {
  if constexpr (std::is_empty_v<Function> && std::is_default_constructible_v<Function>) {
    // A plain pointer spares the compiler one more instance of std::function.
    return +[](Call& call) -> const Column& { return map_rows(call, Function()); };
  } else {
    return [function](Call& call) -> const Column& { return map_rows(call, function); };
  }
}

/// Gives null in every row.
Kernel null_kernel(Type type);
/// Runs `second` on the result of `first`.
Kernel chain(Kernel first, Kernel second);

/// Gives its first argument.
Kernel identity_kernel();

/// Runs a kernel on other arguments, which may have another number of rows.
const Column& run_kernel(const Kernel& kernel, const Call& call, std::initializer_list<const Column*> arguments);

/// The column with null in the rows of the faults from `first_fault` on.
const Column& null_failed_rows(const Call& call, const Column& column, size_t first_fault);

}  // namespace tenon::functions
