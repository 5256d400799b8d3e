#include "formats/json/cursor.h"

#include "base/codes.h"
#include "simd/json_items.h"
#include "values/json_text.h"

namespace tenon::formats::json {

Failure syntax_failure(const JsonScanner& scanner, const char* end) {
  if (scanner.too_deep()) return {codes::limit_exceeded, scanner.problem(end)};
  return {codes::malformed_file, "this is not JSON: " + scanner.problem(end)};
}

void Cursor::resume(std::string_view text, bool at_end) {
  consumed_ = text.begin();
  end_ = text.end();
  at_end_ = at_end;
  stopped_.reset();
}

Cursor::Step Cursor::next() {
  if (stopped_) return *stopped_;
  const char* at = scanner_.skip_space(consumed_);
  if (closers_.empty() && expected_ == Expected::Separator) {
    return at == end_ && at_end_ ? Step::End : stop(at, "the end of the document");
  }
  if ((expected_ == Expected::First || expected_ == Expected::Separator) && *at == closers_.back()) {
    closers_.pop_back();
    consumed_ = at + 1;
    expected_ = Expected::Separator;
    return Step::Close;
  }
  if (expected_ == Expected::Separator) {
    if (*at != ',') return stop(at, in_array() ? "`,` or `]`" : "`,` or `}`");
    at = scanner_.skip_space(consumed_ = at + 1);
    expected_ = in_array() ? Expected::Value : Expected::Key;
  }
  if (expected_ != Expected::Value && !in_array()) return read_key(at);
  value_ = at;
  return at == end_ ? stop(at, "a value") : Step::Value;
}

Cursor::Step Cursor::read_key(const char* at) {
  bool escaped = false;
  if (!(at = scanner_.skip_key(at, key_, escaped))) return stop();
  consumed_ = at;
  expected_ = Expected::Value;
  key_is_text_ = true;
  if (escaped) {
    char* start = unescaped_.reserve(key_.size());
    const char* end = unescape_json(start, key_);
    if ((key_is_text_ = end != nullptr)) key_ = {start, end};
  }
  return Step::Key;
}

void Cursor::enter() {
  if (depth() >= most_json_depth) {
    scanner_.fail_too_deep(value_);
    stop();
  }
  closers_ += static_cast<char>(*value_ + 2);
  consumed_ = value_ + 1;
  expected_ = Expected::First;
}

std::optional<std::string_view> Cursor::take() {
  const char* end = scanner_.skip_value(value_, depth());
  if (!end) stop();
  // More digits may be on their way.
  if (end == end_ && !at_end_ && end[-1] <= '9' && end[-1] != '"') stopped_ = Step::Starved;
  if (stopped_) return std::nullopt;
  consumed_ = end;
  expected_ = Expected::Separator;
  return std::string_view(value_, end);
}

std::optional<std::string_view> Cursor::take_items() {
  const size_t size = simd::find_end_of_json_items({value_, end_});
  // Checking the one unfinished item keeps a stray quote from swallowing the file.
  if (size == std::string_view::npos) return take();
  consumed_ = value_ + size;
  expected_ = Expected::Separator;
  return std::string_view(value_, size);
}

Cursor::Step Cursor::stop() {
  constexpr ptrdiff_t longest_partial_token = 6;
  const bool cut_off = !at_end_ && !scanner_.too_deep() && end_ - scanner_.problem_at() < longest_partial_token;
  return *(stopped_ = cut_off ? Step::Starved : Step::Failed);
}

Cursor::Step Cursor::stop(const char* at, std::string_view expected) {
  scanner_.fail(at, expected);
  return stop();
}

Failure Cursor::failure() const {
  Failure failure = syntax_failure(scanner_, end_);
  if (closers_.empty() && expected_ == Expected::Separator && (*problem_at() | 0x20) == '{') {
    failure.hint = "for a file with a value on each line, use `jsonl(…)` or end its name in .jsonl";
  }
  return failure;
}

}  // namespace tenon::formats::json
