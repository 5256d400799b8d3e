#include "formats/xml/declaration.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/xml/expat_parser.h"
#include "io/encoding.h"
#include "io/memory.h"
#include "values/utf8.h"

namespace tenon::formats::xml {
namespace {

using namespace std::string_view_literals;

std::string read_first_tag(io::Input& input) {
  std::string start;
  char bytes[256];
  for (size_t count = 1; count > 0 && start.size() < sizeof(bytes) && !start.contains('>'); start.append(bytes, count))
    count = input.read(bytes, sizeof(bytes));
  return start;
}

std::string declared_encoding(std::string_view start) {
  if (start.starts_with("<\0?\0"sv)) return "UTF-16LE";
  if (start.starts_with("\0<\0?"sv)) return "UTF-16BE";
  if (!start.starts_with("<?xml")) return "";
  std::string encoding;
  ExpatParser parser(ExpatParser::Namespaces::Ignored);
  XML_SetUserData(parser.get(), &encoding);
  XML_SetXmlDeclHandler(parser.get(), [](void* found, const char*, const char* name, int) {
    if (name) *static_cast<std::string*>(found) = name;
  });
  parser.parse(start.substr(0, start.find('>') + 1), true);
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return equals_ignoring_ascii_case(std::string_view(encoding).substr(0, 6), "UTF-16") ? "" : encoding;
}

}  // namespace

std::unique_ptr<io::Input> decode_document(const Spec& spec, std::unique_ptr<io::Input> input) {
  if (const auto given = spec.options.text("encoding")) return io::decode_input(std::move(input), *given, spec.file);
  std::string start = read_first_tag(*input);
  std::string encoding = declared_encoding(start);
  if (!io::is_utf8(encoding) && !io::is_known_encoding(encoding)) {
    Failure failure(codes::wrong_encoding,
                    fmt::format("the file declares the unknown encoding {}", quote_value(encoding)), spec.file, 1);
    failure.hint = "name the file's encoding with `encoding:`";
    throw failure;
  }
  return io::decode_input(io::prepend(std::move(start), std::move(input)), std::move(encoding), spec.file);
}

}  // namespace tenon::formats::xml
