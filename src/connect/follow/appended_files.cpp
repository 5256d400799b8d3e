#include "connect/follow/appended_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <charconv>
#include <filesystem>

#include "base/fault.h"
#include "base/saved.h"
#include "connect/files/inputs.h"
#include "io/input_file.h"
#include "io/memory.h"
#include "io/packing.h"
#include "io/state_file.h"
#include "io/system_write.h"

namespace tenon::connect {
namespace {

namespace fs = std::filesystem;

bool is_appendable(const std::string& path) { return !is_stream(path) && !path.starts_with("/dev/std"); }

/// out.csv becomes out.csv.1, and the next time out.csv.2. That is one rename, which a crash cannot split.
void rotate(const fs::path& path, int64_t keep) {
  const std::string name = path.filename();
  const std::string start = std::string(io::without_packing_extension(name)) + '.';
  const std::string end = name.substr(start.size() - 1);
  std::map<int64_t, fs::path> earlier;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), error)) {
    const std::string other = entry.path().filename();
    int64_t number = 0;
    if (other.starts_with(start)) std::from_chars(other.data() + start.size(), other.data() + other.size(), number);
    if (number > 0 && other == fmt::format("{}{}{}", start, number, end)) earlier[number] = entry.path();
  }
  const int64_t number = earlier.empty() ? 1 : earlier.rbegin()->first + 1;
  earlier[number] = path.parent_path() / fmt::format("{}{}{}", start, number, end);
  if (!error) fs::rename(path, earlier[number], error);
  for (; !error && std::ssize(earlier) > keep; earlier.erase(earlier.begin()))
    fs::remove(earlier.begin()->second, error);
  if (error) io::fail_to_write(path, error.value());
}

}  // namespace

class AppendedFiles::File final : public io::OutputFile {
 public:
  File(AppendedFiles& files, const std::string& path, const Options& options)
      : files_(files),
        path_(fs::absolute(path).lexically_normal()),
        rotate_(options.number("rotate").value_or(INT64_MAX)),
        keep_(options.number("keep").value_or(INT64_MAX)) {
    open();
  }

  void write(std::string_view bytes) override {
    if (bytes.empty()) return;
    if (!file_.is_open()) open();
    io::write_fully(file_.number(), bytes, path_);
    length_.bytes += bytes.size();
    const std::lock_guard lock(files_.mutex_);
    files_.lengths_[path_] = length_;
    files_.unsynced_.insert(path_);
    if (length_.bytes >= rotate_) files_.full_[path_] = keep_;
  }

  void finish() override { file_ = io::Descriptor(); }

  void commit() override {}
  bool is_direct() const override { return true; }

 private:
  void open() {
    const fs::path folder = fs::path(path_).parent_path();
    std::error_code reported_by_open;
    fs::create_directories(folder, reported_by_open);
    file_ = io::Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    struct stat status {};
    if (!file_.is_open() || ::fstat(file_.number(), &status) != 0) io::fail_to_write(path_, errno);
    length_ = {status.st_ino, static_cast<uint64_t>(status.st_size)};
    files_.note_length(path_, length_);
  }

  AppendedFiles& files_;
  std::string path_;
  uint64_t rotate_;
  int64_t keep_;
  io::Descriptor file_;
  Length length_;
};

AppendedFiles::AppendedFiles(std::string journal_path, int64_t checkpoint, std::string_view lengths)
    : journal_path_(std::move(journal_path)),
      journal_(::open(journal_path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600)),
      checkpoint_(checkpoint) {
  if (!journal_.is_open()) io::fail_to_write(journal_path_, errno);
  std::map<std::string, Length> saved;
  for (SavedReader reader(lengths); !reader.at_end();) {
    const std::string path(reader.text());
    saved[path] = {reader.size(), reader.size()};
  }
  const std::string journal = io::read_all(*io::open_input(journal_path_), SIZE_MAX, journal_path_);
  try {
    for (SavedReader reader(journal); !reader.at_end();) {
      const int64_t written_after = reader.number();
      const std::string path(reader.text());
      const Length length{reader.size(), reader.size()};
      const bool is_news = !saved.contains(path) || saved[path].inode != length.inode;
      if (written_after == checkpoint || (written_after > checkpoint && is_news)) saved[path] = length;
    }
  } catch (const Failure&) {
    // The last entry was cut short, so its file had not grown yet.
  }
  for (const auto& [path, length] : saved) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || status.st_ino != length.inode) continue;
    unsynced_.insert(path);
    if (static_cast<uint64_t>(status.st_size) <= length.bytes) continue;
    if (::truncate(path.c_str(), static_cast<off_t>(length.bytes)) != 0) io::fail_to_write(path, errno);
  }
  sync();
}

void AppendedFiles::sync() {
  for (const std::string& path : std::exchange(unsynced_, {})) {
    if (fs::exists(path)) io::sync_to_disk(path);
  }
}

void AppendedFiles::note_length(const std::string& path, Length length) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(lengths_[path], length) == length) return;
  unsynced_.insert(fs::path(path).parent_path());
  SavedWriter entry;
  entry.number(checkpoint_);
  entry.text(path);
  entry.number(static_cast<int64_t>(length.inode));
  entry.number(static_cast<int64_t>(length.bytes));
  io::write_fully(journal_.number(), entry.bytes, journal_path_);
  if (::fdatasync(journal_.number()) != 0) io::fail_to_write(journal_path_, errno);
  journal_is_empty_ = false;
}

std::unique_ptr<io::OutputFile> AppendedFiles::create(const std::string& path, const Options& options) {
  if (!is_appendable(path)) return io::create_output(path);
  return io::packed_by_name(std::make_unique<File>(*this, path, options), path);
}

bool AppendedFiles::continues(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (!is_appendable(path)) return !streams_begun_.insert(path).second;
  std::error_code missing;
  return fs::file_size(path, missing) > 0 && !missing;
}

std::string AppendedFiles::lengths() const {
  SavedWriter saved;
  for (const auto& [path, length] : lengths_) {
    saved.text(path);
    saved.number(static_cast<int64_t>(length.inode));
    saved.number(static_cast<int64_t>(length.bytes));
  }
  return std::move(saved.bytes);
}

void AppendedFiles::advance(int64_t checkpoint, bool is_on_disk) {
  checkpoint_ = checkpoint;
  if (!is_on_disk) return;
  if (!std::exchange(journal_is_empty_, true) && ::ftruncate(journal_.number(), 0) != 0) {
    io::fail_to_write(journal_path_, errno);
  }
  for (const auto& [path, keep] : std::exchange(full_, {})) {
    rotate(path, keep);
    lengths_.erase(path);
  }
}

}  // namespace tenon::connect
