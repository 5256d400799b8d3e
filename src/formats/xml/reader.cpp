#include "formats/xml/reader.h"

#include "formats/xml/document_cutter.h"
#include "formats/xml/row_decoder.h"
#include "formats/xml/schema_shape.h"
#include "formats/xml/tag_names.h"
#include "simd/scan.h"

namespace tenon::formats::xml {
namespace {

class XmlBlockReader final : public BlockReader {
 public:
  XmlBlockReader(const ReadSpec& spec, DocumentCutter& cutter)
      : file_(spec.file), cutter_(cutter), decoder_(spec), names_in_(spec.options.has("xsd") ? nullptr : tag_names) {}

  bool fetch() override { return cutter_.fetch(block_); }
  Decoded decode(Arena& arena) override {
    Decoded decoded = decoder_.decode(block_, arena);
    decoded.names_in = names_in_;
    return decoded;
  }

  Origins origins(Arena& arena) override {
    const std::vector<std::string_view>& records = decoder_.records();
    auto* lines = arena.allocate<int64_t>(records.size());
    int64_t line = block_.first_line;
    const char* counted = block_.text().data();
    for (size_t row = 0; row < records.size(); counted = records[row++].data())
      lines[row] = line += static_cast<int64_t>(simd::count_line_ends({counted, records[row].data()}));
    return {file_, lines, records.data()};
  }

 private:
  std::string file_;
  DocumentCutter& cutter_;
  DocumentBlock block_;
  RowDecoder decoder_;
  NamesIn names_in_;
};

class XmlReader final : public Reader {
 public:
  XmlReader(const ReadSpec& spec, std::unique_ptr<io::Input> input) : spec_(spec), cutter_(spec, std::move(input)) {}

  std::unique_ptr<BlockReader> make_block_reader() override { return std::make_unique<XmlBlockReader>(spec_, cutter_); }

 private:
  ReadSpec spec_;
  DocumentCutter cutter_;
};

}  // namespace

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input) {
  ReadSpec rooted = spec;
  if (spec.options.has("xsd") && row_path(spec.options).empty()) rooted.options.set("each", only_root_name(spec));
  return std::make_unique<XmlReader>(rooted, std::move(input));
}

}  // namespace tenon::formats::xml
