#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "ide/canvas/documents.h"
#include "ide/canvas/edit.h"
#include "ide/canvas/secrets.h"
#include "ide/canvas/shown_text.h"
#include "run/session.h"

namespace tenon::ide::canvas {

/// A folder of its own under `TMPDIR`, which goes with it unless it is kept.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(std::string_view name);
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  void keep() { is_kept_ = true; }

 private:
  std::filesystem::path path_;
  bool is_kept_ = false;
};

/// All that the designer knows of one folder. For one thread. What it gives holds until the documents change.
class Studio {
 public:
  using Path = std::filesystem::path;

  explicit Studio(const Path& root);

  const Folder& folder() const { return folder_; }
  Documents& documents() { return documents_; }
  project::Workspace& workspace() { return documents_.workspace(); }
  const Path& scratch() const { return scratch_.path(); }

  /// For checking. It remembers for a moment what databases have said.
  run::Session& checking() { return *checking_; }
  /// A new session that opens no file outside the folder, and reads no pipe while it checks.
  std::unique_ptr<run::Session> start_session(check::Purpose purpose) const;
  /// Has the texts stand in for those sources' files.
  void use_samples(run::Session& session, const std::map<std::string, std::string>& samples) const;

  const project::Scope& file(const Path& path);
  const ShownText& shown(const Path& path);
  const Diagnostics& diagnostics(const Path& path);
  /// With the file's diagnostics attached.
  Sheet& sheet(const View& view);
  const Secrets& secrets() const { return secrets_; }

 private:
  struct Described {
    std::chrono::steady_clock::time_point at;
    std::shared_ptr<const plan::Table> table;
    std::optional<Failure> failure;
  };

  void drop_stale();

  Folder folder_;
  Documents documents_;
  TemporaryFolder scratch_{"tenon-serve"};
  std::unique_ptr<run::Session> checking_;
  std::map<std::string, Described> described_;
  Secrets secrets_;

  uint64_t generation_ = 0;
  std::map<Path, ShownText> shown_;
  std::map<Path, Diagnostics> diagnostics_;
  std::unique_ptr<Sheet> sheet_;
};

}  // namespace tenon::ide::canvas
