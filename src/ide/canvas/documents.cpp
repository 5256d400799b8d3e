#include "ide/canvas/documents.h"

#include <fmt/format.h>
#include <utility>

#include "base/usage_error.h"
#include "ide/canvas/codes.h"
#include "project/script_files.h"

namespace tenon::ide::canvas {
namespace {

using Path = Documents::Path;

constexpr size_t most_steps = 500;
constexpr std::string_view typing = "Typing";
constexpr std::chrono::milliseconds longest_typing_pause{1500};

Documents::Text read_disk(const Folder& folder, const Path& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored) || !folder.holds(path)) return {};
  return project::read_script(path, folder.relative(path));
}

FileChange replacement(const Path& path, std::string shown, const Documents::Text& before, const std::string& after) {
  return {path, std::move(shown), before, {{{0, before ? static_cast<uint32_t>(before->size()) : 0}, after}}};
}

}  // namespace

Documents::Documents(const Folder& folder) : folder_(folder), fingerprint_(folder.survey().fingerprint) {}

Documents::Document& Documents::track(const Path& path) {
  if (path.extension() != ".tenon") throw usage_error(folder_.relative(path) + " is not a .tenon file");
  if (!folder_.holds(path)) throw refusal(workspace_.display(path) + " is outside the folder that is served");
  if (const auto known = documents_.find(path); known != documents_.end()) return known->second;
  const Text text = read_disk(folder_, path);
  if (text) {
    // What the workspace read earlier counts, since edits are worked out from it.
    const std::string& parsed = workspace_.open(path).file().text();
    return documents_[path] = {parsed, parsed, parsed, generation_};
  }
  return documents_[path] = {.revision = generation_};
}

const Documents::Document& Documents::open(const Path& path) {
  const Document& document = track(path);
  if (!document.text) throw usage_error("there is no file " + folder_.relative(path));
  return document;
}

void Documents::set(const Path& path, Text text) {
  Document& document = track(path);
  // The designer deletes no file.
  if (!text && document.saved) text = "";
  document.text = std::move(text);
  document.revision = ++generation_;
  if (document.text) {
    workspace_.set_text(path, *document.text);
  } else {
    workspace_.forget_text(path);
  }
}

void Documents::edit(const Path& path, Text text) {
  const Document& document = track(path);
  if (document.text == text) return;
  current_.texts.try_emplace(path, document.text);
  set(path, std::move(text));
}

void Documents::apply(const Changes& changes) {
  for (const FileChange& change : changes) {
    if (track(change.path).text == change.before) continue;
    throw refusal(folder_.relative(change.path) + (change.before ? " has changed meanwhile" : " exists already"));
  }
  for (const FileChange& change : changes) edit(change.path, change.after());
}

std::vector<Path> Documents::change(std::string title, const std::function<void()>& edit) {
  current_ = {std::move(title)};
  try {
    edit();
  } catch (...) {
    for (auto& [path, text] : current_.texts) set(path, std::move(text));
    throw;
  }
  std::vector<Path> changed;
  for (const auto& [path, text] : current_.texts) changed.push_back(path);
  if (changed.empty()) return changed;
  if (past_.size() == most_steps) past_.erase(past_.begin());
  past_.push_back(std::move(current_));
  future_.clear();
  return changed;
}

std::vector<Path> Documents::type(const Path& path, std::string text) {
  const auto now = std::chrono::steady_clock::now();
  const bool goes_on = now - std::exchange(last_typed_, now) < longest_typing_pause && future_.empty() &&
                       undo_title() == typing && past_.back().texts.contains(path);
  std::vector<Path> changed = change(std::string(typing), [&] { edit(path, std::move(text)); });
  if (goes_on && !changed.empty()) past_.pop_back();
  return changed;
}

std::vector<Path> Documents::travel(std::vector<Step>& from, std::vector<Step>& to) {
  std::vector<Path> changed;
  if (from.empty()) return changed;
  for (auto& [path, text] : from.back().texts) {
    set(path, std::exchange(text, track(path).text));
    changed.push_back(path);
  }
  to.push_back(std::move(from.back()));
  from.pop_back();
  return changed;
}

void Documents::look_at_disk() {
  const uint64_t fingerprint = folder_.survey().fingerprint;
  if (std::exchange(fingerprint_, fingerprint) == fingerprint) return;
  ++generation_;
  compare_with_disk();
  workspace_.refresh();
}

void Documents::compare_with_disk() {
  std::map<Path, Text> found;
  for (const auto& [path, document] : documents_) {
    try {
      found[path] = read_disk(folder_, path);
    } catch (const Failure&) {
      continue;  // Saving it will say why.
    }
  }
  change("Change on disk", [&] {
    for (auto& [path, text] : found) {
      Document& document = documents_[path];
      document.disk = std::move(text);
      if (document.is_dirty() && document.text != document.disk) continue;
      document.saved = document.disk;
      if (folder_.holds(path)) edit(path, document.disk);
    }
  });
}

std::vector<Path> Documents::resolve(const Path& path, bool keep_mine) {
  Document& document = track(path);
  document.saved = document.disk;
  ++generation_;
  if (!keep_mine) change("Take the text on disk", [&] { edit(path, document.disk); });
  return {path};
}

std::vector<Path> Documents::save() {
  compare_with_disk();
  Changes changes;
  for (const auto& [path, document] : documents_) {
    if (!document.is_dirty()) continue;
    const std::string shown = folder_.relative(path);
    if (!folder_.holds(path)) throw refusal(shown + " now leads outside the folder that is served");
    if (document.has_conflict()) {
      Failure failure(codes::changed_on_disk, shown + " was changed by another program, so nothing was saved");
      failure.hint = "choose whether to keep your text or the one on disk";
      throw failure;
    }
    changes.push_back(replacement(path, shown, document.saved, *document.text));
  }
  write_changes(changes);
  std::vector<Path> saved;
  for (const FileChange& change : changes) {
    Document& document = documents_[change.path];
    document.saved = document.disk = document.text;
    saved.push_back(change.path);
  }
  last_typed_ = {};
  ++generation_;
  return saved;
}

std::vector<Path> Documents::set_aside() const {
  std::vector<Path> copies;
  for (const auto& [path, document] : documents_) {
    if (!document.is_dirty()) continue;
    Path copy = folder_.root() / ".tenon/unsaved" / folder_.relative(path);
    for (int number = 2; std::filesystem::exists(copy); ++number) {
      copy.replace_filename(fmt::format("{}_{}.tenon", path.stem().string(), number));
    }
    if (!folder_.holds(copy)) continue;
    write_changes({replacement(copy, copy, std::nullopt, *document.text)});
    copies.push_back(copy);
  }
  return copies;
}

}  // namespace tenon::ide::canvas
