#pragma once

#include <functional>
#include <list>

#include "connect/follow/followed_file.h"

namespace tenon::connect {

/// Keeps up with the files of one followed source as they appear, are renamed, copied and truncated, also while no run
/// was there to see it.
class FileTracker {
 public:
  /// `saved` is empty the first time.
  FileTracker(std::string path, std::string_view saved, std::function<void(const std::string&)> warn);

  /// False if files were being rotated just then, so that their order is not known.
  bool look();
  /// In the order to read them: those that were rotated away come before the one that took their place.
  std::list<FollowedFile>& files() { return files_; }
  const std::list<FollowedFile>& files() const { return files_; }
  std::string save() const;
  int descriptor() const { return watch_.descriptor(); }

 private:
  struct Found {
    std::string path;
    FileStatus status;
    bool is_live;
  };
  using FoundFiles = std::map<FileIdentity, Found>;

  bool is_rotated(const std::string& path) const;
  FoundFiles find_files();
  static std::vector<FileIdentity> rotated_among(const FoundFiles& found);
  bool find_renamed(FoundFiles& found);
  bool open_new_files(FoundFiles found, std::list<FollowedFile>& fresh) const;
  bool go_on_in_copy(const FollowedFile& file, std::list<FollowedFile>& fresh);
  bool go_on_in_archive(const FollowedFile& file, std::list<FollowedFile>& fresh);
  void recover(std::list<FollowedFile>& fresh);
  const FollowedFile* original_of(const FollowedFile& file) const;
  void add(std::list<FollowedFile> fresh);
  void forget_finished();

  std::string path_;
  std::function<void(const std::string&)> warn_;
  FolderWatch watch_;
  std::list<FollowedFile> files_;
  bool is_first_look_;
  /// True for the first look after a checkpoint.
  bool is_resuming_;
};

}  // namespace tenon::connect
