#include "ide/canvas/shown_text.h"

#include <algorithm>

#include "ide/canvas/secrets.h"
#include "ide/changes.h"
#include "syntax/formatter.h"
#include "syntax/lexer.h"
#include "syntax/parser.h"

namespace tenon::ide::canvas {
namespace {

constexpr std::string_view dot = "•";

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

ShownText::ShownText(const syntax::Tree& tree) : file_(tree.file().text()), passwords_(find_passwords(tree)) {
  if (file_.starts_with("\xEF\xBB\xBF")) start_ = 3;
  places_.reserve(file_.size() + 1);
  places_.resize(start_);
  auto password = passwords_.begin();
  uint32_t unit = 0;
  for (size_t at = start_, valid_end = 0; at < file_.size();) {
    if (at >= valid_end) valid_end = at + syntax::valid_length(std::string_view(file_).substr(at));
    size_t length = 1;
    while (at + length < valid_end && continues_character(file_[at + length])) ++length;
    if (file_.compare(at, 2, "\r\n") == 0) length = 2;
    places_.insert(places_.end(), length, {static_cast<uint32_t>(shown_.size()), unit++});
    while (password != passwords_.end() && password->end <= at) ++password;
    if (password != passwords_.end() && password->begin <= at) {
      shown_ += dot;
    } else if (at >= valid_end) {
      shown_ += "\uFFFD";
    } else if (file_[at] == '\r') {
      shown_ += '\n';
    } else {
      shown_.append(file_, at, length);
      unit += length == 4;
    }
    at += length;
  }
  places_.push_back({static_cast<uint32_t>(shown_.size()), unit});
}

std::string_view ShownText::text(Span in_file) const {
  const uint32_t begin = places_[in_file.begin].byte;
  return std::string_view(shown_).substr(begin, places_[in_file.end].byte - begin);
}

uint32_t ShownText::to_file(uint32_t on_page) const {
  const auto found = std::ranges::lower_bound(places_.begin() + start_, places_.end() - 1, on_page, {}, &Place::unit);
  return static_cast<uint32_t>(found - places_.begin());
}

uint32_t ShownText::file_offset_of(size_t shown_byte) const {
  const auto found = std::ranges::lower_bound(places_.begin() + start_, places_.end(), shown_byte, {}, &Place::byte);
  return static_cast<uint32_t>(found - places_.begin());
}

std::string ShownText::retyped(std::string_view typed) const {
  size_t head = std::ranges::mismatch(shown_, typed).in1 - shown_.begin();
  while (head > 0 && continues_character(shown_[head])) --head;
  size_t tail = 0;
  while (head + tail < std::min(shown_.size(), typed.size()) && shown_.rbegin()[tail] == typed.rbegin()[tail]) ++tail;
  while (tail > 0 && continues_character(shown_[shown_.size() - tail])) --tail;
  const Span replaced{file_offset_of(head), file_offset_of(shown_.size() - tail)};

  // Between two changes that came together, a password's dots stand for it still.
  auto password = std::ranges::lower_bound(passwords_, replaced.begin, {}, &Span::begin);
  std::string middle;
  for (std::string_view rest = typed.substr(head, typed.size() - head - tail); !rest.empty();) {
    if (password != passwords_.end() && password->end <= replaced.end && rest.starts_with(text(*password))) {
      middle.append(file_, password->begin, password->end - password->begin);
      rest.remove_prefix(text(*password++).size());
      continue;
    }
    if (rest[0] == '\n') middle += syntax::line_end_of(file_);
    if (rest[0] != '\n' && rest[0] != '\r') middle += rest[0];
    rest.remove_prefix(1);
  }
  std::string result = file_.substr(0, replaced.begin) + middle + file_.substr(replaced.end);
  if (!middle.contains(dot)) return result;
  const std::unique_ptr<syntax::Tree> tree = syntax::parse(SourceFile("", result));
  for (const Span span : find_passwords(*tree)) {
    if (tree->file().text(span).contains(dot)) throw refusal("these dots are not the password", "type it again");
  }
  return result;
}

}  // namespace tenon::ide::canvas
