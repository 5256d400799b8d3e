#include "ide/canvas/folder.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <algorithm>

#include "base/usage_error.h"
#include "ide/changes.h"
#include "io/input_file.h"
#include "io/output_file.h"
#include "project/script_files.h"

namespace tenon::ide::canvas {
namespace fs = std::filesystem;
namespace {

constexpr size_t most_surveyed = 20'000;

bool is_hidden(const fs::path& name) { return name.native().starts_with('.'); }

/// A link to nothing could lead anywhere once it is written through.
bool has_dangling_link(const fs::path& path) {
  std::error_code ignored;
  for (fs::path above = path; above.has_relative_path(); above = above.parent_path()) {
    if (fs::is_symlink(above, ignored) && !fs::exists(above, ignored)) return true;
  }
  return false;
}

bool leads_into(const fs::path& path, const fs::path& root) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  // A `..` after a missing folder is dropped as text, and what it uncovers may be a link again.
  const fs::path settled = error ? real : fs::weakly_canonical(real, error);
  return !error && project::is_within(settled, root) && !has_dangling_link(path) && !has_dangling_link(real);
}

}  // namespace

Folder::Folder(const fs::path& root) {
  std::error_code error;
  root_ = fs::canonical(root, error);
  if (error || !fs::is_directory(root_, error)) {
    throw usage_error(fmt::format("{} is not a folder", root.string()),
                      "name the folder that holds your scripts and data");
  }
}

bool Folder::holds(const fs::path& path) const {
  if (path.empty() || path.native().contains('\0') || !leads_into(fs::absolute(path), root_)) return false;
  if (!path.native().contains('*')) return true;
  try {
    return std::ranges::all_of(io::expand_path(path),
                               [&](const std::string& match) { return leads_into(fs::absolute(match), root_); });
  } catch (const Failure&) {
    return true;  // It matches nothing.
  }
}

fs::path Folder::resolve(const std::string& relative) const {
  const fs::path path(relative);
  if (path.is_absolute() || std::ranges::any_of(path, is_hidden) || !holds(root_ / path)) {
    throw refusal(fmt::format("{} is hidden, or outside the folder that is served", quote_value(relative)));
  }
  return project::settled_path(root_ / path);
}

std::string Folder::relative(const fs::path& path) const {
  const fs::path within = project::settled_path(path).lexically_relative(root_);
  return within == "." ? "" : within.string();
}

Folder::Survey Folder::survey() const {
  Survey survey;
  std::error_code error;
  fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied, error);
  for (size_t seen = 0; !error && entry != fs::end(entry) && seen < most_surveyed; entry.increment(error), ++seen) {
    const fs::path& path = entry->path();
    if (is_hidden(path.filename()) || path.filename() == "node_modules") {
      entry.disable_recursion_pending();
      continue;
    }
    struct stat file {};
    if (::stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) continue;
    if (std::error_code ignored; entry->is_symlink(ignored) && !holds(path)) continue;
    survey.files.push_back(path);
    survey.fingerprint += std::hash<std::string>()(fmt::format(
        "{} {} {} {}.{}", path.native(), file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec));
  }
  std::ranges::sort(survey.files);
  return survey;
}

fs::path Folder::store(const std::string& relative, std::string_view bytes) const {
  const fs::path wanted = resolve(relative);
  if (wanted == root_) throw usage_error("the file needs a name");
  const std::string name = wanted.filename();
  const size_t dot = std::min(name.find('.'), name.size());
  fs::path path = wanted;
  std::error_code ignored;
  for (int number = 2; fs::exists(fs::symlink_status(path, ignored)); ++number) {
    path.replace_filename(fmt::format("{}_{}{}", name.substr(0, dot), number, name.substr(dot)));
  }
  // Under its own name, a file that is packed already would be packed again.
  const fs::path staged = path.native() + ".part";
  if (fs::exists(fs::symlink_status(staged, ignored))) throw refusal(this->relative(staged) + " is in the way");
  const std::unique_ptr<io::OutputFile> file = io::create_output(staged);
  file->write(bytes);
  file->finish();
  file->commit();
  fs::rename(staged, path);
  return path;
}

}  // namespace tenon::ide::canvas
