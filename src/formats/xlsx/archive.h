#pragma once

#include <memory>
#include <string>

#include "base/fault.h"
#include "formats/xlsx/spool.h"
#include "io/stream.h"

struct zip;

namespace tenon::formats::xlsx {

/// The error for a workbook that breaks the rules of its format.
Failure damaged(const std::string& file, std::string_view how);

/// The zip archive that a workbook is. One thread uses it and its parts at a time.
class Archive {
 public:
  /// A zip archive has its index at the end, so this reads all of the input.
  Archive(io::Input& input, std::string file);

  const std::string& file() const { return file_; }
  /// Names are compared in any case.
  bool has(const std::string& part) const;
  /// The part, unpacked. It must not outlive the archive.
  std::unique_ptr<io::Input> open(const std::string& part) const;
  /// All of a small part, as UTF-8.
  std::string read(const std::string& part) const;

 private:
  class PackedPart;

  int64_t locate(std::string part) const;

  std::string file_;
  Spool bytes_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace tenon::formats::xlsx
