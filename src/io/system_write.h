#pragma once

#include <string>
#include <string_view>

namespace tenon::io {

/// Throws the `Failure` for an `errno` met while writing `path`.
[[noreturn]] void fail_to_write(const std::string& path, int error);

/// Writes all the bytes or throws; `path` is for the message.
void write_fully(int file, std::string_view bytes, const std::string& path);

}  // namespace tenon::io
