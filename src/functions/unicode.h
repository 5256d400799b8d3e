#pragma once

#include "functions/rows.h"

/// Changes to the characters of padded text, by Unicode's data and with no locale.
namespace tenon::functions {

Text upper_case(Arena& arena, Text s);
Text lower_case(Arena& arena, Text s);
/// The form in which texts that differ only in case are equal.
Text fold_case(Arena& arena, Text s);
Text title_case(Arena& arena, Text s);
Text without_accents(Arena& arena, Text s);
Text half_width(Arena& arena, Text s);
Text full_width(Arena& arena, Text s);
Text hiragana(Arena& arena, Text s);
Text katakana(Arena& arena, Text s);

enum class NormalForm : uint8_t { Nfc, Nfd, Nfkc, Nfkd };
Text normal_form(Arena& arena, Text s, NormalForm form);

}  // namespace tenon::functions
