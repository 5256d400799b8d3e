#include "functions/catalog.h"
#include "functions/code_points.h"

namespace tenon::functions {
namespace {

const Column& find_empty_rows(Call& call) {
  const Column& column = *call.arguments[0];
  Bool* answers = call.arena.allocate<Bool>(call.rows);
  for (size_t row = 0; row < call.rows; ++row) {
    answers[row] = column.layout == Layout::Text   ? column.texts()[row].empty()
                   : column.layout == Layout::List ? column.ranges()[row].size == 0
                                                   : column.is_null(row);
  }
  return make_column(call.arena, call.rows, answers);
}

}  // namespace

void add_text_tests(Catalog& catalog) {
  catalog.group("Tests");
  catalog.add("starts_with(s: text, prefix: text) -> bool", "Whether the text starts with `prefix`.",
              {R"(starts_with("alphabet", "alph"))"},
              per_row([](Text s, Text prefix) { return simd::equal(s.substr(0, prefix.size()), prefix); }));
  catalog.add("ends_with(s: text, suffix: text) -> bool", "Whether the text ends with `suffix`.",
              {R"(ends_with("alphabet", "bet"))"}, per_row([](Text s, Text suffix) {
                return simd::equal(s.substr(s.size() - std::min(s.size(), suffix.size())), suffix);
              }));
  catalog.add("contains(s: text, part: text) -> bool", "Whether `part` is anywhere in the text. For a list, use `in`.",
              {R"(contains("alphabet", "hab"))"},
              per_row([](Text s, Text part) { return find_text(s, part) != Text::npos; }));
  catalog.add("is_empty(x: any) -> bool", R"(Whether the value is null, `""` or `[]`. It is never null itself.)",
              {R"(is_empty(null) and is_empty("") and is_empty([]))", R"(not is_empty(" "))"},
              [](Site& site) -> Kernel {
                site.binding.reads_outline_only = true;
                return find_empty_rows;
              });
}

}  // namespace tenon::functions
