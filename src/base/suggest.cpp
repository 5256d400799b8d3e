#include "base/suggest.h"

#include <fmt/format.h>
#include <algorithm>
#include <numeric>
#include <vector>

namespace tenon {
namespace {

/// Without the differences that are easiest to get wrong: case, and what stands between words.
std::string folded(std::string_view name) {
  std::string result;
  for (const char byte : name) {
    if (byte == '_' || byte == ' ' || byte == '-' || byte == '@' || byte == '`') continue;
    result += byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
  }
  return result;
}

/// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(previous.begin(), previous.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older.swap(previous);
    previous.swap(row);
  }
  return previous.back();
}

}  // namespace

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
  constexpr size_t longest_name = 200;
  if (name.size() > longest_name) return {};
  const std::string wanted = folded(name);
  const std::string* nearest = nullptr;
  size_t to_beat = std::min<size_t>((wanted.size() + 1) / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate == name) continue;
    const std::string other = folded(candidate);
    if (std::max(other.size(), wanted.size()) - std::min(other.size(), wanted.size()) >= to_beat) continue;
    if (const size_t distance = edit_distance(wanted, other); distance < to_beat) {
      to_beat = distance;
      nearest = &candidate;
    }
  }
  return nearest ? fmt::format("did you mean `{}`?", *nearest) : std::string();
}

}  // namespace tenon
