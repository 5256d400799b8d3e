#define XML_DTD  // Declares the limits on entities.
#include "formats/xml/expat_parser.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/block_cutter.h"
#include "simd/scan.h"

namespace tenon::formats::xml {
namespace {

constexpr float most_entity_growth = 10;
constexpr size_t free_entity_growth = size_t{8} << 20;

std::string_view hint_for(XML_Error error) {
  switch (error) {
    case XML_ERROR_UNDEFINED_ENTITY:
      return "XML has only &lt; &gt; &amp; &quot; and &apos; unless the file itself declares more: no DTD file is read";
    case XML_ERROR_INVALID_TOKEN:
      return "in text, XML writes & as &amp; and < as &lt;, and it cannot hold control characters";
    case XML_ERROR_JUNK_AFTER_DOC_ELEMENT:
      return "an XML file has one root element";
    default:
      return "";
  }
}

}  // namespace

ExpatParser::ExpatParser(Namespaces namespaces)
    : parser_(XML_ParserCreate_MM("UTF-8", nullptr, namespaces == Namespaces::Checked ? &separator : nullptr),
              XML_ParserFree) {
  if (!parser_) throw std::bad_alloc();
  XML_SetBillionLaughsAttackProtectionMaximumAmplification(get(), most_entity_growth);
  XML_SetBillionLaughsAttackProtectionActivationThreshold(get(), free_entity_growth);
}

bool ExpatParser::parse(std::string_view text, bool is_last) {
  constexpr size_t most = size_t{256} << 20;
  for (; text.size() > most; text.remove_prefix(most)) {
    if (XML_Parse(get(), text.data(), most, false) != XML_STATUS_OK) return false;
  }
  return XML_Parse(get(), text.data(), static_cast<int>(text.size()), is_last) == XML_STATUS_OK;
}

Failure ExpatParser::failure(const std::string& file, int64_t line, std::string_view from_error) const {
  if (error() == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
    return {codes::limit_exceeded, fmt::format("entities make the file over {} times as long", most_entity_growth),
            file, line};
  }
  constexpr size_t excerpt_size = 32;
  std::string_view excerpt = from_error.substr(0, excerpt_size);
  excerpt = excerpt.substr(0, std::min(excerpt.find_first_of("\r\n", 1), simd::valid_utf8_prefix(excerpt)));
  if (excerpt.empty() && !from_error.empty()) {
    TextBlock rest{.first_line = line};
    rest.bytes.append(from_error.substr(0, excerpt_size));
    return not_utf8(file, rest, 0);
  }
  const std::string_view cause = error() == XML_ERROR_INVALID_TOKEN ? "invalid token" : XML_ErrorString(error());
  Failure failure(codes::malformed_file, fmt::format("the XML is not well formed: {}", cause), file, line);
  if (!excerpt.empty()) failure.message += " at " + quote_value(excerpt);
  failure.hint = hint_for(error());
  return failure;
}

}  // namespace tenon::formats::xml
