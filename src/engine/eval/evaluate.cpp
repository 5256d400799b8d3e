#include "engine/eval/evaluate.h"

#include <fmt/format.h>
#include <algorithm>

#include "engine/eval/batch.h"
#include "engine/eval/nested_query.h"
#include "engine/store/fault_bytes.h"

namespace tenon::engine {
namespace {

using plan::Expr;
using plan::ExprKind;

const Column& field_of(Arena& arena, const Column& column, size_t index) {
  if (column.layout == Layout::Record) return column.field(index);
  return make_list(arena, column.size, column.ranges(), field_of(arena, *column.items, index), column.nulls);
}

/// For each row, the list of the columns' values.
const Column& zip_into_lists(Arena& arena, std::span<const Column*> columns, size_t rows, const Type& item) {
  const size_t width = columns.size();
  Range* ranges = arena.allocate<Range>(rows);
  uint32_t* order = arena.allocate<uint32_t>(rows * width);
  for (size_t row = 0; row < rows; ++row) {
    ranges[row] = {static_cast<uint32_t>(row * width), static_cast<uint32_t>(width)};
    for (size_t i = 0; i < width; ++i) order[row * width + i] = static_cast<uint32_t>(i * rows + row);
  }
  const Column& items =
      width ? gather(arena, concatenate(arena, columns), {order, rows * width}) : make_nulls(arena, 0, item);
  return make_list(arena, rows, ranges, items);
}

/// Works out expressions for the rows of one frame.
class Evaluation {
 public:
  Evaluation(Frame& frame, Context& context, Faults& faults)
      : frame_(frame), arena_(frame.arena()), size_(frame.size()), context_(context), faults_(faults) {}

  const Column& of(const Expr& expression) {
    const std::vector<Expr>& operands = expression.operands;
    switch (expression.kind) {
      case ExprKind::Constant:
        return broadcast(arena_, expression.constant.column(), 0, size_);
      case ExprKind::Variable:
        return *frame_.find(expression.index);
      case ExprKind::Global:
        return broadcast(arena_, *context_.globals[expression.index], 0, size_);
      case ExprKind::Field:
        return field_of(arena_, of(operands[0]), expression.index);
      case ExprKind::Record:
        return record(expression);
      case ExprKind::List:
        return zip_into_lists(arena_, each(operands), size_, expression.type.item());
      case ExprKind::Union:
        return union_of(expression);
      case ExprKind::Call:
        return call(expression);
      case ExprKind::Apply:
        return apply(expression);
      case ExprKind::Let:
        frame_.bind(expression.index, &of(operands[0]));
        return of(operands[1]);
      case ExprKind::If:
        return choose(truth(of(operands[0])), operands[1], operands[2]);
      case ExprKind::And:
        return logic(operands[0], operands[1], 0);
      case ExprKind::Or:
        return logic(operands[0], operands[1], 1);
      case ExprKind::Coalesce:
        return coalesce(operands[0], operands[1]);
      case ExprKind::Try:
        return attempt(operands[0]);
      case ExprKind::Query:
        return evaluate_query(expression, frame_, context_, faults_);
      case ExprKind::Aggregate:
        return aggregate(expression);
      case ExprKind::Source:
      case ExprKind::Flow:
        break;
    }
    throw std::logic_error("the plan was not optimized");
  }

 private:
  std::span<const Column*> each(const std::vector<Expr>& operands) {
    return evaluate_each(operands, frame_, context_, faults_);
  }

  std::span<Fault> faults_since(size_t count) { return std::span(faults_).subspan(count); }

  const Column& for_rows(const Expr& expression, RowNumbers rows) {
    const size_t known = faults_.size();
    const Column& result = evaluate(expression, frame_.select(rows), context_, faults_);
    for (Fault& fault : faults_since(known)) fault.row = rows[fault.row];
    return result;
  }

  const Column& record(const Expr& expression) {
    Column& result = make_record(arena_, size_, expression.operands.size());
    for (size_t i = 0; i < result.field_count; ++i) {
      const size_t known = faults_.size();
      result.fields[i] = &of(expression.operands[i]);
      const std::string& name = expression.type.fields()[i].name;
      for (Fault& fault : faults_since(known)) fault.field = fault.field.empty() ? name : name + "." + fault.field;
    }
    return result;
  }

  const Column& union_of(const Expr& expression) {
    const size_t width = expression.operands.size();
    const Column& parts = *zip_into_lists(arena_, each(expression.operands), size_, expression.type).items;
    const FlatItems flat = flatten_items(arena_, parts);
    Range* ranges = arena_.allocate<Range>(size_);
    for (size_t row = 0; row < size_; ++row) {
      const uint32_t begin = flat.ranges[row * width].begin;
      ranges[row] = {begin, flat.ranges[(row + 1) * width - 1].end() - begin};
    }
    return make_list(arena_, size_, ranges, *flat.items);
  }

  const Column& call(const Expr& expression) {
    functions::Call call{size_, each(expression.operands), arena_, faults_, context_.now};
    const size_t known = faults_.size();
    const Column& result = expression.binding->kernel(call);
    if (faults_.size() > known) {
      const std::string place = describe_place(expression.at);
      for (Fault& fault : faults_since(known)) {
        if (fault.trace.empty()) fault.trace = place;
      }
    }
    return result;
  }

  const Column& apply(const Expr& expression) {
    const plan::Function& function = *expression.function;
    Frame& inner = Frame::make(arena_, size_, function.slot_count);
    for (plan::Slot slot = 0; slot < expression.operands.size(); ++slot)
      inner.bind(slot, &of(expression.operands[slot]));
    const size_t known = faults_.size();
    const Column& result = evaluate(function.body, inner, context_, faults_);
    for (Fault& fault : faults_since(known)) {
      fault.trace = fmt::format("function {} ({}) > {}", function.name, expression.at.to_string(), fault.trace);
    }
    return result;
  }

  const Column& choose(const uint8_t* condition, const Expr& then, const Expr& otherwise) {
    const RowNumbers then_rows = rows_where(arena_, condition, size_);
    if (then_rows.size() == size_) return of(then);
    if (then_rows.empty()) return of(otherwise);
    uint32_t* other_rows = arena_.allocate<uint32_t>(size_);
    uint32_t* order = arena_.allocate<uint32_t>(size_);
    const auto then_count = static_cast<uint32_t>(then_rows.size());
    uint32_t others = 0;
    for (uint32_t row = 0; row < size_; ++row) {
      const uint32_t is_other = condition[row] ^ 1;
      other_rows[others] = row;
      order[row] = (row - others) + (-is_other & (then_count + 2 * others - row));
      others += is_other;
    }
    const Column* parts[] = {&for_rows(then, then_rows), &for_rows(otherwise, {other_rows, others})};
    return gather(arena_, concatenate(arena_, parts), {order, size_});
  }

  const Column& coalesce(const Expr& first, const Expr& fallback) {
    const Column& value = of(first);
    const RowNumbers missing = value.nulls ? rows_where(arena_, value.nulls, size_) : RowNumbers();
    if (missing.empty()) return value;
    if (missing.size() == size_) return of(fallback);
    const std::span<uint32_t> order = all_rows(arena_, size_);
    for (size_t i = 0; i < missing.size(); ++i) order[missing[i]] = static_cast<uint32_t>(size_ + i);
    const Column* parts[] = {&value, &for_rows(fallback, missing)};
    return gather(arena_, concatenate(arena_, parts), order);
  }

  /// `and` is settled by a 0 on either side, and `or` by a 1.
  const Column& logic(const Expr& first, const Expr& second, uint8_t settling) {
    const Column& left = of(first);
    uint8_t* values = arena_.allocate<uint8_t>(size_);
    for (size_t row = 0; row < size_; ++row) values[row] = left.is_null(row) | (left.bools()[row] != settling);
    const RowNumbers open = rows_where(arena_, values, size_);
    if (open.empty()) return left;
    const Column& right = open.size() == size_ ? of(second) : for_rows(second, open);
    std::fill_n(values, size_, settling);
    uint8_t* nulls = left.nulls || right.nulls ? arena_.zeros<uint8_t>(size_) : nullptr;
    for (size_t i = 0; i < open.size(); ++i) values[open[i]] = right.bools()[i];
    for (size_t i = 0; nulls && i < open.size(); ++i) {
      nulls[open[i]] = right.is_null(i) || (right.bools()[i] != settling && left.is_null(open[i]));
      values[open[i]] &= !nulls[open[i]];
    }
    return make_column(arena_, size_, values, nulls);
  }

  const Column& attempt(const Expr& expression) {
    Faults caught;
    const Column& value = evaluate(expression, frame_, context_, caught);
    if (caught.empty()) return value;
    uint8_t* failed = arena_.zeros<uint8_t>(size_);
    for (const Fault& fault : caught) failed[fault.row] = 1;
    return with_nulls(arena_, value, failed);
  }

  const Column& aggregate(const Expr& expression) {
    const Column& slot = *frame_.find(expression.index);
    const Column& kept = slot.field(1);
    for (uint32_t row = 0; row < size_; ++row) {
      if (kept.texts()[row].empty()) continue;
      faults_.push_back(fault_from_bytes(kept.texts()[row]));
      faults_.back().row = row;
    }
    return slot.field(0);
  }

  Frame& frame_;
  Arena& arena_;
  size_t size_;
  Context& context_;
  Faults& faults_;
};

}  // namespace

const Column& evaluate(const Expr& expression, Frame& frame, Context& context, Faults& faults) {
  if (frame.size() == 0) return make_nulls(frame.arena(), 0, expression.type);
  return Evaluation(frame, context, faults).of(expression);
}

std::span<const Column*> evaluate_each(std::span<const Expr> expressions, Frame& frame, Context& context,
                                       Faults& faults) {
  const std::span columns(frame.arena().allocate<const Column*>(expressions.size()), expressions.size());
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = &evaluate(expressions[i], frame, context, faults);
  return columns;
}

std::string describe_place(Location at) {
  constexpr size_t longest = 60;
  const std::string_view text = at.text();
  size_t shown = std::min({text.size(), text.find_first_of("\r\n"), longest});
  while (shown < text.size() && (text[shown] & 0xC0) == 0x80) --shown;
  return fmt::format("{}{} ({})", text.substr(0, shown), shown < text.size() ? "…" : "", at.to_string());
}

}  // namespace tenon::engine
