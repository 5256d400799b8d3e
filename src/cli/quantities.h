#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Numbers as messages show them.
namespace tenon::cli {

/// "1,234,567"
std::string spell_count(uint64_t count);
/// "1 row", "2 rows"
std::string spell_count(uint64_t count, std::string_view noun);
/// "1.5 GB", in powers of 1,024.
std::string spell_bytes(double bytes);
/// "12 ms", "1.25 s", "3 min 20 s"
std::string spell_seconds(double seconds);

}  // namespace tenon::cli
