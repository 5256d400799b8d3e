#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/packing.h"
#include "io/stream.h"

namespace tenon::formats::xlsx {

/// Writes a zip archive front to back, which libzip cannot: it needs a file to seek in, and pulls its data.
class ZipWriter {
 public:
  ZipWriter(io::Output& output, std::string file) : output_(output), file_(std::move(file)) {}

  /// Ends the part before it.
  void start_part(std::string_view name);
  void write(std::string_view bytes);
  void finish();

 private:
  void pack(std::string_view bytes, bool last);
  void end_part();
  void emit(std::string_view bytes);

  io::Output& output_;
  std::string file_;
  std::unique_ptr<io::Codec> packer_;
  std::string packed_;
  size_t header_left_ = 0;
  std::string name_;
  uint64_t written_ = 0;
  uint64_t part_start_ = 0;
  uint64_t data_start_ = 0;
  uint64_t part_size_ = 0;
  std::string index_;
  uint16_t part_count_ = 0;
};

}  // namespace tenon::formats::xlsx
