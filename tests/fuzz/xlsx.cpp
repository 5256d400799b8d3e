#include "formats/xlsx/zip_writer.h"
#include "io/memory.h"
#include "support/reading.h"

using namespace std::string_literals;

/// Checksums would stop nearly every change to a zip archive. So an input is the parts' XML, with form feeds between.
void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Options> choices = {{}, options({{"header", false}}), options({{"range", "B2:F9"s}})};
  static const std::vector<Type> rows = {flat_row(), {}};
  const Options& chosen = pick(input, choices);
  const Type& row = pick(input, rows);
  io::MemoryOutput archive;
  formats::xlsx::ZipWriter zip(archive, "input");
  for (const char* part : {"sheet", "strings", "styles", "book", "_rels/book.rels", "_rels/.rels"}) {
    zip.start_part(part);
    zip.write(take_until(input, '\f'));
  }
  zip.finish();
  // What is left says which bytes of the archive to spoil, counting from its end.
  std::string bytes = archive.bytes();
  for (; input.size() >= 2; input.remove_prefix(2))
    bytes[bytes.size() - 1 - static_cast<uint8_t>(input[0]) * size_t{3} % bytes.size()] ^= input[1];
  read_file("xlsx", chosen, row, bytes);
}
