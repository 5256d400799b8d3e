#pragma once

#include <memory>
#include <string>

#include "io/stream.h"

namespace tenon::io {

/// A file that appears whole or not at all. Destroying it before `commit` leaves nothing behind, not even a folder.
/// Any number may be open at once. `write` may follow `finish`, which frees a packer's memory, and starts a new member.
class OutputFile : public Output {
 public:
  /// After `finish`: puts the file in place of any earlier one, whose mode it takes, and creates its folders.
  virtual void commit() = 0;
  /// True for standard output, a device or a pipe, where what was written cannot be taken back.
  virtual bool is_direct() const = 0;
};

/// "-" is standard output. A name that ends in `.gz` or `.zst` is packed. A symbolic link is followed.
std::unique_ptr<OutputFile> create_output(const std::string& path);
/// The file, packed if the path ends in `.gz` or `.zst`.
std::unique_ptr<OutputFile> packed_by_name(std::unique_ptr<OutputFile> file, const std::string& path);

}  // namespace tenon::io
