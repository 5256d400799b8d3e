#include "functions/rows.h"

#include <algorithm>

#include "values/gather.h"

namespace tenon::functions {

const uint8_t* any_null(const Call& call) {
  const uint8_t* nulls = nullptr;
  for (const Column* argument : call.arguments) {
    const uint8_t* more = argument->nulls;
    if (!more || more == nulls) continue;
    if (nulls) {
      uint8_t* both = call.arena.allocate<uint8_t>(call.rows);
      size_t row = 0;
      for (uint64_t a, b; row + sizeof a <= call.rows; row += sizeof a) {
        std::memcpy(&a, nulls + row, sizeof a);
        std::memcpy(&b, more + row, sizeof b);
        a |= b;
        std::memcpy(both + row, &a, sizeof a);
      }
      for (; row < call.rows; ++row) both[row] = nulls[row] | more[row];
      more = both;
    }
    nulls = more;
  }
  return nulls;
}

NoValue Row::null() {
  if (!own_nulls_) {
    own_nulls_ = arena.zeros<uint8_t>(call_.rows);
    if (nulls_) std::copy_n(nulls_, call_.rows, own_nulls_);
    nulls_ = own_nulls_;
  }
  own_nulls_[index] = 1;
  return {};
}

NoValue Row::fail(Fault fault) {
  fault.row = static_cast<uint32_t>(index);
  call_.faults.push_back(std::move(fault));
  return null();
}

NoValue Row::raise(const Code& code, fmt::string_view message, fmt::format_args parts) {
  return fail({.code = code, .message = fmt::vformat(message, parts)});
}

NoValue Row::too_long() {
  return fail(codes::overflow, "the result would be longer than {} MiB", max_text_bytes >> 20);
}

Kernel null_kernel(Type type) {
  return [type = std::move(type)](Call& call) -> const Column& { return make_nulls(call.arena, call.rows, type); };
}

Kernel chain(Kernel first, Kernel second) {
  return [first = std::move(first), second = std::move(second)](Call& call) -> const Column& {
    return run_kernel(second, call, {&first(call)});
  };
}

Kernel identity_kernel() {
  return +[](Call& call) -> const Column& { return *call.arguments[0]; };
}

const Column& run_kernel(const Kernel& kernel, const Call& call, std::initializer_list<const Column*> arguments) {
  Call inner{(*arguments.begin())->size, arguments, call.arena, call.faults, call.now};
  return kernel(inner);
}

const Column& null_failed_rows(const Call& call, const Column& column, size_t first_fault) {
  if (call.faults.size() == first_fault) return column;
  uint8_t* failed = call.arena.zeros<uint8_t>(column.size);
  for (const Fault& fault : std::span(call.faults).subspan(first_fault)) failed[fault.row] = 1;
  return with_nulls(call.arena, column, failed);
}

}  // namespace tenon::functions
