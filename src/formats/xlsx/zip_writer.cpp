#include "formats/xlsx/zip_writer.h"

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::formats::xlsx {
namespace {

// A part's data is gzip without its header. Its trailer, the checksum and the size, is what zip needs too.
constexpr size_t gzip_header_size = 10;
constexpr size_t gzip_trailer_size = 8;
constexpr uint64_t most_bytes = 0xFFFF0000;

std::string little_endian(uint64_t number, size_t size) {
  std::string bytes;
  for (size_t i = 0; i < size; ++i) bytes += static_cast<char>(number >> 8 * i);
  return bytes;
}

/// Version 2.0, sizes after the data, deflate, and 1980-01-01, so that the same rows give the same file.
const std::string entry_start("\x14\0\x08\0\x08\0\0\0\x21\0", 10);

}  // namespace

void ZipWriter::emit(std::string_view bytes) {
  output_.write(bytes);
  written_ += bytes.size();
}

void ZipWriter::start_part(std::string_view name) {
  end_part();
  name_ = name;
  part_start_ = written_;
  emit("PK\3\4" + entry_start + std::string(12, '\0') + little_endian(name.size(), 4) + name_);
  data_start_ = written_;
  part_size_ = 0;
  header_left_ = gzip_header_size;
  packer_ = io::gzip_packing.make_packer();
}

void ZipWriter::write(std::string_view bytes) {
  if ((part_size_ += bytes.size()) > most_bytes || written_ > most_bytes / 2)
    throw Failure(codes::limit_exceeded, "the sheet would take more than 4 GB, which a workbook cannot hold", file_);
  pack(bytes, false);
}

void ZipWriter::pack(std::string_view bytes, bool last) {
  char piece[64 << 10];
  for (bool ended = false; last ? !ended : !bytes.empty();) {
    const io::Codec::Step step = packer_->step(bytes, piece, sizeof piece, last);
    if (!step.error.empty()) throw Failure(codes::cannot_write, std::string(step.error), file_);
    ended = step.member_ended;
    const size_t dropped = std::min(header_left_, step.written);
    header_left_ -= dropped;
    packed_.append(piece + dropped, step.written - dropped);
  }
  if (packed_.size() <= gzip_trailer_size) return;
  emit(std::string_view(packed_).substr(0, packed_.size() - gzip_trailer_size));
  packed_.erase(0, packed_.size() - gzip_trailer_size);
}

void ZipWriter::end_part() {
  if (!packer_) return;
  pack({}, true);
  packer_.reset();
  const std::string sums = packed_.substr(0, 4) + little_endian(written_ - data_start_, 4) + packed_.substr(4);
  packed_.clear();
  emit("PK\7\10" + sums);
  index_ += "PK\1\2" + little_endian(20, 2) + entry_start + sums + little_endian(name_.size(), 2) +
            std::string(12, '\0') + little_endian(part_start_, 4) + name_;
  ++part_count_;
}

void ZipWriter::finish() {
  end_part();
  emit(index_ + "PK\5\6" + little_endian(0, 4) + little_endian(part_count_, 2) + little_endian(part_count_, 2) +
       little_endian(index_.size(), 4) + little_endian(written_, 4) + little_endian(0, 2));
}

}  // namespace tenon::formats::xlsx
