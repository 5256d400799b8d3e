#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

/// The protocol's messages on a stream: headers, an empty line, and a body of `Content-Length` bytes.
namespace tenon::lsp {

/// Nothing at the end of the stream. Throws a `Failure` if the headers give no usable length.
std::optional<std::string> read_message(std::istream& input);
void write_message(std::ostream& output, std::string_view body);

}  // namespace tenon::lsp
