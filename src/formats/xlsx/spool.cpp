#include "formats/xlsx/spool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <cstdlib>
#include <system_error>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t piece_size = size_t{256} << 10;

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

[[noreturn]] void fail() {
  const std::string cause = std::generic_category().message(errno);
  Failure failure(codes::cannot_write,
                  fmt::format("cannot keep a large workbook in a temporary file in {}: {}", temporary_folder(), cause));
  failure.hint = "set TMPDIR to a folder with more space";
  throw failure;
}

}  // namespace

Spool::~Spool() {
  if (mapping_) ::munmap(mapping_, written_);
}

void Spool::write_held() {
  if (!file_.is_open()) {
    std::string path = temporary_folder() + "/tenon-XXXXXX";
    file_ = io::Descriptor(::mkostemp(path.data(), O_CLOEXEC));
    if (!file_.is_open()) fail();
    ::unlink(path.c_str());
  }
  for (std::string_view rest = held_.view(); !rest.empty();) {
    const ssize_t count = ::write(file_.number(), rest.data(), rest.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) rest.remove_prefix(static_cast<size_t>(count));
  }
  written_ += held_.size();
  held_.clear();
  if (std::exchange(most_in_memory_, piece_size) > piece_size) held_ = {};
}

std::string_view Spool::finish() {
  held_.reserve(0);
  if (!file_.is_open()) return held_.view();
  held_.append(std::string(padding, '\0'));
  write_held();
  held_ = {};
  void* mapping = ::mmap(nullptr, written_, PROT_READ, MAP_SHARED, file_.number(), 0);
  if (mapping == MAP_FAILED) fail();
  mapping_ = static_cast<char*>(mapping);
  return {mapping_, written_ - padding};
}

void Spool::release_pages() const {
  if (mapping_) ::madvise(mapping_, written_, MADV_DONTNEED);
}

}  // namespace tenon::formats::xlsx
