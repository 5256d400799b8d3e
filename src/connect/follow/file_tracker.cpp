#include "connect/follow/file_tracker.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "base/codes.h"
#include "connect/follow/archives.h"
#include "io/input_file.h"
#include "io/packing.h"

namespace tenon::connect {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// A listing can miss a file that is being renamed, and a copy takes time to become a rotation.
constexpr std::chrono::seconds patience(5);

/// The oldest first. Of two rotated in one tick of the clock, that is the one with the higher number.
bool was_rotated_earlier(const FollowedFile& a, const FollowedFile& b) {
  if (a.is_live || b.is_live) return !a.is_live;
  return std::tuple(a.status.changed_at, b.name.size(), b.name) <
         std::tuple(b.status.changed_at, a.name.size(), a.name);
}

}  // namespace

FileTracker::FileTracker(std::string path, std::string_view saved, std::function<void(const std::string&)> warn)
    : path_(fs::path(path).lexically_normal()),
      warn_(std::move(warn)),
      is_first_look_(saved.empty()),
      is_resuming_(!saved.empty()) {
  SavedReader reader(saved);
  for (size_t count = saved.empty() ? 0 : reader.size(); count > 0; --count) files_.emplace_back(reader);
  while (!look()) {
  }
  if (std::ranges::none_of(files_, &FollowedFile::is_live)) warn_(fmt::format("waiting for {} to appear", path_));
}

std::string FileTracker::save() const {
  SavedWriter saved;
  saved.number(std::ssize(files_));
  for (const FollowedFile& file : files_) file.save(saved);
  return std::move(saved.bytes);
}

bool FileTracker::is_rotated(const std::string& path) const {
  return std::ranges::any_of(names_before_rotation(path),
                             [&](const std::string& name) { return io::path_matches(path_, name); });
}

FileTracker::FoundFiles FileTracker::find_files() {
  FoundFiles found;
  std::set<fs::path> folders;
  if (const fs::path folder = fs::path(path_).parent_path(); !folder.native().contains('*')) folders.insert(folder);
  // The live files come first: whatever was rotated away before them is then there to be listed.
  for (const std::string& path : io::matching_paths(path_)) {
    const std::optional<FileStatus> status = status_of(path);
    if (status && !status->is_regular) {
      throw Failure(codes::cannot_read, fmt::format("{} is not a file, so it cannot be followed", path));
    }
    if (status && !io::packing_of(path)) found.try_emplace(status->identity, path, *status, true);
    folders.insert(fs::path(path).parent_path());
  }
  std::set<FileIdentity> sought;
  for (const FollowedFile& file : files_) {
    if (!file.is_open() && !file.is_history) sought.insert(file.status.identity);
  }
  for (const fs::path& folder : folders) {
    for (const std::string& path : watch_.list(folder)) {
      const bool rotated = is_rotated(path) && !io::path_matches(path_, path);
      const std::optional<FileStatus> status = rotated || !sought.empty() ? status_of(path) : std::nullopt;
      if (!status || !status->is_regular || !(rotated || sought.contains(status->identity))) continue;
      found.try_emplace(status->identity, path, *status, false);
    }
  }
  return found;
}

std::vector<FileIdentity> FileTracker::rotated_among(const FoundFiles& found) {
  std::vector<FileIdentity> rotated;
  for (const auto& [identity, each] : found) {
    if (!each.is_live) rotated.push_back(identity);
  }
  return rotated;
}

/// Takes the files that are already known out of `found`. False if one has moved on again.
bool FileTracker::find_renamed(FoundFiles& found) {
  for (FollowedFile& file : files_) {
    const auto same = found.extract(file.status.identity);
    if (file.is_open() || same) file.is_live = same && same.mapped().is_live;
    if (!same) continue;
    file.seen_at = Clock::now();
    file.name = same.mapped().path;
    if (file.is_open() || file.is_history) continue;
    if (!file.open(file.name, same.key())) return false;
    file.refresh();
  }
  return true;
}

bool FileTracker::open_new_files(FoundFiles found, std::list<FollowedFile>& fresh) const {
  for (auto& [identity, each] : found) {
    FollowedFile file;
    file.is_live = each.is_live;
    file.is_history = is_first_look_ && !each.is_live;
    file.status = each.status;
    file.name = std::move(each.path);
    if (!file.is_history && !file.open(file.name, identity)) return false;
    if (file.is_open()) file.refresh();
    fresh.push_back(std::move(file));
  }
  fresh.sort([](const FollowedFile& a, const FollowedFile& b) { return a.name < b.name; });
  fresh.sort(was_rotated_earlier);
  return true;
}

/// Goes on in the copy that rotation made of a file that is truncated or gone. False if there is none.
bool FileTracker::go_on_in_copy(const FollowedFile& file, std::list<FollowedFile>& fresh) {
  for (FollowedFile& copy : fresh) {
    const std::string name(io::without_packing_extension(copy.name));
    if (copy.position.offset > 0 || copy.is_history || !is_rotation_of(name, file.name)) continue;
    if (!file.is_open() && (name == copy.name || file.position.offset == 0)) continue;
    if (copy.holds(file.position)) {
      copy.move_to(file.position);
    } else {
      copy.is_history = file.is_open() && copy.is_earlier_copy(file.position);
    }
    if (copy.position.offset > 0 || copy.is_history) return true;
  }
  return go_on_in_archive(file, fresh);
}

/// The archives that are newer than the one with the file's lines came and went unseen, so they are read too.
bool FileTracker::go_on_in_archive(const FollowedFile& file, std::list<FollowedFile>& fresh) {
  // With no record read, nothing tells its archive from an older one.
  if (file.position.offset <= file.position.header_size) return false;
  const std::string original(io::without_packing_extension(file.name));
  std::vector<Archive> archives = find_archives(watch_.list(fs::path(original).parent_path()), original);
  std::erase_if(archives, [&](const Archive& archive) {
    const auto is_it = [&](const FollowedFile& known) { return known.status.identity == archive.status.identity; };
    return std::ranges::any_of(files_, is_it) || std::ranges::any_of(fresh, is_it);
  });
  const auto open = [](const Archive& archive, FollowedFile& into) {
    if (into.open(archive.path, archive.status.identity)) into.refresh();
    return into.is_open();
  };
  for (size_t index = 0; index < archives.size(); ++index) {
    FollowedFile own;
    if (!file_starts_with(archives[index].path, file.position.first_bytes)) continue;
    if (!open(archives[index], own) || !own.holds(file.position)) continue;
    own.move_to(file.position);
    fresh.push_back(std::move(own));
    while (index-- > 0) {
      if (FollowedFile newer; open(archives[index], newer)) fresh.push_back(std::move(newer));
    }
    return true;
  }
  return false;
}

void FileTracker::recover(std::list<FollowedFile>& fresh) {
  for (auto file = files_.begin(); file != files_.end();) {
    // One that was renamed may have grown just before the next began.
    if (file->is_open() && !file->is_live) file->refresh();
    if (file->is_truncated()) {
      if (!go_on_in_copy(*file, fresh) && is_resuming_) {
        warn_(fmt::format("{} was truncated while it was not being followed, so any lines after line {} are missed",
                          file->name, std::max<int64_t>(0, file->position.line - 1)));
      }
      file->move_to({});
    }
    const bool is_gone = is_resuming_ && !file->is_open() && !file->is_history;
    file = is_gone && go_on_in_copy(*file, fresh) ? files_.erase(file) : std::next(file);
  }
}

/// The file that this is a copy of, if that has not been found truncated yet.
const FollowedFile* FileTracker::original_of(const FollowedFile& file) const {
  if (!file.is_open() || file.is_history || file.position.offset > 0) return nullptr;
  const std::vector<std::string> names = names_before_rotation(file.name);
  for (const FollowedFile& other : files_) {
    if (names.empty()) break;
    if (!other.is_live || !other.is_open() || !std::ranges::count(names, other.name)) continue;
    if (file.status.identity.made_at < other.status.identity.made_at) continue;
    if (file.is_copy_of(other) || !other.holds(other.position)) return &other;
  }
  return nullptr;
}

void FileTracker::add(std::list<FollowedFile> fresh) {
  // A file and its copy may both be new.
  fresh.sort([](const FollowedFile& a, const FollowedFile& b) { return a.is_live > b.is_live; });
  for (FollowedFile& file : fresh) {
    if (const FollowedFile* original = original_of(file)) {
      // A copy is a rotation only once the original is truncated, which a later look will find.
      file.is_history = file.status.seconds_quiet() > patience.count() && original->holds(original->position);
      if (!file.is_history) continue;
    }
    files_.push_back(std::move(file));
  }
  files_.sort(was_rotated_earlier);
}

void FileTracker::forget_finished() {
  files_.remove_if([&](const FollowedFile& file) {
    if (Clock::now() - file.seen_at < patience) return false;
    if (file.is_open()) return file.unread() == 0 && file.status.seconds_quiet() > patience.count();
    if (file.is_live) {
      warn_(
          fmt::format("{} was removed or moved while it was not being followed, so any lines after line {} are missed",
                      file.name, std::max<int64_t>(0, file.position.line - 1)));
    }
    return true;
  });
}

bool FileTracker::look() {
  watch_.clear();
  // Truncation follows the copy, so if it is seen first, the copy is there to be found.
  for (FollowedFile& file : files_) {
    if (file.is_open()) file.refresh();
  }
  FoundFiles found = find_files();
  const std::vector<FileIdentity> rotated = rotated_among(found);
  const bool has_unopened =
      std::ranges::any_of(files_, [](const FollowedFile& file) { return !file.is_open() && !file.is_history; });
  std::list<FollowedFile> fresh;
  if (!find_renamed(found) || !open_new_files(std::move(found), fresh)) return false;
  if (has_unopened || !fresh.empty() || std::ranges::any_of(files_, &FollowedFile::is_truncated)) {
    if (!std::ranges::includes(rotated, rotated_among(find_files()))) return false;
    recover(fresh);
    add(std::move(fresh));
  }
  forget_finished();
  is_first_look_ = false;
  is_resuming_ = false;
  return true;
}

}  // namespace tenon::connect
