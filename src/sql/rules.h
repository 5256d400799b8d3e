#pragma once

#include <functional>
#include <span>
#include <string>

#include "sql/dialect.h"
#include "sql/term.h"

/// Finding rules and filling them in.
namespace tenon::sql {

/// The dialect's own, or else the standard one, or null.
const Rule* find_rule(const Dialect& dialect, std::string_view name, std::span<const Term> operands = {});

/// Puts the operands and macros into a rule's SQL. An operand is never searched for more. Throws a `Refusal`.
std::string expand(const Dialect& dialect, std::string_view pattern, std::span<const std::string> operands);

/// In brackets, unless it is one name, literal or call.
std::string bracketed(const std::string& sql);

void for_each_word(std::string_view sql, const std::function<void(std::string_view)>& visit);

}  // namespace tenon::sql
