#pragma once

#include <vector>

#include "formats/block_cutter.h"
#include "formats/json/decoder.h"
#include "formats/json/row_finder.h"
#include "formats/shape_builder.h"

namespace tenon::formats::json {

/// What a worker does with a block of either `json` or `jsonl`: it collects rows and knows where each came from.
class BlockDecoder : public BlockReader {
 public:
  Decoded decode(Arena& arena) final;
  Origins origins(Arena& arena) final;

 protected:
  BlockDecoder(const ReadSpec& spec, bool one_line);

  /// Adds the rows in `text`, which is the part of the block that is valid UTF-8 and has a NUL byte after it.
  virtual void add_rows(std::string_view text, Decoded& decoded) = 0;

  /// Gives the byte after the row, or null, and then adds nothing, if it is not JSON.
  const char* add_row(const char* at, int depth);
  void drop_row();
  void add_bad_row(std::string_view record, std::string message);
  /// False if one is not JSON. Those that start after `end` are left out.
  bool add_pieces(const std::vector<Piece>& pieces, const char* end);
  /// Whether the latest row is a record with none of its declared fields.
  bool row_has_no_field();
  JsonScanner& scanner() { return decoder_.scanner(); }
  /// With the file, and the line of `at`.
  Failure located(Failure failure, const char* at) const;

  TextBlock block_;

 private:
  struct Above {
    Place* place = nullptr;
    std::optional<Fault> misfit;
  };

  void set_above(const Piece& piece);

  std::string file_;
  NamesIn names_in_;
  ShapeBuilder builder_;
  Decoder decoder_;
  Place& row_;
  Arena* arena_ = nullptr;
  std::map<size_t, Above> aboves_;
  std::vector<std::string_view> records_;
};

std::unique_ptr<Reader> open_document_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input);
std::unique_ptr<Reader> open_line_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input);

}  // namespace tenon::formats::json
