#include "formats/json/block_decoder.h"

#include <algorithm>

#include "base/codes.h"
#include "formats/json/key_names.h"
#include "formats/record_origins.h"
#include "simd/scan.h"

namespace tenon::formats::json {

BlockDecoder::BlockDecoder(const ReadSpec& spec, bool one_line)
    : file_(spec.file),
      names_in_(spec.options.has("schema") ? nullptr : key_names),
      builder_(spec, {.dialect = {.strict_numbers = true, .blank_is_null = false}, .json_is_checked = true}),
      decoder_(spec.options, one_line),
      row_(decoder_.prepare(builder_.root())) {}

Decoded BlockDecoder::decode(Arena& arena) {
  builder_.clear();
  records_.clear();
  decoder_.use(*(arena_ = &arena));
  const std::string_view valid = block_.text().substr(0, simd::valid_utf8_prefix(block_.text()));
  Decoded rest;
  if (valid.size() < block_.text().size())
    rest.failure = std::make_exception_ptr(not_utf8(file_, block_, valid.size()));
  terminate(valid);
  add_rows(valid, rest);
  Decoded decoded = builder_.finish(arena);
  decoded.skipped = rest.skipped;
  decoded.failure = rest.failure;
  decoded.names_in = names_in_;
  return decoded;
}

const char* BlockDecoder::add_row(const char* at, int depth) {
  const Slot slot = builder_.add_row();
  const char* end = decoder_.read(row_, at, slot, depth);
  if (!end) {
    builder_.drop_row();
    return nullptr;
  }
  records_.emplace_back(at, end);
  for (const auto& [field, above] : aboves_) {
    if (above.misfit) builder_.reject_row(*above.misfit);
  }
  if (decoder_.misfit()) [[unlikely]]
    builder_.reject_row(*decoder_.misfit());
  const auto is_required = [](const Cells& field) { return field.type().required(); };
  if (*at == 'n' && row_.form == Place::Form::Record && std::ranges::any_of(row_.cells->fields(), is_required)) {
    builder_.reject_row(codes::missing_value, "the row is null, but has required fields");
  }
  return end;
}

void BlockDecoder::drop_row() {
  builder_.drop_row();
  records_.pop_back();
}

void BlockDecoder::add_bad_row(std::string_view record, std::string message) {
  builder_.add_row();
  builder_.reject_row(codes::malformed_record, std::move(message));
  records_.push_back(record);
}

bool BlockDecoder::add_pieces(const std::vector<Piece>& pieces, const char* end) {
  for (const Piece& piece : pieces) {
    if (piece.field) {
      set_above(piece);
      continue;
    }
    if (piece.rows.begin() > end) break;
    for (const char* at = piece.rows.begin();; at = scanner().skip_space(at + 1)) {
      if (!(at = add_row(at, piece.depth))) return false;
      if ((at = scanner().skip_space(at)) >= piece.rows.end()) break;
      if (*at != ',') return scanner().fail(at, "`,` or `]`") != nullptr;
    }
  }
  return true;
}

void BlockDecoder::set_above(const Piece& piece) {
  Cells& cells = builder_.root().fields()[*piece.field];
  Above& above = aboves_[*piece.field];
  if (!above.place) above.place = &decoder_.prepare(cells);
  const Slot slot = builder_.add_above(cells);
  above.misfit.reset();
  if (!piece.above) return;
  decoder_.read(*above.place, arena_->copy(*piece.above).data(), slot, 0);
  above.misfit = decoder_.misfit();
}

bool BlockDecoder::row_has_no_field() {
  if (row_.form != Place::Form::Record || records_.empty()) return false;
  return std::ranges::none_of(row_.cells->fields(),
                              [&](const Cells& field) { return field.is_given(builder_.row_count() - 1); });
}

Failure BlockDecoder::located(Failure failure, const char* at) const {
  failure.file = file_;
  if (at) failure.line = block_.line_at(static_cast<size_t>(at - block_.text().begin()));
  return failure;
}

Origins BlockDecoder::origins(Arena& arena) { return locate_records(file_, block_, records_, arena); }

}  // namespace tenon::formats::json
