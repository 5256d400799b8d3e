#include "formats/lines/pattern.h"

#include <cstring>

#include "simd/short_text.h"

namespace tenon::formats::lines {
namespace {

size_t find_literal(std::string_view text, std::string_view literal) {
  if (literal.empty()) return 0;
  const simd::Chunk first = simd::repeat(literal.front());
  const size_t at = simd::find_first(text, [&](simd::Chunk chunk) { return chunk == first; });
  if (at == text.size()) return std::string_view::npos;
  if (literal.size() == 1 || text.substr(at).starts_with(literal)) return at;
  const void* found = ::memmem(text.data() + at, text.size() - at, literal.data(), literal.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

}  // namespace

std::expected<Pattern, std::string> Pattern::parse(std::string_view text) {
  Pattern pattern{.literals = {""}};
  while (!text.empty()) {
    const bool is_doubled = text.starts_with("{{") || text.starts_with("}}");
    if (is_doubled || (text[0] != '{' && text[0] != '}')) {
      pattern.literals.back() += text[0];
      text.remove_prefix(is_doubled ? 2 : 1);
      continue;
    }
    const size_t end = text.find_first_of("{}", 1);
    if (text[0] == '}' || end == std::string_view::npos || text[end] == '{')
      return std::unexpected(std::string("the pattern has a `") + text[0] + "` with no partner");
    pattern.holes.emplace_back(text.substr(1, end - 1));
    pattern.literals.emplace_back();
    text.remove_prefix(end + 1);
  }
  return pattern;
}

// A hole takes any text, so the earliest place for each literal leaves the most room for the rest, and nothing needs
// to be tried again.
bool Pattern::match(std::string_view line, std::string_view* values) const {
  if (!line.starts_with(literals.front())) return false;
  line.remove_prefix(literals.front().size());
  if (holes.empty()) return line.empty();
  if (!line.ends_with(literals.back())) return false;
  line.remove_suffix(literals.back().size());
  for (size_t next = 1; next < holes.size(); ++next) {
    const size_t size = find_literal(line, literals[next]);
    if (size == std::string_view::npos) return false;
    *values++ = line.substr(0, size);
    line.remove_prefix(size + literals[next].size());
  }
  *values = line;
  return true;
}

}  // namespace tenon::formats::lines
