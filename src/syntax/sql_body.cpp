#include "syntax/sql_body.h"

#include <fmt/format.h>
#include <algorithm>

#include "syntax/codes.h"
#include "syntax/lexer.h"
#include "syntax/string_literal.h"

namespace tenon::syntax {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr std::string_view spaces = " \t\r\n";

/// `numeric(9, 2)`: what follows `::` in a cast, and would otherwise read as a call.
bool is_sized_type(std::string_view name, std::string_view after_bracket) {
  static constexpr std::string_view types[] = {"numeric", "decimal",  "dec",    "varchar",   "char",        "character",
                                               "bpchar",  "bit",      "varbit", "timestamp", "timestamptz", "time",
                                               "timetz",  "interval", "float",  "vector"};
  std::string lower(name);
  for (char& byte : lower) byte = static_cast<char>(byte | 32);
  const size_t end = after_bracket.find_first_not_of("0123456789, ");
  return std::ranges::find(types, lower) != std::end(types) && end != none && end > 0 && after_bracket[end] == ')';
}

class SqlReader {
 public:
  SqlReader(Cursor& cursor, Span token, bool backslash_escapes)
      : cursor_(cursor),
        literal_(read_string(cursor.file(), token)),
        text_(literal_.value),
        backslash_escapes_(backslash_escapes) {}

  /// The whole body, or within a call one argument.
  Node* fragment(int depth) {
    const Cursor::Mark start = cursor_.mark();
    const size_t begin = at_;
    size_t plain = at_;  // Where the text that is not yet in a node begins.
    size_t solid = at_;  // The end of the last thing that is not white space.
    const auto flush = [&](size_t end) {
      if (end > plain) add_text(text_.substr(plain, end - plain), plain, end);
    };
    for (int brackets = 0; at_ < text_.size();) {
      const size_t here = at_;
      const char byte = text_[at_];
      const bool glues = text_.substr(at_).starts_with("\\,") || (byte == ',' && is_escaped(at_));
      if (depth > 0 && brackets == 0 && !glues && (byte == ',' || byte == ')')) break;
      if (glues && depth > 0) {
        flush(here);
        at_ += byte == ',' ? 1 : 2;
        add_text(", ", here, at_);
        plain = at_;
      } else if (!skip_quoted()) {
        if (Node* node = reference(depth)) {
          flush(here);
          cursor_.add(node);
          plain = at_;
        }
        brackets += (byte == '(' || byte == '[') - (byte == ')' || byte == ']');
      }
      if (spaces.find(byte) == none) solid = at_;
    }
    const size_t end = depth > 0 ? solid : at_;
    flush(end);
    return make(start, Kind::SqlFragment, {}, begin, end);
  }

 private:
  Span span(size_t begin, size_t end) const { return {literal_.origins[begin], literal_.origins[end]}; }
  bool is_escaped(size_t at) const { return literal_.origins[at + 1] - literal_.origins[at] > 1; }
  void skip_spaces() { at_ = std::min(text_.find_first_not_of(spaces, at_), text_.size()); }

  Node* make(Cursor::Mark start, Kind kind, Name name, size_t begin, size_t end) {
    Node* node = cursor_.finish(start, kind, {cursor_.keep(name.text), name.span});
    node->span = span(begin, end);
    if (name.span == Span{}) node->name_span = span(begin, begin);
    return node;
  }

  void add_text(std::string_view text, size_t begin, size_t end) {
    cursor_.add(make(cursor_.mark(), Kind::SqlText, {text, span(begin, end)}, begin, end));
  }

  void give_up(size_t begin, size_t end, std::string message) {
    if (!std::exchange(failed_, true)) cursor_.report(codes::malformed_sql_body, span(begin, end), std::move(message));
    at_ = text_.size();
  }

  /// Passes a string, a quoted name or a comment, if one starts here.
  bool skip_quoted() {
    const std::string_view rest = text_.substr(at_);
    size_t end = none;
    if (rest.starts_with("--")) {
      end = std::min(rest.find('\n'), rest.size() - 1) + 1;
    } else if (rest.starts_with("/*")) {
      if (const size_t close = rest.find("*/", 2); close != none) end = close + 2;
    } else if (rest[0] == '$') {
      const std::string_view tag = rest.substr(0, word_length(rest.substr(1)) + 2);
      if (tag.size() < 2 || !tag.ends_with('$')) return false;
      if (const size_t close = rest.find(tag, tag.size()); close != none) end = close + tag.size();
    } else {
      const size_t open = rest.starts_with("E'") || rest.starts_with("e'");
      if (rest[open] != '\'' && rest[open] != '"' && rest[open] != '`') return false;
      const bool escapes = (open || backslash_escapes_) && rest[open] != '`';
      for (size_t i = open + 1; i < rest.size() && end == none; ++i) {
        const bool closes = rest[i] == rest[open];
        if ((escapes && rest[i] == '\\') || (closes && rest.substr(i + 1).starts_with(rest[open]))) {
          ++i;
        } else if (closes) {
          end = i + 1;
        }
      }
    }
    if (end == none) {
      give_up(at_, at_ + 1, "this SQL string or comment is not closed");
    } else {
      at_ += end;
    }
    return true;
  }

  /// A parameter or a call. Anything else is passed, and gives null.
  Node* reference(int depth) {
    const size_t begin = at_;
    const std::string_view rest = text_.substr(at_);
    if (const size_t word = rest[0] == '$' ? word_length(rest.substr(1)) : 0) {
      at_ += 1 + word;
      return make(cursor_.mark(), Kind::SqlParameter, {rest.substr(1, word), span(begin, at_)}, begin, at_);
    }
    const size_t prefix = word_length(rest);
    at_ += std::max<size_t>(prefix, 1);
    const bool continues = begin > 0 && (text_[begin - 1] == '.' || text_.substr(0, begin).ends_with("::"));
    if (!prefix || continues || !rest.substr(prefix).starts_with("::")) return nullptr;
    const std::string_view name = rest.substr(prefix + 2, word_length(rest.substr(prefix + 2)));
    const size_t length = prefix + 2 + name.size();
    if (name.empty() || !rest.substr(length).starts_with('(') || is_sized_type(name, rest.substr(length + 1))) {
      return nullptr;
    }
    return call(begin, length, depth);
  }

  Node* call(size_t begin, size_t name_length, int depth) {
    constexpr int deepest = deepest_nesting / 5;
    const Cursor::Mark start = cursor_.mark();
    const size_t name_end = begin + name_length;
    at_ = name_end + 1;
    if (depth == deepest) give_up(begin, name_end, fmt::format("calls are nested more than {} deep", deepest));
    skip_spaces();
    while (at_ < text_.size() && text_[at_] != ')') {
      argument(depth);
      if (text_.substr(at_).starts_with(',')) ++at_;
      skip_spaces();
    }
    if (at_ == text_.size()) {
      give_up(begin, name_end, "this call has no closing `)`");
    } else {
      ++at_;
    }
    return make(start, Kind::SqlCall, {text_.substr(begin, name_length), span(begin, name_end)}, begin, at_);
  }

  void argument(int depth) {
    const Cursor::Mark start = cursor_.mark();
    const size_t begin = at_;
    const std::string_view rest = text_.substr(at_);
    Name name;
    const size_t word = word_length(rest);
    if (word && rest.substr(word).starts_with(':') && !rest.substr(word).starts_with("::")) {
      name = {rest.substr(0, word), span(at_, at_ + word)};
      at_ += word + 1;
      skip_spaces();
    }
    Node* value = fragment(depth + 1);
    if (value->children.empty()) give_up(begin, at_, "an argument is missing here");
    cursor_.add(value, Role::Value);
    Node* node = make(start, Kind::Argument, name, begin, begin);
    node->span.end = value->span.end;
    cursor_.add(node);
  }

  Cursor& cursor_;
  const StringLiteral literal_;
  const std::string_view text_;
  const bool backslash_escapes_;
  size_t at_ = 0;
  bool failed_ = false;
};

}  // namespace

Node* read_sql_body(Cursor& cursor, const Node& string, bool backslash_escapes) {
  if (string.kind != Kind::String) return cursor.finish(cursor.mark(), Kind::SqlFragment);
  return SqlReader(cursor, string.span, backslash_escapes).fragment(0);
}

}  // namespace tenon::syntax
