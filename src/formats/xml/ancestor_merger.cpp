#include "formats/xml/ancestor_merger.h"

#include "base/codes.h"
#include "formats/xml/element_printer.h"
#include "io/encoding.h"

namespace tenon::formats::xml {

AncestorMerger::AncestorMerger(const Spec& spec, size_t ancestors, io::Output& output)
    : file_(spec.file), output_(output), starts_(ancestors), ends_(ancestors) {
  Buffer mark;
  io::Transcoder(spec.options.text("encoding").value_or("UTF-8"), io::Transcoder::Way::Encode)
      .convert({&piece_mark, 1}, mark);
  mark_ = mark.view();
}

size_t AncestorMerger::find_mark(std::string_view bytes) const {
  size_t at = bytes.find(mark_);
  while (at != std::string_view::npos && at % mark_.size() != 0) at = bytes.find(mark_, at + 1);
  return std::min(at, bytes.size());
}

void AncestorMerger::write(std::string_view bytes) {
  merged_.clear();
  size_t size = find_mark(bytes);
  merged_.append(bytes.substr(0, size));
  std::vector<std::string_view> pieces;
  while (size < bytes.size()) {
    bytes.remove_prefix(size + mark_.size());
    pieces.push_back(bytes.substr(0, size = find_mark(bytes)));
    if (pieces.size() <= 2 * starts_.size()) continue;
    add_row(pieces);
    pieces.clear();
  }
  output_.write(merged_.view());
}

void AncestorMerger::add_row(const std::vector<std::string_view>& pieces) {
  size_t shared = 0;
  if (std::exchange(has_rows_, true)) {
    while (shared < starts_.size() && starts_[shared] == pieces[shared] && ends_[shared] == pieces.rbegin()[shared])
      ++shared;
    if (shared == 0) {
      Failure failure(codes::unwritable_value, "two rows have different values for the root element", file_);
      failure.hint = "a document has one root: write a file for each value with `split:`";
      throw failure;
    }
    close_down_to(shared);
  }
  for (size_t level = shared; level < starts_.size(); ++level) {
    merged_.append(starts_[level] = pieces[level]);
    ends_[level] = pieces.rbegin()[level];
  }
  merged_.append(pieces[starts_.size()]);
}

void AncestorMerger::close_down_to(size_t level) {
  for (size_t open = ends_.size(); open > level; --open) merged_.append(ends_[open - 1]);
}

void AncestorMerger::finish() {
  merged_.clear();
  close_down_to(0);
  if (!merged_.empty()) output_.write(merged_.view());
}

}  // namespace tenon::formats::xml
