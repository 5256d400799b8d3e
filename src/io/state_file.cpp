#include "io/state_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <isa-l/crc.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <filesystem>

#include "base/codes.h"
#include "base/fault.h"
#include "io/input_file.h"
#include "io/memory.h"
#include "io/system_write.h"

namespace tenon::io {
namespace {

constexpr std::string_view title = "tenon state ";

/// The first line of the file.
std::string heading(int version, std::string_view bytes) {
  return fmt::format("{}{} {:08x}\n", title, version,
                     crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
}

Descriptor open_private(const std::string& path, int flags) {
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | flags, 0600));
  if (!file.is_open()) fail_to_write(path, errno);
  return file;
}

Descriptor write_anew(const std::string& path, std::string_view heading, std::string_view bytes) {
  // File systems flush a file that is truncated and rewritten, but not a new one.
  ::unlink(path.c_str());
  Descriptor file = open_private(path, O_EXCL);
  write_fully(file.number(), heading, path);
  write_fully(file.number(), bytes, path);
  return file;
}

std::string folder_of(const std::string& path) { return std::filesystem::absolute(path).parent_path(); }

}  // namespace

StateFile::StateFile(std::string path, int version) : path_(std::move(path)), version_(version) {
  std::error_code error;
  if (std::filesystem::create_directories(folder_of(path_), error)) ::chmod(folder_of(path_).c_str(), 0700);
  if (error) fail_to_write(path_, error.value());
  lock_ = open_private(path_ + ".lock", 0);
  if (::flock(lock_.number(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno != EWOULDBLOCK) fail_to_write(path_, errno);
  Failure failure(codes::state_in_use, fmt::format("another run holds the lock on the state in {}", path_));
  failure.hint = "wait for it to end, or give this run its own --state";
  throw failure;
}

std::optional<std::string> StateFile::load() const {
  if (!std::filesystem::exists(path_)) return std::nullopt;
  std::string bytes = read_all(*open_input(path_), SIZE_MAX, path_);
  const std::string first_line = bytes.substr(0, bytes.find('\n') + 1);
  bytes.erase(0, first_line.size());
  if (first_line == heading(version_, bytes)) return bytes;
  const bool is_later = first_line.starts_with(title) && std::atoi(first_line.c_str() + title.size()) > version_;
  Failure failure(codes::unusable_state, fmt::format("the state in {} {}", path_,
                                                     is_later ? "is from a later version of Tenon" : "is damaged"));
  failure.hint = is_later ? "run that version" : "restore it, or delete it to start from the beginning";
  throw failure;
}

void StateFile::save(std::string_view bytes) const { replace_privately(path_, heading(version_, bytes), bytes); }

void StateFile::jot(std::string_view bytes) const { write_anew(path_, heading(version_, bytes), bytes); }

void replace_privately(const std::string& path, std::string_view heading, std::string_view bytes) {
  const std::string fresh = path + ".new";
  const Descriptor file = write_anew(fresh, heading, bytes);
  if (::fdatasync(file.number()) != 0 || ::rename(fresh.c_str(), path.c_str()) != 0) fail_to_write(path, errno);
  sync_to_disk(folder_of(path));
}

void sync_to_disk(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() || ::fsync(file.number()) != 0) fail_to_write(path, errno);
}

}  // namespace tenon::io
