#include "functions/repeats.h"

#include <algorithm>

#include "values/gather.h"

namespace tenon::functions {
namespace {

bool repeats_previous(const Column& lists, size_t row) {
  const Range* ranges = lists.ranges();
  return ranges[row].size && ranges[row].begin == ranges[row - 1].begin && ranges[row].size == ranges[row - 1].size;
}

const Column& run_on_stretches(const Kernel& kernel, Call& call, size_t count) {
  uint32_t* starts = call.arena.allocate<uint32_t>(count + 1);
  uint32_t* stretch_of = call.arena.allocate<uint32_t>(call.rows);
  for (uint32_t row = 0, next = 0; row < call.rows; ++row) {
    if (row == 0 || !repeats_previous(*call.arguments[0], row)) starts[next++] = row;
    stretch_of[row] = next - 1;
  }
  starts[count] = static_cast<uint32_t>(call.rows);
  const std::span arguments(call.arena.allocate<const Column*>(call.arguments.size()), call.arguments.size());
  std::ranges::transform(call.arguments, arguments.begin(), [&](const Column* argument) {
    return &gather(call.arena, *argument, {starts, count});
  });
  Faults faults;
  Call shorter{count, arguments, call.arena, faults, call.now};
  const Column& results = kernel(shorter);
  for (const Fault& fault : faults) {
    for (uint32_t row = starts[fault.row]; row < starts[fault.row + 1]; ++row)
      call.faults.emplace_back(fault).row = row;
  }
  return count == 1 ? broadcast(call.arena, results, 0, call.rows)
                    : gather(call.arena, results, {stretch_of, call.rows});
}

}  // namespace

Kernel once_for_each_list(Kernel kernel) {
  return [kernel = std::move(kernel)](Call& call) -> const Column& {
    if (!std::ranges::all_of(call.arguments.subspan(1), &Column::constant)) return kernel(call);
    size_t count = 1;
    for (size_t row = 1; row < call.rows; ++row) count += !repeats_previous(*call.arguments[0], row);
    return count == call.rows ? kernel(call) : run_on_stretches(kernel, call, count);
  };
}

}  // namespace tenon::functions
