#pragma once

#include <expat.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/fault.h"

namespace tenon::formats::xml {

/// expat, reading UTF-8 whatever a declaration says. It opens no file and no connection.
class ExpatParser {
 public:
  enum class Namespaces : bool { Ignored, Checked };
  /// Between a name's namespace and its local part. No document can hold it.
  static constexpr char separator = '\x01';

  explicit ExpatParser(Namespaces namespaces);

  XML_Parser get() const { return parser_.get(); }
  /// False after an error, or once a handler has stopped it.
  bool parse(std::string_view text, bool is_last);
  XML_Error error() const { return XML_GetErrorCode(get()); }
  int64_t line() const { return static_cast<int64_t>(XML_GetCurrentLineNumber(get())); }
  size_t offset() const { return static_cast<size_t>(XML_GetCurrentByteIndex(get())); }

  /// The error, given the text from its place on, if that is at hand.
  Failure failure(const std::string& file, int64_t line, std::string_view from_error) const;

 private:
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
};

}  // namespace tenon::formats::xml
