#include "formats/xml/prolog.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/xml/declaration.h"
#include "formats/xml/entity_expander.h"
#include "formats/xml/expat_parser.h"
#include "io/memory.h"
#include "simd/scan.h"

namespace tenon::formats::xml {
namespace {

/// Reads up to the end of the root's start tag.
struct Prolog {
  Prolog(const Spec& spec, io::Input& input) {
    XML_SetUserData(parser.get(), this);
    XML_SetXmlDeclHandler(parser.get(), [](void* data, const char*, const char*, int) {
      auto& self = *static_cast<Prolog*>(data);
      self.declaration_size = self.text.find("?>") + 2;
    });
    XML_SetStartDoctypeDeclHandler(parser.get(), [](void* data, const char*, const char*, const char*, int has_subset) {
      auto& self = *static_cast<Prolog*>(data);
      if ((self.has_declarations = has_subset)) XML_StopParser(self.parser.get(), false);
    });
    XML_SetStartElementHandler(parser.get(), [](void* data, const char*, const char**) {
      auto& self = *static_cast<Prolog*>(data);
      self.root = self.parser.offset();
      XML_StopParser(self.parser.get(), false);
    });
    for (size_t size = 0; read_more(spec, input); size = text.size()) {
      if (!parser.parse(std::string_view(text).substr(size), false)) return;
    }
    parser.parse("", true);
  }

  bool read_more(const Spec& spec, io::Input& input) {
    constexpr size_t least = 4096;
    const size_t size = text.size();
    if (size > std::max(max_record_size(spec), least))
      throw Failure(codes::limit_exceeded, "the text before the root element is longer than `max_record:`", spec.file,
                    1);
    text.resize(size + std::max(size, least));
    size_t filled = size;
    try {
      for (size_t count = 1; count > 0 && filled < text.size() && (filled == size || input.ready(0)); filled += count)
        count = input.read(text.data() + filled, text.size() - filled);
    } catch (Failure& failure) {
      if (failure.code == codes::wrong_encoding)
        failure.line = 1 + static_cast<int64_t>(simd::count_line_ends({text.data(), filled}));
      throw;
    }
    text.resize(filled);
    return filled > size;
  }

  ExpatParser parser{ExpatParser::Namespaces::Checked};
  std::string text;
  size_t declaration_size = 0;
  size_t root = 0;
  bool has_declarations = false;
};

}  // namespace

BlockCutter cutter_after_prolog(const ReadSpec& spec, std::unique_ptr<io::Input> input) {
  input = decode_document(spec, std::move(input));
  Prolog prolog(spec, *input);
  const std::string_view text = prolog.text;
  if (prolog.parser.error() != XML_ERROR_ABORTED)
    throw prolog.parser.failure(spec.file, prolog.parser.line(),
                                text.substr(std::min(prolog.parser.offset(), text.size())));
  const size_t skipped = prolog.has_declarations ? prolog.declaration_size : prolog.root;
  // Blank lines in its place keep the line numbers.
  std::string start(simd::count_line_ends(text.substr(0, skipped)), '\n');
  input = io::prepend(start.append(text.substr(skipped)), std::move(input));
  return {spec, prolog.has_declarations ? expand_entities(spec, std::move(input)) : std::move(input)};
}

}  // namespace tenon::formats::xml
