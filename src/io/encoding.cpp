#include "io/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::io {
namespace {

/// "UTF16" for "utf-16".
std::string squeezed(std::string_view name) {
  std::string letters;
  for (const char byte : name)
    if (byte != '-' && byte != '_') letters += static_cast<char>(std::toupper(static_cast<unsigned char>(byte)));
  return letters;
}

std::string iconv_name(std::string_view encoding) {
  const std::string name = squeezed(encoding);
  if (is_utf8(encoding)) return "UTF-8";
  if (name == "UTF16" || name == "UNICODE") return "UTF-16LE";
  if (name == "UTF32") return "UTF-32LE";
  return std::string(encoding);
}

/// Null if the encoding is not known. A suffix such as "//IGNORE" would lose characters in silence.
iconv_t open_converter(std::string_view encoding, Transcoder::Way way) {
  if (encoding.contains('/')) return nullptr;
  const std::string name = iconv_name(encoding);
  iconv_t converter =
      way == Transcoder::Way::Decode ? ::iconv_open("UTF-8", name.c_str()) : ::iconv_open(name.c_str(), "UTF-8");
  return converter == reinterpret_cast<iconv_t>(-1) ? nullptr : converter;
}

}  // namespace

bool is_utf8(std::string_view name) { return name.empty() || squeezed(name) == "UTF8"; }

bool is_known_encoding(std::string_view name) {
  if (is_utf8(name)) return true;
  iconv_t converter = open_converter(name, Transcoder::Way::Decode);
  if (converter) ::iconv_close(converter);
  return converter != nullptr;
}

bool needs_byte_order_mark(std::string_view encoding) {
  const std::string name = squeezed(encoding);
  return name == "UTF16" || name == "UNICODE" || name == "UTF32";
}

std::string describe_unwritable(std::string_view text, std::string_view encoding) {
  const auto lead = static_cast<uint8_t>(text.front());
  const std::string_view character = text.substr(0, std::max(std::countl_one(lead), 1));
  uint32_t code = lead < 0x80 ? lead : lead & (0x7F >> character.size());
  for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3F);
  return fmt::format("{} (U+{:04X}) cannot be written in {}", quote_value(character), code, encoding);
}

Transcoder::Transcoder(std::string_view encoding, Way way) : converter_(open_converter(encoding, way)) {
  if (converter_) return;
  Failure failure(codes::wrong_encoding, fmt::format("{} is not a known encoding", quote_value(encoding)));
  failure.hint = "`iconv --list` names them all";
  throw failure;
}

Transcoder::~Transcoder() { ::iconv_close(converter_); }

size_t Transcoder::convert(std::string_view text, Buffer& out) {
  std::string_view rest = text;
  convert_part(rest, out);
  end_parts(out);
  return text.size() - rest.size();
}

bool Transcoder::convert_part(std::string_view& text, Buffer& out) {
  while (!text.empty()) {
    char* from = const_cast<char*>(text.data());
    size_t left = text.size();
    size_t room = 2 * left + 16;
    char* into = out.reserve(room);
    const int error = ::iconv(converter_, &from, &left, &into, &room) == static_cast<size_t>(-1) ? errno : 0;
    out.keep(into);
    text = {from, left};
    if (error != E2BIG) return error != EILSEQ;
  }
  return true;
}

void Transcoder::end_parts(Buffer& out) {
  size_t room = 16;
  char* into = out.reserve(room);
  ::iconv(converter_, nullptr, nullptr, &into, &room);
  out.keep(into);
}

}  // namespace tenon::io
