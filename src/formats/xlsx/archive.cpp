#include "formats/xlsx/archive.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/block_cutter.h"
#include "io/memory.h"
#include "io/packing.h"
#include "simd/scan.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t most_in_memory = size_t{4} << 20;
constexpr size_t most_small_part = size_t{64} << 20;
/// Past `most_small_part`, a part may unpack to this many times its size. Real sheets reach about 30.
constexpr uint64_t most_expansion = 200;

/// Fails as soon as a part is longer than its entry says, since the limits were checked against that.
class BoundedInput final : public io::Input {
 public:
  BoundedInput(std::unique_ptr<io::Input> input, uint64_t size, const std::string& file)
      : input_(std::move(input)), left_(size), file_(file) {}

  size_t read(char* into, size_t capacity) override {
    const size_t count = input_->read(into, capacity);
    if (count > left_) throw damaged(file_, "a part is longer than the archive's index says");
    left_ -= count;
    return count;
  }

 private:
  std::unique_ptr<io::Input> input_;
  uint64_t left_;
  const std::string& file_;
};

Failure not_a_workbook(std::string_view bytes, const std::string& file) {
  if (bytes.starts_with("PK")) return damaged(file, "its zip archive is cut off or has no index");
  const bool is_old = bytes.starts_with("\xD0\xCF\x11\xE0");
  Failure failure(codes::malformed_file,
                  bytes.empty() ? "the file is empty"
                  : is_old      ? "the file is an old .xls workbook, or is protected by a password"
                                : fmt::format("the file is not an .xlsx workbook: it starts with {}",
                                              quote_value(bytes.substr(0, simd::valid_utf8_prefix(bytes.substr(0, 30))))),
                  file);
  if (is_old) failure.hint = "save it as .xlsx, with no password";
  return failure;
}

}  // namespace

Failure damaged(const std::string& file, std::string_view how) {
  return {codes::malformed_file, fmt::format("the workbook is damaged: {}", how), file};
}

/// What libzip gives of a part, and then `trailer`.
class Archive::PackedPart final : public io::Input {
 public:
  PackedPart(const Archive& archive, zip_uint64_t index, zip_flags_t flags, std::string trailer)
      : archive_(archive),
        part_(zip_fopen_index(archive.zip_.get(), index, flags), zip_fclose),
        trailer_(std::move(trailer)) {
    if (!part_) throw damaged(archive.file_, zip_strerror(archive.zip_.get()));
  }

  size_t read(char* into, size_t capacity) override {
    const zip_int64_t count = zip_fread(part_.get(), into, capacity);
    if (count < 0) throw damaged(archive_.file_, zip_file_strerror(part_.get()));
    archive_.bytes_.release_pages();
    if (count > 0) return static_cast<size_t>(count);
    const size_t copied = trailer_.copy(into, capacity);
    trailer_.erase(0, copied);
    return copied;
  }

 private:
  const Archive& archive_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> part_;
  std::string trailer_;
};

Archive::Archive(io::Input& input, std::string file)
    : file_(std::move(file)), bytes_(most_in_memory), zip_(nullptr, zip_discard) {
  char piece[64 << 10];
  while (const size_t count = input.read(piece, sizeof piece)) bytes_.append({piece, count});
  const std::string_view bytes = bytes_.finish();
  zip_source_t* source = bytes.empty() ? nullptr : zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (zip_) return;
  zip_source_free(source);
  throw not_a_workbook(bytes, file_);
}

int64_t Archive::locate(std::string part) const {
  const int64_t index = zip_name_locate(zip_.get(), part.c_str(), ZIP_FL_NOCASE);
  if (index >= 0) return index;
  std::ranges::replace(part, '/', '\\');  // As some Windows programs write it.
  return zip_name_locate(zip_.get(), part.c_str(), ZIP_FL_NOCASE);
}

bool Archive::has(const std::string& part) const { return locate(part) >= 0; }

std::unique_ptr<io::Input> Archive::open(const std::string& part) const {
  const int64_t index = locate(part);
  zip_stat_t entry;
  if (index < 0 || zip_stat_index(zip_.get(), static_cast<zip_uint64_t>(index), 0, &entry) != 0)
    throw damaged(file_, fmt::format("it lacks the part {}", quote_value(part)));
  if (entry.size > most_small_part && entry.size / most_expansion > std::min<uint64_t>(entry.comp_size, bytes_.size()))
    throw Failure(codes::limit_exceeded,
                  fmt::format("the part {} would unpack to {} bytes, more than {} times its size", quote_value(part),
                              entry.size, most_expansion),
                  file_);
  std::unique_ptr<io::Input> input;
  if (entry.comp_method == ZIP_CM_DEFLATE) {
    // Framed as gzip, it goes through an unpacker that is three times as fast as libzip's, and checks the same sum.
    static const io::Packing packing{.name = "workbook's", .make_unpacker = io::gzip_packing.make_unpacker};
    const uint32_t trailer[] = {entry.crc, static_cast<uint32_t>(entry.size)};
    input = std::make_unique<PackedPart>(*this, entry.index, ZIP_FL_COMPRESSED,
                                         std::string(reinterpret_cast<const char*>(trailer), sizeof trailer));
    input = io::unpack(io::prepend({"\x1F\x8B\x08\0\0\0\0\0\0\0", 10}, std::move(input)), packing, file_);
  } else {
    input = std::make_unique<PackedPart>(*this, entry.index, 0, "");
  }
  return decoded_input({.file = file_}, std::make_unique<BoundedInput>(std::move(input), entry.size, file_));
}

std::string Archive::read(const std::string& part) const {
  std::string text = io::read_all(*open(part), most_small_part, file_);
  if (simd::valid_utf8_prefix(text) < text.size())
    throw damaged(file_, fmt::format("{} is not UTF-8", quote_value(part)));
  return text;
}

}  // namespace tenon::formats::xlsx
