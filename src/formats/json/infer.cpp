#include "formats/json/infer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/block_cutter.h"
#include "formats/json/row_finder.h"
#include "formats/type_guess.h"
#include "simd/first_line.h"
#include "simd/scan.h"
#include "values/json_text.h"

namespace tenon::formats::json {
namespace {

/// Shows every value of one or more documents to a guess.
class Survey {
 public:
  const ShapeGuess& guess() const { return root_; }
  Cursor& cursor() { return cursor_; }

  /// Gives the step at which it stopped.
  Cursor::Step see(std::string_view text, bool at_end) {
    cursor_.resume(text, at_end);
    for (;;) {
      const Cursor::Step step = cursor_.next();
      if (step == Cursor::Step::Key) {
        member_ = &open_.back()->see_field(cursor_.key());
        if (!cursor_.key_is_text()) open_.back()->value().see_kind(Kind::Json);
      } else if (step == Cursor::Step::Value) {
        see_value(open_.empty() ? root_ : cursor_.in_array() ? *open_.back() : *member_);
      } else if (step == Cursor::Step::Close) {
        open_.pop_back();
      } else {
        return step;
      }
    }
  }

 private:
  void see_value(ShapeGuess& guess) {
    const char first = *cursor_.at();
    if ((first | 0x20) == '{') {
      if (first == '{') guess.see_record();
      open_.push_back(first == '{' ? &guess : &guess.see_list());
      return cursor_.enter();
    }
    const std::optional<std::string_view> json = cursor_.take();
    if (!json || first == 'n') return;
    if (first == 't' || first == 'f') return guess.value().see_kind(Kind::Bool);
    if (first != '"') return guess.value().see_number(*json);
    const std::string_view text = json->substr(1, json->size() - 2);
    if (!unescape_json(scratch_.reserve(text.size()), text)) return guess.value().see_kind(Kind::Json);
    guess.value().see_string(text);
  }

  Cursor cursor_;
  ShapeGuess root_{ShapeGuess::Style::Json};
  std::vector<ShapeGuess*> open_;
  ShapeGuess* member_ = nullptr;
  Buffer scratch_;
};

[[noreturn]] void refuse(Failure failure, const Spec& spec, const TextBlock& block, size_t offset) {
  failure.file = spec.file;
  failure.line = block.line_at(offset);
  throw failure;
}

void check_encoding(const Spec& spec, const TextBlock& block) {
  const size_t valid = simd::valid_utf8_prefix(block.text());
  if (valid < block.text().size()) throw not_utf8(spec.file, block, valid);
}

struct Candidate {
  std::string path;
  uint64_t rows = 0;
};

void find_longest_array(const ShapeGuess& object, const std::string& path, Candidate& best) {
  for (const ShapeGuess::Member& member : object.members()) {
    if (member.name.empty() || member.name.contains('/') || member.repeats) continue;
    const ShapeGuess* items = member.guess->items();
    if (items && items->records() > best.rows) best = {path + member.name, items->records()};
    find_longest_array(*member.guess, path + member.name + "/", best);
  }
}

Type type_at_each(const ShapeGuess& document, const Spec& spec, const Options& options) {
  const ShapeGuess* guess = &document;
  for (const std::string& key : each_path(options)) {
    while (guess->items()) guess = guess->items();
    const auto member = std::ranges::find(guess->members(), key, &ShapeGuess::Member::name);
    if (member == guess->members().end()) {
      throw Failure(codes::not_in_file, fmt::format("`each: {}` never occurs", quote_value(*options.text("each"))),
                    spec.file);
    }
    guess = member->guess.get();
  }
  if (!guess->items() || options.text("each") == "") return guess->type();
  ShapeGuess rows(ShapeGuess::Style::Json);
  rows.merge(*guess->items());
  rows.merge_all_but_items(*guess);
  return rows.type();
}

}  // namespace

Inferred infer_document(const Spec& spec, const OpenInput& open) {
  BlockCutter cutter(ReadSpec{spec}, decoded_input(spec, open()));
  Survey survey;
  Cursor::Step step = Cursor::Step::Starved;
  const auto find_cut = [&](std::string_view text, bool at_end) {
    terminate(text);
    step = survey.see(text, at_end);
    return BlockCutter::Cut{step == Cursor::Step::Starved ? survey.cursor().consumed() - text.begin() : text.size()};
  };
  for (TextBlock block; step != Cursor::Step::End;) {
    if (!cutter.fetch(block, find_cut)) {
      block = {.first_line = cutter.line()};
      block.bytes.reserve(1);
      find_cut(block.text(), true);
    }
    if (step == Cursor::Step::Failed) {
      // The rest of the block may end in the middle of a character.
      const auto offset = static_cast<size_t>(survey.cursor().problem_at() - block.text().begin());
      if (simd::valid_utf8_prefix(block.text()) <= offset) check_encoding(spec, block);
      refuse(survey.cursor().failure(), spec, block, offset);
    }
    check_encoding(spec, block);
  }
  Options options = spec.options;
  if (!options.has("each") && !survey.guess().items()) {
    Candidate best;
    find_longest_array(survey.guess(), "", best);
    options.set("each", best.path);
  }
  return {options, type_at_each(survey.guess(), spec, options)};
}

Inferred infer_lines(const Spec& spec, const OpenInput& open) {
  BlockCutter cutter(ReadSpec{spec}, decoded_input(spec, open()));
  Survey survey;
  for (TextBlock block; cutter.fetch(block, cut_at_line_end);) {
    check_encoding(spec, block);
    for (size_t begin = 0, end = 0; begin < block.text().size(); begin = end + 1) {
      const std::string_view line = simd::first_line(block.text().substr(begin));
      end = begin + line.size();
      if (line.find_first_not_of(" \t") == std::string_view::npos) continue;
      const char line_end = terminate(line);
      survey.cursor().restart();
      if (survey.see(line, true) == Cursor::Step::Failed) {
        Failure failure = survey.cursor().failure();
        failure.hint = "each line must be one whole value; for a document that spans lines, give --from json";
        refuse(failure, spec, block, begin);
      }
      terminate(line, line_end);
    }
  }
  const bool whole_lines = each_path(spec.options).empty();
  return {spec.options, whole_lines ? survey.guess().type() : type_at_each(survey.guess(), spec, spec.options)};
}

}  // namespace tenon::formats::json
