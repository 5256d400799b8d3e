#include "formats/xml/tag_names.h"

namespace tenon::formats::xml {
namespace {

std::string local_part(std::string_view name) { return std::string(name.substr(name.find(':') + 1)); }

}  // namespace

std::vector<std::string> tag_names(std::string_view record) {
  constexpr std::string_view space = " \t\r\n";
  constexpr std::string_view name_ends = " \t\r\n/>=";
  std::vector<std::string> names;
  for (size_t at = record.find('<'); at < record.size(); at = record.find('<', at)) {
    const size_t start = at + 1;
    at = record.find_first_of(name_ends, start);
    if (at >= record.size() || at == start || record[start] == '!' || record[start] == '?') continue;
    if (start > 1) names.push_back(local_part(record.substr(start, at - start)));
    while ((at = record.find_first_not_of(space, at)) < record.size() && !name_ends.contains(record[at])) {
      names.push_back('@' + local_part(record.substr(at, record.find_first_of(name_ends, at) - at)));
      const size_t quote = record.find_first_of("\"'", at);
      at = quote < record.size() ? record.find(record[quote], quote + 1) : quote;
      if (at < record.size()) ++at;
    }
  }
  return names;
}

}  // namespace tenon::formats::xml
