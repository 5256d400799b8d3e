#pragma once

#include "input.h"

namespace tenon::fuzz {

/// A field of each kind that has a parser of its own, named `a` to `e`.
Type flat_row();
/// The same with a list, a record and json.
Type nested_row();

/// Reads the bytes as a source would, in large blocks and in tiny ones, which must give the same rows, faults and
/// lines. An invalid `row` stands for no shape. Where the format can infer a shape, it reads by that too.
void read_file(std::string_view format, const Options& options, const Type& row, std::string_view bytes);

}  // namespace tenon::fuzz
