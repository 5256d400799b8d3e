#include "formats/json/key_names.h"

namespace tenon::formats::json {

std::vector<std::string> key_names(std::string_view record) {
  std::vector<std::string> names;
  for (size_t open = record.find('"'); open < record.size();) {
    size_t close = open + 1;
    while (close < record.size() && record[close] != '"') close += record[close] == '\\' ? 2 : 1;
    const size_t next = record.find_first_not_of(" \t\r\n", close + 1);
    if (next < record.size() && record[next] == ':') names.emplace_back(record.substr(open + 1, close - open - 1));
    open = record.find('"', close + 1);
  }
  return names;
}

}  // namespace tenon::formats::json
