#include "functions/coercion.h"

#include <algorithm>

#include "base/suggest.h"
#include "functions/exact.h"
#include "functions/repeats.h"
#include "values/gather.h"

namespace tenon::functions {
namespace {

std::optional<Type> common_record(const Type& a, const Type& b) {
  if (a.is_lazy() && b.is_lazy()) return std::nullopt;
  if (a.fields().size() != b.fields().size()) return std::nullopt;
  std::vector<Field> fields;
  for (const Field& field : a.fields()) {
    const auto other = b.find_field(field.name);
    const auto type = other ? common_type(field.type, b.fields()[*other].type) : std::nullopt;
    if (!type) return std::nullopt;
    fields.push_back({field.name, *type});
  }
  return Type::record(std::move(fields));
}

Type common_number(const Type& a, const Type& b) {
  if (a.is(Kind::Float) || b.is(Kind::Float)) return Kind::Float;
  const int scale = std::max(a.scale(), b.scale());
  return Type::decimal(std::min(max_precision, std::max(whole_digits(a), whole_digits(b)) + scale), scale);
}

/// The conversion of one value, and of all that it holds.
class Coercer {
 public:
  /// Throws a `BindError`.
  Coercer(const Type& from, const Type& to, std::string path, int depth) : to_(to), path_(std::move(path)) {
    constexpr int deepest = 100;
    if (depth > deepest) throw BindError{"these types cannot be matched, because both hold themselves"};
    if (from.is(Kind::Null)) {
      if (!to.is(Kind::Null)) scalar_ = null_kernel(to);
    } else if (from.is_number() && to.is_number()) {
      Binding conversion = number_conversion(from, to);
      scalar_ = std::move(conversion.kernel);
      can_fail_ = conversion.can_fail;
    } else if (from.kind() != to.kind()) {
      mismatch(from);
    } else if (to.is(Kind::List)) {
      parts_.emplace_back(from.item(), to.item(), path_, depth + 1);
    } else if (to.is(Kind::Record) && !(to.is_lazy() && from == to)) {
      match_fields(from, depth);
    }
    can_fail_ |= to.required() || std::ranges::any_of(parts_, &Coercer::can_fail_);
    changes_parts_ |= std::ranges::any_of(parts_, &Coercer::has_work);
  }

  bool has_work() const { return scalar_ || changes_parts_ || to_.required(); }
  bool can_fail() const { return can_fail_; }

  /// Where `absent` is 1 the record around the value is null, and nothing is required.
  const Column& run(const Call& call, const Column& column, const uint8_t* absent) const {
    const size_t first_fault = call.faults.size();
    if (to_.required() && column.nulls) require(call, column, absent);
    if (changes_parts_) return to_.is(Kind::List) ? run_on_items(call, column) : run_on_fields(call, column);
    const Column& result = scalar_ ? run_kernel(scalar_, call, {&column}) : column;
    for (Fault& fault : std::span(call.faults).subspan(first_fault)) fault.field = path_;
    return result;
  }

 private:
  [[noreturn]] void mismatch(const Type& from) const {
    const std::string subject = path_.empty() ? "this" : fmt::format("the field `{}`", path_);
    const bool convertible = !from.is_nested() && !to_.is_nested();
    const std::string call = to_.is(Kind::Decimal) ? fmt::format("decimal(…, {}, {})", to_.precision(), to_.scale())
                                                   : fmt::format("{}(…)", kind_name(to_.kind()));
    throw BindError{fmt::format("{} is {}, but must be {}", subject, from.to_string(), to_.to_string()),
                    convertible ? fmt::format("convert it with `{}`", call) : ""};
  }

  std::string path_of(const Field& field) const { return path_.empty() ? field.name : path_ + "." + field.name; }

  void match_fields(const Type& from, int depth) {
    for (const Field& field : from.fields()) {
      if (to_.find_field(field.name)) continue;
      std::vector<std::string> names;
      for (const Field& wanted : to_.fields()) names.push_back(wanted.name);
      throw BindError{fmt::format("the field `{}` has no place in {}", path_of(field), to_.to_string()),
                      did_you_mean(field.name, names)};
    }
    for (const Field& field : to_.fields()) {
      const auto origin = from.find_field(field.name);
      changes_parts_ |= origin != origins_.size();
      origins_.push_back(origin);
      parts_.emplace_back(origin ? from.fields()[*origin].type : Kind::Null, field.type, path_of(field), depth + 1);
    }
  }

  void require(const Call& call, const Column& column, const uint8_t* absent) const {
    for (uint32_t row = 0; row < column.size; ++row) {
      if (!column.nulls[row] || (absent && absent[row])) continue;
      call.faults.push_back({row, codes::missing_value, "a value is required, but this is null", path_});
    }
  }

  const Column& run_on_items(const Call& call, const Column& lists) const {
    const FlatItems flat = flatten_items(call.arena, lists);
    const size_t first_fault = call.faults.size();
    const Column& items =
        flat.items->size ? parts_[0].run(call, *flat.items, nullptr) : make_nulls(call.arena, 0, to_.item());
    for (Fault& fault : std::span(call.faults).subspan(first_fault)) fault.row = flat.owners[fault.row];
    return make_list(call.arena, lists.size, flat.ranges, items, lists.nulls);
  }

  const Column& run_on_fields(const Call& call, const Column& records) const {
    Column& result = make_record(call.arena, records.size, parts_.size(), records.nulls);
    for (size_t i = 0; i < parts_.size(); ++i) {
      const Column* field =
          origins_[i] ? records.find_field(*origins_[i]) : &make_nulls(call.arena, records.size, Kind::Null);
      if (field) result.fields[i] = &parts_[i].run(call, *field, records.nulls);
    }
    return result;
  }

  Type to_;
  std::string path_;
  Kernel scalar_;
  std::vector<Coercer> parts_;                  ///< For the items, or for each field.
  std::vector<std::optional<size_t>> origins_;  ///< For each field, its place in the given record.
  bool changes_parts_ = false;
  bool can_fail_ = false;
};

}  // namespace

std::optional<Type> common_type(const Type& a, const Type& b) {
  if (b.is(Kind::Null) || a == b) return a.with_required(false);
  if (a.is(Kind::Null)) return b.with_required(false);
  if (a.is_number() && b.is_number()) return common_number(a, b);
  if (a.kind() != b.kind()) return std::nullopt;
  if (a.is(Kind::Record)) return common_record(a, b);
  const auto item = common_type(a.item(), b.item());
  if (!item) return std::nullopt;
  return a.is_keyed() || b.is_keyed() ? Type::keyed(item->fields()[*item->find_field("value")].type)
                                      : Type::list(*item);
}

Bound coercion(const Type& from, const Type& to) try {
  auto coercer = std::make_shared<const Coercer>(from, to, "", 0);
  Binding binding{.arguments = {from}, .result = to, .can_fail = coercer->can_fail()};
  if (!coercer->has_work()) return binding;
  binding.kernel = [coercer, nested = to.is_nested()](Call& call) -> const Column& {
    const size_t first_fault = call.faults.size();
    const Column& result = coercer->run(call, *call.arguments[0], nullptr);
    return nested ? null_failed_rows(call, result, first_fault) : result;
  };
  if (from.is(Kind::List)) binding.kernel = once_for_each_list(std::move(binding.kernel));
  return binding;
} catch (const BindError& error) {
  return std::unexpected(error);
}

}  // namespace tenon::functions
