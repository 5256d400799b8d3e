#pragma once

#include "functions/site.h"

namespace tenon::functions {

/// Collects the definitions of the built-ins, in the order of the reference.
class Catalog {
 public:
  /// The heading for those added from now on.
  void group(std::string_view name) { group_ = name; }

  /// The signature reads `pad_left(s: text, width: int, fill: text = " ") -> text`. `name?:` is optional with no
  /// fallback, and `...name:` takes one argument or more. A type is a kind, `number`, `T` or `any`, `[…]`, or a choice
  /// with `|`. A form that the checker lowers has no binder.
  void add(std::string_view signature, std::string_view description, std::initializer_list<std::string_view> examples,
           Site::Binder binder = nullptr);

  std::vector<Builtin> take() { return std::move(builtins_); }

 private:
  std::string_view group_;
  std::vector<Builtin> builtins_;
};

/// The binder of a function that is no more than its row: see rows.h.
template <class Function>
Site::Binder per_row(Function) {
  return [](Site& site) { return site.each_row(Function()); };
}

void add_arithmetic(Catalog& catalog);
void add_comparisons(Catalog& catalog);
void add_conversions(Catalog& catalog);
void add_text_functions(Catalog& catalog);
void add_concatenation(Catalog& catalog);
void add_unicode_functions(Catalog& catalog);
void add_text_tests(Catalog& catalog);
void add_patterns(Catalog& catalog);
void add_encodings(Catalog& catalog);
void add_number_functions(Catalog& catalog);
void add_time_functions(Catalog& catalog);
void add_aggregates(Catalog& catalog);
void add_list_functions(Catalog& catalog);
void add_choices(Catalog& catalog);
void add_zone_functions(Catalog& catalog);
void add_directory_functions(Catalog& catalog);
void add_forms(Catalog& catalog);

}  // namespace tenon::functions
