#pragma once

#include <cstddef>
#include <string_view>

namespace tenon::simd {

/// Takes text that starts at an item of a JSON array. Gives the place of the bracket that closes that array, or else of
/// the last comma between its items, or else `npos`. It follows only strings and brackets, and checks nothing.
size_t find_end_of_json_items(std::string_view text);

}  // namespace tenon::simd
