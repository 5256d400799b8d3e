#include "io/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <charconv>
#include <optional>

#include "base/codes.h"
#include "base/fault.h"
#include "io/packing.h"
#include "io/staged_file.h"
#include "io/system_write.h"

namespace tenon::io {
namespace {

class DirectFile final : public OutputFile {
 public:
  DirectFile(int file, const std::string& path) : file_(file) {
    if (file < 0) fail_to_write(path, errno);
    path_ = path;
  }

  void write(std::string_view bytes) override { write_fully(file_.number(), bytes, path_); }
  void finish() override {}
  void commit() override {}
  bool is_direct() const override { return true; }

 private:
  Descriptor file_;
  std::string path_;
};

class PackedFile final : public OutputFile {
 public:
  PackedFile(std::unique_ptr<OutputFile> file, const Packing& packing, std::string path)
      : file_(std::move(file)), packing_(packing), path_(std::move(path)) {}

  void write(std::string_view bytes) override {
    while (!bytes.empty()) step(bytes, false);
  }

  void finish() override {
    std::string_view nothing = "";
    while (codec_ || !has_member_) step(nothing, true);
    file_->finish();
  }

  void commit() override { file_->commit(); }
  bool is_direct() const override { return file_->is_direct(); }

 private:
  void step(std::string_view& bytes, bool last) {
    if (!codec_) codec_ = packing_.make_packer();
    has_member_ = true;
    char piece[64 << 10];
    const Codec::Step step = codec_->step(bytes, piece, sizeof piece, last);
    if (!step.error.empty()) throw Failure(codes::cannot_write, fmt::format("cannot pack {}: {}", path_, step.error));
    if (step.written > 0) file_->write({piece, step.written});
    if (step.member_ended) codec_.reset();
  }

  std::unique_ptr<OutputFile> file_;
  const Packing& packing_;
  std::string path_;
  std::unique_ptr<Codec> codec_;
  bool has_member_ = false;
};

/// Such a name may lead to a regular file that the shell opened, perhaps to append, which must not be replaced.
std::optional<int> inherited_descriptor(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    int number = 0;
    if (path.starts_with(folder) && std::from_chars(path.begin() + folder.size(), path.end(), number).ptr == path.end())
      return number;
  }
  return std::nullopt;
}

std::unique_ptr<OutputFile> create_unpacked(const std::string& path) {
  if (const auto number = inherited_descriptor(path))
    return std::make_unique<DirectFile>(::fcntl(*number, F_DUPFD_CLOEXEC, 0), path);
  struct stat status {};
  if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    return std::make_unique<DirectFile>(::open(path.c_str(), O_WRONLY | O_CLOEXEC), path);
  return std::make_unique<StagedFile>(path);
}

}  // namespace

std::unique_ptr<OutputFile> create_output(const std::string& path) {
  return packed_by_name(create_unpacked(path), path);
}

std::unique_ptr<OutputFile> packed_by_name(std::unique_ptr<OutputFile> file, const std::string& path) {
  if (const Packing* packing = packing_of(path)) return std::make_unique<PackedFile>(std::move(file), *packing, path);
  return file;
}

}  // namespace tenon::io
