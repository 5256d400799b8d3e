#pragma once

#include <map>
#include <mutex>
#include <set>

#include "connect/files/output_files.h"
#include "io/descriptor.h"

namespace tenon::connect {

/// The files that following flows append to. Each one's length is on disk before it grows, in the checkpoint or else in
/// a journal, so that the next run can take back what came after the checkpoint.
class AppendedFiles final : public OutputFiles {
 public:
  /// Cuts the files back to the checkpoint with that number, whose `lengths` are given.
  AppendedFiles(std::string journal_path, int64_t checkpoint, std::string_view lengths);

  std::unique_ptr<io::OutputFile> create(const std::string& path, const Options& options) override;
  bool continues(const std::string& path) override;
  void claim(const std::string&) override {}

  /// For the next checkpoint, once every file is finished.
  std::string lengths() const;
  /// Waits until all that was written is on disk.
  void sync();
  /// The checkpoint is saved. If it is on disk too, the files that have reached their `rotate:` size are set aside.
  void advance(int64_t checkpoint, bool is_on_disk);
  bool needs_rotation() const { return !full_.empty(); }

 private:
  class File;
  struct Length {
    uint64_t inode = 0;
    uint64_t bytes = 0;
    bool operator==(const Length&) const = default;
  };

  void note_length(const std::string& path, Length length);

  std::string journal_path_;
  io::Descriptor journal_;
  bool journal_is_empty_ = false;
  int64_t checkpoint_;

  std::mutex mutex_;
  /// By absolute path.
  std::map<std::string, Length> lengths_;
  /// With how many to keep.
  std::map<std::string, int64_t> full_;
  std::set<std::string> unsynced_;
  std::set<std::string> streams_begun_;
};

}  // namespace tenon::connect
