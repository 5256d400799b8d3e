#pragma once

#include "sql/composer.h"

/// CSV and JSONL files, for the engines that read and write them. Every value passes as text, and is read and spelled
/// by the same SQL as `int(…)` and `text(…)`, so that no engine's own leniency comes into it.
namespace tenon::sql {

Term open_file(Composer& composer, const plan::Source& source, std::string_view name);
/// The statement that writes the row, which already has the target's type.
std::string write_file(Composer& composer, const plan::Endpoint& target, const std::string& path, const Term& row);

}  // namespace tenon::sql
