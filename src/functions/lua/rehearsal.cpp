#include "functions/lua/rehearsal.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

namespace tenon::functions::lua {
namespace {

using View = std::string_view;
/// Where a match ends.
using End = std::optional<size_t>;

/// The library raises an error here, so the search goes no further.
struct Malformed {};

bool in_class(unsigned char byte, unsigned char name) {
  constexpr View names = "acdglpsuwxz";
  constexpr int (*tests[])(int) = {
      isalpha, iscntrl, isdigit, isgraph, islower, ispunct, isspace, isupper, isalnum, isxdigit, [](int code) {
        return int{code == 0};
      }};
  const size_t place = names.find(static_cast<char>(tolower(name)));
  return place == View::npos ? byte == name : (tests[place](byte) != 0) != (isupper(name) != 0);
}

/// `set` is what stands between the brackets.
bool in_set(unsigned char byte, View set) {
  const bool negated = set.starts_with('^');
  for (size_t at = negated; at < set.size(); ++at) {
    const auto first = static_cast<unsigned char>(set[at]);
    bool found = byte == first;
    if (first == '%') {
      found = in_class(byte, ++at < set.size() ? set[at] : ']');
    } else if (at + 2 < set.size() && set[at + 1] == '-') {
      at += 2;
      found = byte >= first && byte <= static_cast<unsigned char>(set[at]);
    }
    if (found) return !negated;
  }
  return negated;
}

/// Takes what matches one byte off the front of a pattern.
View take_item(View& pattern) {
  size_t size = pattern[0] == '%' ? 2 : 1;
  if (pattern[0] == '[') {
    size += pattern.starts_with("[^");
    do {
      size += size < pattern.size() && pattern[size] == '%' ? 2 : 1;
    } while (size < pattern.size() && pattern[size] != ']');
    ++size;
  }
  if (size > pattern.size()) throw Malformed();
  const View item = pattern.substr(0, size);
  pattern.remove_prefix(size);
  return item;
}

class Walker {
 public:
  Walker(Sandbox& sandbox, View subject) : sandbox_(sandbox), subject_(subject) {}

  End match(size_t at, View pattern, int depth = 0) {
    constexpr int deeper_than_the_library_goes = 250;
    if (depth > deeper_than_the_library_goes) throw Malformed();
    for (End next = at; next;) {
      at = *next;
      sandbox_.charge(1);
      if (pattern.empty()) return at;
      if (pattern == "$") return at == subject_.size() ? End(at) : End();
      if (pattern[0] == '(' || pattern[0] == ')') return match_capture(at, pattern, depth);
      const View item = take_item(pattern);
      const char mark = pattern.empty() ? '\0' : pattern[0];
      if (item[0] == '%' && (item[1] == 'b' || item[1] == 'f' || isdigit(static_cast<unsigned char>(item[1])))) {
        next = match_special(at, item[1], pattern);
      } else if (mark != '*' && mark != '+' && mark != '-' && mark != '?') {
        next = fits(at, item) ? End(at + 1) : End();
      } else {
        pattern.remove_prefix(1);
        const End end = fits(at, item) ? match_repeated(at, item, mark, pattern, depth) : End();
        if (end || mark == '+' || (mark != '?' && fits(at, item))) return end;
      }
    }
    return {};
  }

 private:
  struct Capture {
    size_t begin;
    End end;
    bool is_position;
  };

  bool fits(size_t at, View item) {
    if (at >= subject_.size()) return false;
    sandbox_.charge(1 + static_cast<double>(item.size() - 1) / 4);
    if (item[0] == '[') return in_set(subject_[at], item.substr(1, item.size() - 2));
    return item[0] == '%' ? in_class(subject_[at], item[1]) : item[0] == '.' || item[0] == subject_[at];
  }

  /// The item fits at `at`.
  End match_repeated(size_t at, View item, char mark, View rest, int depth) {
    if (mark == '?') return match(at + 1, rest, depth + 1);
    if (mark == '-') {
      for (;; ++at) {
        if (const End end = match(at, rest, depth + 1); end || !fits(at, item)) return end;
      }
    }
    size_t last = at;
    while (fits(last, item)) ++last;
    for (;; --last) {
      if (const End end = match(last, rest, depth + 1); end || last == at + (mark == '+')) return end;
    }
  }

  End match_capture(size_t at, View pattern, int depth) {
    if (pattern[0] == '(') {
      const bool is_position = pattern.starts_with("()");
      captures_.push_back({at, is_position ? End(at) : End(), is_position});
      const End end = match(at, pattern.substr(1 + is_position), depth + 1);
      captures_.pop_back();
      return end;
    }
    size_t open = captures_.size();
    while (open && captures_[open - 1].end) --open;
    if (open == 0) throw Malformed();
    captures_[open - 1].end = at;
    const End end = match(at, pattern.substr(1), depth + 1);
    captures_[open - 1].end.reset();
    return end;
  }

  End match_special(size_t at, char kind, View& pattern) {
    if (kind == 'b') return match_balanced(at, pattern);
    if (kind == 'f') {
      if (!pattern.starts_with('[')) throw Malformed();
      const View item = take_item(pattern);
      const View set = item.substr(1, item.size() - 2);
      sandbox_.charge(static_cast<double>(set.size()));
      const bool edge = !in_set(at ? subject_[at - 1] : 0, set) && in_set(at < subject_.size() ? subject_[at] : 0, set);
      return edge ? End(at) : End();
    }
    const auto number = static_cast<size_t>(kind - '1');
    if (number >= captures_.size() || !captures_[number].end) throw Malformed();
    const Capture& capture = captures_[number];
    const View repeated = subject_.substr(capture.begin, *capture.end - capture.begin);
    sandbox_.charge(static_cast<double>(repeated.size()) / 16);
    return !capture.is_position && subject_.substr(at).starts_with(repeated) ? End(at + repeated.size()) : End();
  }

  End match_balanced(size_t at, View& pattern) {
    if (pattern.size() < 2) throw Malformed();
    const char open = pattern[0];
    const char close = pattern[1];
    pattern.remove_prefix(2);
    if (at >= subject_.size() || subject_[at] != open) return {};
    for (size_t level = 1; ++at < subject_.size(); sandbox_.charge(1)) {
      if (subject_[at] != close) {
        level += subject_[at] == open;
      } else if (--level == 0) {
        return at + 1;
      }
    }
    return {};
  }

  Sandbox& sandbox_;
  View subject_;
  std::vector<Capture> captures_;
};

/// Whether even the worst subject of this size would be searched in about a millisecond.
bool is_surely_short(size_t size, View pattern, bool plain) {
  const auto places = static_cast<double>(size + 1);
  double steps = places * static_cast<double>(pattern.size());
  for (size_t at = 0; !plain && at < pattern.size(); ++at) {
    const char next = at + 1 < pattern.size() ? pattern[at + 1] : '\0';
    const bool scans = pattern[at] == '%' && (next == 'b' || (next >= '1' && next <= '9'));
    if (scans || pattern[at] == '*' || pattern[at] == '+' || pattern[at] == '-') steps *= places;
    if (pattern[at] == '?') steps *= 2;
  }
  return steps < 4e6;
}

void rehearse_plain(Sandbox& sandbox, View subject, View part) {
  for (size_t at = 0; (at = subject.find(part[0], at)) != View::npos; ++at) {
    const auto same = std::ranges::mismatch(part, subject.substr(at)).in1 - part.begin();
    if (static_cast<size_t>(same) == part.size()) return;
    sandbox.charge(1 + static_cast<double>(same) / 4);
  }
}

}  // namespace

bool has_pattern_marks(View pattern) { return pattern.find_first_of("^$*+?.([%-") != View::npos; }

void rehearse(Sandbox& sandbox, Search how, View subject, View pattern, size_t start) try {
  if (is_surely_short(subject.size() - start, pattern, how == Search::Plain)) return;
  if (how == Search::Plain) return rehearse_plain(sandbox, subject.substr(start), pattern);
  const bool anchored = how != Search::Iterate && pattern.starts_with('^');
  Walker walker(sandbox, subject);
  End last_end;
  for (size_t at = start; at <= subject.size();) {
    const End end = walker.match(at, pattern.substr(anchored));
    if (anchored || (end && (how == Search::Find || how == Search::Match))) return;
    if (end && end != last_end) {
      at = *(last_end = end);
    } else {
      ++at;
    }
  }
} catch (const Malformed&) {
  return;
}

}  // namespace tenon::functions::lua
