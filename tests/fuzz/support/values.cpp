#include "values.h"

#include "simd/scan.h"
#include "values/value_printer.h"

namespace tenon::fuzz {
namespace {

const Column& read_cell(const ValueReader& reader, std::string_view cell, Arena& arena, Faults& faults) {
  return reader.read(make_column(arena, 1, &arena.make<std::string_view>(arena.copy(cell))), arena, faults);
}

}  // namespace

void read_value(const Type& type, Dialect dialect, std::string_view cell) {
  if (simd::valid_utf8_prefix(cell) < cell.size() || !spelling_problems(type, true).empty()) return;
  Arena arena;
  Faults faults;
  const ValueReader reader(type, "", {}, dialect);
  const Column& value = read_cell(reader, cell, arena, faults);
  expect_same("both ways take the same cells", faults.empty() ? "taken" : "refused",
              reader.accepts(cell) ? "taken" : "refused");
  if (value.is_null(0)) return;
  const std::string printed = describe_value(type, value, 0);
  const ValueReader plain(type.with_options({}));
  expect_same("a value reads back", printed, describe_value(type, read_cell(plain, printed, arena, faults), 0));
  // No quick way takes a plus sign.
  if (type.is_number() && is_digit(cell[0]) && is_digit(cell.back()))
    expect_same("both ways give one number", printed,
                describe_value(type, read_cell(reader, "+" + std::string(cell), arena, faults), 0));
  if (!spelling_problems(type, false).empty()) return;
  const ValuePrinter printer(type);
  if (printer.to_text(value, arena).texts()[0].size() > printer.most_bytes(value)) std::abort();
}

}  // namespace tenon::fuzz
