#include "values/regex_translation.h"

#include <cctype>

#include "values/utf8.h"

namespace tenon {
namespace {

constexpr int most_depth = 50;

/// Each step gives whether what it read can match empty text.
class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {}

  std::optional<std::string> translate() {
    alternatives(0);
    if (!same_ || !rest_.empty()) return std::nullopt;
    return std::move(out_);
  }

 private:
  bool skip(std::string_view start) {
    const bool found = rest_.starts_with(start);
    if (found) rest_.remove_prefix(start.size());
    return found;
  }
  bool copy(std::string_view start) {
    if (!skip(start)) return false;
    out_ += start;
    return true;
  }
  void copy_character() { copy(rest_.substr(0, code_point_size(rest_[0]))); }
  void copy_through(std::string_view end) {
    const size_t found = rest_.find(end);
    same_ &= found != std::string_view::npos;
    if (same_) copy(rest_.substr(0, found + end.size()));
  }
  bool goes_on() const { return same_ && !rest_.empty(); }

  bool alternatives(int depth) {
    same_ &= depth < most_depth;
    bool any_empty = false;
    do {
      bool empty = true;
      while (goes_on() && rest_[0] != '|' && rest_[0] != ')') empty &= repeated(depth);
      any_empty |= empty;
    } while (copy("|"));
    return any_empty;
  }

  /// The length of `{2}`, `{2,}` or `{2,5}`, or 0. To RE2 any other brace is a literal.
  size_t counts_size() const {
    if (!rest_.starts_with('{')) return 0;
    size_t at = 1;
    for (const bool first : {true, false}) {
      const size_t end = rest_.find_first_not_of("0123456789", at);
      if (end == std::string_view::npos || (first && end == at) || (end > at + 1 && rest_[at] == '0')) return 0;
      if (rest_[end] == '}') return end + 1;
      if (rest_[end] != ',') return 0;
      at = end + 1;
    }
    return 0;
  }

  bool repeated(int depth) {
    const bool is_group = rest_[0] == '(';
    const bool empty = atom(depth);
    const size_t size = !rest_.empty() && std::string_view("*+?").contains(rest_[0]) ? 1 : counts_size();
    if (size == 0) return empty;
    const std::string_view repeat = rest_.substr(0, size);
    // The engines leave a loop that makes no progress at different points.
    if (empty && !(is_group && repeat == "?")) same_ = false;
    if (repeat == "{0}" || repeat == "{0,0}") same_ = false;
    copy(repeat);
    copy("?");
    return repeat == "*" || repeat == "?" || repeat.starts_with("{0");
  }

  bool atom(int depth) {
    if (copy("(")) return group(depth);
    if (copy("^") || copy("\\A") || copy("\\z") || copy("\\b")) return true;
    if (skip("$")) {
      out_ += "\\z";
      return true;
    }
    if (copy("[")) {
      character_class();
    } else if (rest_[0] == '\\') {
      escape(false);
    } else {
      if (rest_[0] == '{') out_ += '\\';
      copy_character();
    }
    return false;
  }

  bool group(int depth) {
    if (skip("?P<"))
      rest_.remove_prefix(rest_.find('>') + 1);
    else if (!copy("?:") && rest_.starts_with('?'))
      same_ = false;
    const bool empty = alternatives(depth + 1);
    same_ &= copy(")");
    return empty;
  }

  void character_class() {
    copy("^");
    // RE2 reads these starts as literals, and PCRE2 does not always.
    if (!rest_.empty() && std::string_view("]:.=").contains(rest_[0])) {
      out_ += '\\';
      copy_character();
    }
    while (goes_on() && !copy("]")) {
      if (rest_[0] == '[')
        same_ = false;
      else if (rest_[0] == '\\')
        escape(true);
      else
        copy_character();
    }
  }

  void escape(bool in_class) {
    const auto letter = static_cast<unsigned char>(rest_.size() > 1 ? rest_[1] : 'Q');
    const bool is_set = std::string_view("dDwWsS").contains(static_cast<char>(letter));
    if (in_class && is_set && rest_.substr(2).starts_with('-') && !rest_.substr(2).starts_with("-]")) same_ = false;
    if (skip("\\s"))  // To RE2 the vertical tab is no space.
      out_ += in_class ? R"(\t\n\f\r\x20)" : R"([\t\n\f\r ])";
    else if (!in_class && skip("\\S"))
      out_ += R"([^\t\n\f\r ])";
    else if (rest_.starts_with("\\x{"))
      copy_through("}");
    else if (letter == 'x')
      copy(rest_.substr(0, 4));
    else if (!std::isalnum(letter) ||
             std::string_view(in_class ? "dwafnrt" : "dDwWafnrt").contains(static_cast<char>(letter)))
      copy(rest_.substr(0, 2));
    else
      same_ = false;
  }

  std::string_view rest_;
  std::string out_;
  bool same_ = true;
};

}  // namespace

std::optional<std::string> translate_for_pcre(std::string_view pattern) { return Translator(pattern).translate(); }

}  // namespace tenon
