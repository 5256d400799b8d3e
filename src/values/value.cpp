#include "values/value.h"

#include "values/gather.h"

namespace tenon {
namespace {

template <class T>
Value single(Type type, const T& value) {
  return Value(std::move(type), Column{.layout = layout_for<T>(), .size = 1, .data = &value}, 0);
}

}  // namespace

Value::Value(Type type, const Column& column, size_t row) : type_(std::move(type)), arena_(std::make_shared<Arena>()) {
  Arena scratch;
  column_ = &deep_copy(*arena_, column.size == 1 ? column : slice(scratch, column, row, 1));
}

Value Value::null(Type type) {
  Arena scratch;
  const Column& column = make_nulls(scratch, 1, type);
  return Value(std::move(type), column, 0);
}

Value Value::of_bool(bool value) { return single<uint8_t>(Kind::Bool, value); }
Value Value::of_int(int64_t value, Type type) { return single(std::move(type), value); }
Value Value::of_decimal(Int128 units, Type type) { return single(std::move(type), units); }
Value Value::of_float(double value) { return single(Kind::Float, value); }
Value Value::of_text(std::string_view value, Type type) { return single(std::move(type), value); }

}  // namespace tenon
