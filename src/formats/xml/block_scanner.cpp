#include "formats/xml/block_scanner.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/xml/expat_parser.h"
#include "simd/scan.h"

namespace tenon::formats::xml {

std::string_view BlockScanner::terminated(Buffer& buffer) {
  *buffer.reserve(1) = '\0';
  return buffer.view();
}

std::string_view BlockScanner::valid_text(DocumentBlock& block) {
  const std::string_view text = terminated(block.bytes);
  return text.substr(0, simd::valid_utf8_prefix(text));
}

/// An earlier block holds the same text, and so its failure is the one that counts.
Failure BlockScanner::bad_context(const DocumentBlock& block) const {
  return {codes::malformed_file, "the XML before this line is not well formed", file_, block.first_line};
}

void BlockScanner::check_end(const DocumentBlock& block, Scanner::Stop stop, size_t valid_size) const {
  using enum Scanner::Stop;
  if (stop == End && valid_size == block.text().size() && (!block.last || scanner_.is_complete())) {
    if (block.failure) throw *block.failure;
    return;
  }
  const int64_t line = block.line_at(scanner_.place() - block.text().data());
  if (stop == TooDeep)
    throw Failure(codes::limit_exceeded, fmt::format("elements are nested more than {} deep", most_depth), file_, line);
  if (stop == TooManyNamespaces) {
    throw Failure(codes::limit_exceeded, fmt::format("{} namespace declarations are in force at once", most_namespaces),
                  file_, line);
  }
  if (const auto failure = ask_expat(block)) throw *failure;
  throw block.failure.value_or(Failure(codes::malformed_file, "the XML is not well formed", file_, line));
}

std::optional<Failure> BlockScanner::ask_expat(const DocumentBlock& block) const {
  ExpatParser parser(ExpatParser::Namespaces::Checked);
  // The comment keeps a declaration in the block from passing as the document's own.
  const std::string start = fmt::format("<!---->{}", block.context.view());
  if (!parser.parse(start, false)) return bad_context(block);
  if (parser.parse(block.text(), !block.failure || block.last)) return {};
  const size_t offset = std::clamp(parser.offset(), start.size(), start.size() + block.text().size()) - start.size();
  const std::string_view open = scanner_.open_name();
  if (parser.error() == XML_ERROR_NO_ELEMENTS && !open.empty()) {
    return Failure(codes::malformed_file, fmt::format("the XML is not well formed: the file ends before </{}>", open),
                   file_, block.line_at(offset));
  }
  Failure failure = parser.failure(file_, block.line_at(offset), block.text().substr(offset));
  if (parser.error() == XML_ERROR_TAG_MISMATCH) failure.hint = fmt::format("</{}> must come first", open);
  return failure;
}

}  // namespace tenon::formats::xml
