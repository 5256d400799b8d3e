#pragma once

#include <functional>
#include <string>
#include <vector>

#include "types/type.h"

/// Looking into types, and rebuilding them.
namespace tenon::check {

/// Whether the type or any part of it passes the test. It does not look inside a lazy record.
bool has_part(const Type& type, const std::function<bool(const Type&)>& test);
/// No part of it stands for a mistake.
bool is_sound(const Type& type);
/// Whether it nests no deeper than `depth`, and has no more fields than `budget`, from which they are taken.
bool is_within(const Type& type, int depth, int& budget, bool expand_lazy = false);

/// The type inside all its lists.
const Type& innermost(const Type& type);
std::vector<std::string> field_names(const Type& record);

/// `rebuilt`, with the `!` and the options of `original`.
Type spelled_like(const Type& original, const Type& rebuilt);
/// The same kind of list, of other items.
Type with_item(const Type& list, Type item);
/// Changes a list's item or each of a record's fields. Any other type stays as it is.
Type with_parts(const Type& type, const std::function<Type(const Type&)>& change);

/// With no `!` and no options, which only a declaration has.
Type plain_type(const Type& type);

/// The type for a message, cut if it is long.
std::string describe(const Type& type);

}  // namespace tenon::check
